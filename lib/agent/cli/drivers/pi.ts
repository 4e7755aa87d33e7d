import * as v from "valibot";
import { type AgentEvent, captures, contentText, type Driver, eventOf, tokenCount } from "../driver.ts";

const SKILLS = ".agents/skills";

const message = v.variant("role", [
  v.object({ role: v.literal("system"), sections: v.object({ skills: v.optional(v.string(), "") }) }),
  v.object({
    role: v.literal("assistant"),
    content: contentText,
    stopReason: v.string(),
    errorMessage: v.optional(v.string()),
    usage: v.object({ input: tokenCount, output: tokenCount, cacheRead: tokenCount, cacheWrite: tokenCount }),
  }),
  v.object({ role: v.pipe(v.string(), v.notValues(["system", "assistant"])) }),
]);

function readMessage(ended: v.InferOutput<typeof message>): AgentEvent[] {
  if ("sections" in ended) return [{ type: "listed", names: captures(ended.sections.skills, /<name>(.*)<\/name>/g) }];
  if (!("usage" in ended)) return [];
  const { content, stopReason, errorMessage, usage } = ended;
  // It exits with 0 even after this, so only a later reply shows that it has recovered.
  if (stopReason !== "stop" && stopReason !== "toolUse") {
    return [{ type: "retrying", message: errorMessage ?? `stop reason ${stopReason}` }];
  }
  const input = usage.input + usage.cacheRead + usage.cacheWrite;
  return [
    { type: "said", text: content },
    { type: "spent", usage: { input, output: usage.output } },
  ];
}

export const PI: Driver = {
  host: "pi",
  program: "pi",
  skillsDirectory: SKILLS,
  requestTokens: 1000,
  invocation: { pattern: /^\/skill:(\S+)/g, write: (name) => `/skill:${name}` },
  hidesAllUserSkills: true,
  launch: ({ access, model, variablesScript, twins }) => ({
    args: [
      // It leaves out an untrusted project's skills, unless they are named.
      ...["--mode", "json", "--print", "--no-session", "--no-mcp", "--skill", SKILLS],
      ...(twins.length > 0 ? ["--no-skills"] : []),
      ...(access === "read" ? ["--tools", "read"] : []),
      ...(model === undefined ? [] : ["--model", model]),
    ],
    env: { BASH_ENV: variablesScript },
  }),
  events: {
    message_end: eventOf({ message }, (event) => readMessage(event.message)),
    tool_execution_start: eventOf({ toolCallId: v.string(), toolName: v.string(), args: v.unknown() }, (call) => [
      { type: "called", id: call.toolCallId, tool: call.toolName, input: call.args },
    ]),
    tool_execution_end: eventOf(
      { toolCallId: v.string(), isError: v.boolean(), result: v.object({ content: contentText }) },
      ({ toolCallId, isError, result }) => [{ type: "returned", id: toolCallId, text: result.content, isError }],
    ),
    agent_settled: () => [{ type: "finished" }],
  },
  ignored:
    /^(?:session|(?:agent|turn|auto_retry|compaction)_(?:start|end)|message_(?:start|update)|tool_execution_update)$/,
};
