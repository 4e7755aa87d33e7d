import type { Message } from "../core/locale.ts";
import type { Environment } from "../core/platform.ts";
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
}

/**
 * Asks nothing yet. Throws a UsageError; its code is `no_key` where the environment lacks what the model needs, and
 * then its hint ends with `alternative`.
 */
export async function connectAgent(
  { env, modelSettings }: AgentChoice,
  configs: readonly ModelSettings[],
  alternative?: Message,
): Promise<Agent> {
  return modelAgent(connectModel(settingsFor(configs, modelSettings), env, alternative));
}
