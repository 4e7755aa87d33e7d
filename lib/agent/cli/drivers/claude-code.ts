import { existsSync } from "node:fs";
import * as v from "valibot";
import { userFolderOf } from "../../../hosts/folders.ts";
import { type AgentEvent, contentText, type Driver, eventOf, modelFlag, type Setting, tokenCount } from "../driver.ts";

const LOCAL_SETTINGS = ".claude/settings.local.json";
const READING_TOOLS = "Skill,Read,Glob,Grep";
const SANDBOX = { enabled: true, failIfUnavailable: true, allowUnsandboxedCommands: false };

function settingsOf({ access }: Setting): string {
  // Loading a skill would otherwise run its hooks and its inline commands.
  const inert = access === "read" && { disableAllHooks: true, disableSkillShellExecution: true };
  // Hooks run outside the sandbox.
  const confined = access === "confined" && { disableAllHooks: true, sandbox: SANDBOX };
  return JSON.stringify({ autoMemoryEnabled: false, ...inert, ...confined });
}

function accessFlags({ access }: Setting): string[] {
  if (access === "read") return ["--permission-mode=dontAsk", `--tools=${READING_TOOLS}`, "--allowedTools=Skill"];
  if (access === "unconfined") return ["--permission-mode=acceptEdits", "--allowedTools=Skill,Bash,Read,Edit,Write"];
  return ["--permission-mode=acceptEdits", `--tools=${READING_TOOLS},Bash,Edit,Write`, "--allowedTools=Skill,Bash"];
}

/**
 * A user's skill wins over a project's, unless all of the user's sources are left out. A login may be in their
 * settings, so that file is then named by the one flag that ours would take. The sandbox cannot yield the flag.
 */
function settingsLaunch(setting: Setting): { flags: string[]; repositoryFiles?: Record<string, string> } {
  const ours = settingsOf(setting);
  if (setting.twins.length === 0) return { flags: [`--settings=${ours}`] };
  const users = userFolderOf("claude-code", ".claude/settings.json", setting.env);
  const sources = "--setting-sources=project,local";
  if (setting.access === "confined" || !existsSync(users)) return { flags: [sources, `--settings=${ours}`] };
  return { flags: [sources, `--settings=${users}`], repositoryFiles: { [LOCAL_SETTINGS]: ours } };
}

const block = v.variant("type", [
  v.object({ type: v.literal("text"), text: v.string() }),
  v.object({ type: v.literal("tool_use"), id: v.string(), name: v.string(), input: v.unknown() }),
  v.object({
    type: v.literal("tool_result"),
    tool_use_id: v.string(),
    content: v.optional(contentText, ""),
    is_error: v.optional(v.boolean(), false),
  }),
  v.object({ type: v.pipe(v.string(), v.regex(/thinking|image|document|server_tool_use|_tool_result/)) }),
]);

const result = eventOf(
  {
    subtype: v.string(),
    is_error: v.boolean(),
    result: v.optional(v.string()),
    errors: v.optional(v.array(v.string()), []),
    api_error_status: v.nullish(v.number()),
    usage: v.object({
      input_tokens: tokenCount,
      cache_creation_input_tokens: tokenCount,
      cache_read_input_tokens: tokenCount,
      output_tokens: tokenCount,
    }),
  },
  ({ subtype, is_error, result, errors, api_error_status, usage }) => {
    const said = result ?? (errors.join(" ") || subtype);
    const message = !api_error_status || said.includes(` ${api_error_status} `) ? said : `${api_error_status} ${said}`;
    if (is_error || subtype !== "success") return [{ type: "failed", message }];
    const input = usage.input_tokens + usage.cache_creation_input_tokens + usage.cache_read_input_tokens;
    return [{ type: "spent", usage: { input, output: usage.output_tokens } }, { type: "finished" }];
  },
);

export const CLAUDE_CODE: Driver = {
  host: "claude-code",
  program: "claude",
  skillsDirectory: ".claude/skills",
  requestTokens: 5500,
  sandboxSettings: [".claude/settings.json", LOCAL_SETTINGS],
  invocation: { pattern: /^\/(\S+)/g, write: (name) => `/${name}` },
  listsOnlyUserInvocable: true,
  hidesAllUserSkills: true,
  launch(setting) {
    const { flags, repositoryFiles = {} } = settingsLaunch(setting);
    const output = ["-p", "--output-format=stream-json", "--verbose", "--no-session-persistence"];
    return {
      args: [...output, "--strict-mcp-config", ...accessFlags(setting), ...flags, ...modelFlag(setting.model)],
      // skillz may itself be running in Claude Code, and some versions refuse to start in another.
      env: { CLAUDECODE: undefined, CLAUDE_ENV_FILE: setting.variablesScript },
      repositoryFiles,
    };
  },
  events: {
    "system/init": eventOf({ skills: v.array(v.string()) }, ({ skills }) => [{ type: "listed", names: skills }]),
    "system/api_retry": eventOf({ error: v.string(), error_status: v.nullish(v.number()) }, (retry) => [
      { type: "retrying", message: `${retry.error_status ?? ""} ${retry.error}` },
    ]),
    assistant: eventOf({ message: v.object({ content: v.array(block) }) }, ({ message }) =>
      message.content.flatMap((part): AgentEvent[] => {
        if ("text" in part) return [{ type: "said", text: part.text }];
        return "input" in part ? [{ type: "called", id: part.id, tool: part.name, input: part.input }] : [];
      }),
    ),
    user: eventOf({ message: v.object({ content: v.union([v.string(), v.array(block)]) }) }, ({ message }) =>
      (typeof message.content === "string" ? [] : message.content).flatMap((part): AgentEvent[] =>
        "tool_use_id" in part
          ? [{ type: "returned", id: part.tool_use_id, text: part.content, isError: part.is_error }]
          : [],
      ),
    ),
    result,
  },
  ignored: /^(?:system\/|tool_progress|tool_use_summary|rate_limit_event)/,
};
