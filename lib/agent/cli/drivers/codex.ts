import * as v from "valibot";
import { captures, type Driver, eventOf, modelFlag, type Setting, tokenCount } from "../driver.ts";

const SANDBOXES = { read: "read-only", confined: "workspace-write", unconfined: "danger-full-access" } as const;

/** Codex reads each value as TOML, whose strings are written as JSON's are. */
function overrides({ variables, twins }: Setting): string[] {
  const quoted = JSON.stringify;
  const set = Object.entries(variables).map(([name, value]) => `${quoted(name)}=${quoted(value)}`);
  const disabled = twins.map((path) => `{path=${quoted(path)},enabled=false}`);
  return [
    'approval_policy="never"',
    // A login shell would reset the PATH.
    ...(set.length > 0 ? [`shell_environment_policy.set={${set}}`, "allow_login_shell=false"] : []),
    ...(disabled.length > 0 ? [`skills.config=[${disabled}]`] : []),
  ].flatMap((setting) => ["-c", setting]);
}

const command = { id: v.string(), command: v.string() };

/** An item that is a call of some other tool. */
const otherTool = eventOf(
  { item: v.looseObject({ id: v.string(), type: v.string(), status: v.optional(v.string()) }) },
  ({ item: { id, type, status, result, ...input } }) => [
    { type: "called", id, tool: type, input },
    { type: "returned", id, text: result ? JSON.stringify(result) : (status ?? ""), isError: status === "failed" },
  ],
);

export const CODEX: Driver = {
  host: "codex",
  program: "codex",
  skillsDirectory: ".agents/skills",
  requestTokens: 12_000,
  sandboxSettings: [".codex"],
  invocation: { pattern: /\$([\w:-]+)/g, write: (name) => `$${name}` },
  listing: {
    args: ["debug", "prompt-input"],
    // The prompt is printed as JSON, so its line breaks are escaped.
    read: (stdout) => captures(/### Available skills\\n.*/.exec(stdout)?.[0] ?? "", /\\n- (.+?): /g),
  },
  launch: (setting) => ({
    args: [
      ...["exec", "--json", "--ephemeral", "--skip-git-repo-check", `--sandbox=${SANDBOXES[setting.access]}`],
      // The user's rules can let a command out of the sandbox.
      ...(setting.access === "unconfined" ? [] : ["--ignore-rules"]),
      ...overrides(setting),
      ...modelFlag(setting.model),
    ],
  }),
  events: {
    "item.started/command_execution": eventOf({ item: v.object(command) }, ({ item }) => [
      { type: "called", id: item.id, tool: "shell", input: { command: item.command } },
    ]),
    "item.completed/command_execution": eventOf(
      { item: v.object({ ...command, aggregated_output: v.string(), exit_code: v.nullish(v.number()) }) },
      ({ item }) => [
        { type: "called", id: item.id, tool: "shell", input: { command: item.command } },
        { type: "returned", id: item.id, text: item.aggregated_output, isError: item.exit_code !== 0 },
      ],
    ),
    "item.completed/file_change": otherTool,
    "item.completed/mcp_tool_call": otherTool,
    "item.completed/web_search": otherTool,
    "item.completed/agent_message": eventOf({ item: v.object({ text: v.string() }) }, ({ item }) => [
      { type: "said", text: item.text },
    ]),
    error: eventOf({ message: v.string() }, ({ message }) => [{ type: "retrying", message }]),
    "turn.failed": eventOf({ error: v.object({ message: v.string() }) }, ({ error }) => [
      { type: "failed", message: error.message },
    ]),
    "turn.completed": eventOf(
      { usage: v.object({ input_tokens: tokenCount, output_tokens: tokenCount }) },
      ({ usage }) => [
        { type: "spent", usage: { input: usage.input_tokens, output: usage.output_tokens } },
        { type: "finished" },
      ],
    ),
  },
  // An item of the type `error` is a warning.
  ignored:
    /^(?:thread\.started|turn\.started|item\.(?:started|updated)|item\.completed\/(?:reasoning|todo_list|error))/,
};
