import { UsageError } from "../core/errors.ts";
import { joinSentences, type Message } from "../core/locale.ts";
import { cacheFolder, type Environment } from "../core/platform.ts";
import { connectModel } from "../model/connect.ts";
import { type ModelSettings, settingsFor } from "../model/settings.ts";
import type { Agent } from "./agent.ts";
import { modelAgent } from "./model/agent.ts";

export interface AgentChoice {
  readonly env: Environment;
  /** The installed agent's host id, as the user typed it. Without one, a model's API is the agent. */
  readonly agent?: string | undefined;
  /** The flags. They outrank the skills' configurations. */
  readonly modelSettings: ModelSettings;
  /** False keeps the agent's version out of the cache too. */
  readonly useCache?: boolean;
}

const AGENT_HINT: Message = {
  en: "--agent uses the login of an installed agent, such as claude-code, and needs no key.",
  zh: "--agent 使用已安装智能体（如 claude-code）的登录状态，无需密钥。",
};

/**
 * Asks nothing yet. Throws a UsageError; its code is `no_key` where the environment lacks what the model needs, and
 * then its hint has `alternative` and names the installed agents.
 */
export async function connectAgent(
  { env, agent, modelSettings, useCache = true }: AgentChoice,
  configs: readonly ModelSettings[],
  alternative?: Message,
): Promise<Agent> {
  if (agent !== undefined) {
    // A configured model is an API's, and an installed agent may know it by another name or not at all.
    const settings = settingsFor(
      configs.map((config) => ({ ...config, model: undefined })),
      modelSettings,
    );
    return (await import("./cli/agent.ts")).cliAgent(agent, settings, env, useCache ? cacheFolder(env) : undefined);
  }
  try {
    return modelAgent(connectModel(settingsFor(configs, modelSettings), env, alternative));
  } catch (error) {
    if (!(error instanceof UsageError && error.code === "no_key")) throw error;
    const installed = (await import("./cli/installed.ts")).installedAgentsHint(env);
    throw new UsageError(error.code, error.wording, { hint: joinSentences(error.hint, installed ?? AGENT_HINT) });
  }
}
