import { join } from "node:path";
import * as v from "valibot";
import { captures, type Driver, eventOf, modelFlag, tokenCount } from "../driver.ts";

/** Without it, loading a skill needs an approval that nobody can give. */
const READ_ONLY_POLICY = `[[rule]]
toolName = ["activate_skill", "read_file", "read_many_files", "list_directory", "glob", "grep_search"]
decision = "allow"
priority = 999

[[rule]]
toolName = "*"
decision = "deny"
priority = 998
`;

const problem = v.optional(v.object({ message: v.string() }));

export const GEMINI: Driver = {
  host: "gemini",
  program: "gemini",
  skillsDirectory: ".agents/skills",
  requestTokens: 7500,
  listing: { args: ["skills", "list"], read: (stdout) => captures(stdout, /^(\S.*?) \[Enabled\]/gm) },
  launch: ({ access, scratch, model, variablesScript }) => ({
    args: [
      "--output-format=stream-json",
      "--allowed-mcp-server-names=none",
      ...(access === "read"
        ? ["--approval-mode=default", `--policy=${join(scratch, "policy.toml")}`]
        : ["--approval-mode=yolo"]),
      ...modelFlag(model),
    ],
    env: { GEMINI_CLI_TRUST_WORKSPACE: "true", BASH_ENV: variablesScript },
    scratchFiles: { "policy.toml": READ_ONLY_POLICY },
  }),
  events: {
    message: eventOf({ role: v.string(), content: v.string() }, ({ role, content }) =>
      role === "assistant" ? [{ type: "said", text: content, continues: true }] : [],
    ),
    tool_use: eventOf({ tool_id: v.string(), tool_name: v.string(), parameters: v.unknown() }, (call) => [
      { type: "called", id: call.tool_id, tool: call.tool_name, input: call.parameters },
    ]),
    tool_result: eventOf(
      { tool_id: v.string(), status: v.string(), output: v.optional(v.string()), error: problem },
      ({ tool_id, status, output, error }) => [
        { type: "returned", id: tool_id, text: error?.message ?? output ?? "", isError: status !== "success" },
      ],
    ),
    error: eventOf({ message: v.string(), severity: v.optional(v.string()) }, ({ message, severity }) => [
      { type: severity === "warning" && !/loop/i.test(message) ? "retrying" : "failed", message },
    ]),
    result: eventOf(
      {
        status: v.string(),
        error: problem,
        stats: v.optional(v.object({ input_tokens: tokenCount, output_tokens: tokenCount }), {}),
      },
      ({ status, error, stats }) =>
        status === "success"
          ? [{ type: "spent", usage: { input: stats.input_tokens, output: stats.output_tokens } }, { type: "finished" }]
          : [{ type: "failed", message: error?.message ?? status }],
    ),
  },
  ignored: /^init$/,
  retryLine: /^Attempt \d+ failed.*/,
};
