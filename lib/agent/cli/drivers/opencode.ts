import { join } from "node:path";
import * as v from "valibot";
import { UsageError } from "../../../core/errors.ts";
import { isWithin } from "../../../core/paths.ts";
import type { Environment } from "../../../core/platform.ts";
import { userFolderOf } from "../../../hosts/folders.ts";
import { type AgentEvent, captures, type Driver, eventOf, modelFlag, type Setting, tokenCount } from "../driver.ts";

/** Later rules win. None may be left at "ask", which ends a run that nobody watches. */
const READ_ONLY = { "*": "deny", skill: "allow", read: "allow", glob: "allow", grep: "allow", list: "allow" };

const SKILLS = ".agents/skills";
const CONFIG_FILE = "opencode.json";
const READING_AGENT = "skillz-reader";

/** What is added to the user's configuration, if anything. */
function configOf({ access, twins }: Setting): string | undefined {
  if (access !== "read" && twins.length === 0) return undefined;
  return JSON.stringify({
    // An agent's own rules come after the user's, which could otherwise allow commands or hide the skill tool.
    ...(access === "read" && { agent: { [READING_AGENT]: { mode: "primary", permission: READ_ONLY } } }),
    ...(twins.length > 0 && { skills: { paths: [SKILLS] } }),
  });
}

/** Two variables add configuration. The user's login may be in either, so the other is taken. */
function configVariable(config: string, { env, scratch }: Setting): Environment {
  if (!env.OPENCODE_CONFIG_CONTENT) return { OPENCODE_CONFIG_CONTENT: config };
  if (!env.OPENCODE_CONFIG) return { OPENCODE_CONFIG: join(scratch, CONFIG_FILE) };
  throw new UsageError("bad_config", {
    en: "skillz needs OPENCODE_CONFIG or OPENCODE_CONFIG_CONTENT for itself. Unset one of them.",
    zh: "skillz 需要使用 OPENCODE_CONFIG 或 OPENCODE_CONFIG_CONTENT，请取消其中一个。",
  });
}

/**
 * Of two skills with one name, OpenCode keeps whichever it has read last, which varies. So the folders that it shares
 * with other agents are turned off, and `configOf` names the repository's again. Its own folder cannot be turned off.
 */
function withoutUserSkills({ twins, env }: Setting): Environment {
  const stuck = twins.find((path) => isWithin(userFolderOf("opencode", ".config/opencode", env), path));
  if (!stuck) return { OPENCODE_DISABLE_EXTERNAL_SKILLS: "1" };
  throw new UsageError(
    "duplicate_skill",
    {
      en: `OpenCode may load ${stuck} in place of the tested skill.`,
      zh: `OpenCode 可能加载 ${stuck}，而不是被测技能。`,
    },
    { hint: { en: "Move that copy away for the test.", zh: "测试期间请先移走该副本。" } },
  );
}

const tokens = v.object({
  input: tokenCount,
  output: tokenCount,
  reasoning: tokenCount,
  cache: v.optional(v.object({ read: tokenCount, write: tokenCount }), {}),
});

const toolState = v.object({
  status: v.string(),
  input: v.unknown(),
  output: v.optional(v.string()),
  error: v.optional(v.string()),
  metadata: v.optional(v.object({ exit: v.nullish(v.number()) })),
});

export const OPENCODE: Driver = {
  host: "opencode",
  program: "opencode",
  skillsDirectory: SKILLS,
  requestTokens: 3500,
  listing: { args: ["debug", "skill"], read: (stdout) => captures(stdout, /^\s*"name": "(.*)",$/gm) },
  hidesAllUserSkills: true,
  launch(setting) {
    const { access, repository, model, variablesScript, twins } = setting;
    const config = configOf(setting);
    return {
      args: [
        // Without a title, it asks the model for one.
        ...["run", "--format=json", `--dir=${repository}`, "--title=skillz", "--print-logs", "--log-level=ERROR"],
        access === "read" ? `--agent=${READING_AGENT}` : "--auto",
        ...modelFlag(model),
      ],
      env: {
        OPENCODE_DB: ":memory:",
        ...(config && configVariable(config, setting)),
        ...(twins.length > 0 && withoutUserSkills(setting)),
        // It runs commands in the user's shell, and only bash reads BASH_ENV.
        ...(variablesScript && { BASH_ENV: variablesScript, SHELL: Bun.which("bash") ?? undefined }),
      },
      scratchFiles: { [CONFIG_FILE]: config ?? "" },
    };
  },
  events: {
    text: eventOf({ part: v.object({ text: v.string() }) }, ({ part }) => [{ type: "said", text: part.text }]),
    tool_use: eventOf(
      { part: v.object({ callID: v.string(), tool: v.string(), state: toolState }) },
      ({ part: { callID: id, tool, state } }) => {
        const isError = state.status !== "completed" || !!state.metadata?.exit;
        return [
          { type: "called", id, tool, input: state.input },
          { type: "returned", id, text: state.output ?? state.error ?? "", isError },
        ];
      },
    ),
    step_finish: eventOf({ part: v.object({ reason: v.string(), tokens }) }, ({ part: { reason, tokens } }) => {
      const input = tokens.input + tokens.cache.read + tokens.cache.write;
      const spent: AgentEvent = { type: "spent", usage: { input, output: tokens.output + tokens.reasoning } };
      if (reason === "tool-calls") return [spent];
      return [spent, reason === "stop" ? { type: "finished" } : { type: "retrying", message: `stop reason ${reason}` }];
    }),
    error: eventOf(
      {
        error: v.object({
          name: v.string(),
          data: v.optional(v.object({ message: v.optional(v.string()), statusCode: v.optional(v.number()) }), {}),
        }),
      },
      ({ error: { name, data } }) => {
        // The cause of this one is only in its log.
        if (data.message?.includes("Check server logs")) return [];
        return [{ type: "failed", message: `${data.statusCode ?? name}: ${data.message ?? ""}` }];
      },
    ),
  },
  ignored: /^(?:step_start|reasoning)$/,
  retryLine: /(?<=message="stream error".*small=false.*error\.error=).*|(?<=message=failed .*error=)"[^"]*"/,
};
