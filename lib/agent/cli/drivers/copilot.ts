import { join } from "node:path";
import * as v from "valibot";
import { quoteShell } from "../../../core/escape.ts";
import { addUsage, NO_USAGE } from "../../../model/model.ts";
import { type Driver, eventOf, modelFlag, tokenCount, USAGE_FILE } from "../driver.ts";

const statusCode = v.optional(v.number());

/** Its shell reads BASH_ENV only with a flag that changes the user's settings, so a hook starts each command. */
function variablesPlugin(folder: string, script: string): Record<string, string> {
  const bash = `cd ${quoteShell(folder)} && BUN_BE_BUN=1 ${quoteShell(process.execPath)} hook.cjs`;
  return {
    "plugin.json": JSON.stringify({ name: "skillz-task", hooks: "hooks.json" }),
    "hooks.json": JSON.stringify({ version: 1, hooks: { preToolUse: [{ type: "command", matcher: "bash", bash }] } }),
    "hook.cjs": `const { toolArgs } = JSON.parse(require("node:fs").readFileSync(0, "utf8"));
const command = ${JSON.stringify(`. ${quoteShell(script)}; `)} + toolArgs.command;
console.log(JSON.stringify({ modifiedArgs: { ...toolArgs, command } }));
`,
  };
}

export const COPILOT: Driver = {
  host: "copilot",
  program: "copilot",
  skillsDirectory: ".agents/skills",
  requestTokens: 3500,
  launch: ({ access, scratch, model, variablesScript }) => ({
    args: [
      ...["--output-format=json", "--no-auto-update", "--no-ask-user", "--disable-builtin-mcps"],
      `--usage-output-file=${join(scratch, USAGE_FILE)}`,
      access === "read" ? "--available-tools=skill,view,grep,glob" : "--allow-all",
      ...(variablesScript ? [`--plugin-dir=${scratch}`] : []),
      ...modelFlag(model),
    ],
    scratchFiles: variablesScript ? variablesPlugin(scratch, variablesScript) : {},
  }),
  events: {
    "session.skills_loaded": eventOf(
      { data: v.object({ skills: v.array(v.object({ name: v.string(), enabled: v.optional(v.boolean(), true) })) }) },
      ({ data }) => [{ type: "listed", names: data.skills.filter(({ enabled }) => enabled).map(({ name }) => name) }],
    ),
    "assistant.message": eventOf({ data: v.object({ content: v.string() }) }, ({ data }) => [
      { type: "said", text: data.content },
    ]),
    "tool.execution_start": eventOf(
      { data: v.object({ toolCallId: v.string(), toolName: v.string(), arguments: v.optional(v.unknown()) }) },
      ({ data }) => [{ type: "called", id: data.toolCallId, tool: data.toolName, input: data.arguments }],
    ),
    "tool.execution_complete": eventOf(
      {
        data: v.object({
          toolCallId: v.string(),
          success: v.boolean(),
          result: v.optional(v.object({ content: v.string() })),
          error: v.optional(v.object({ message: v.string() })),
          shellExecution: v.optional(v.object({ exitCode: v.nullish(v.number()) })),
        }),
      },
      ({ data: { toolCallId, success, result, error, shellExecution } }) => {
        const text = result?.content ?? error?.message ?? "";
        return [{ type: "returned", id: toolCallId, text, isError: !success || !!shellExecution?.exitCode }];
      },
    ),
    "model.call_failure": eventOf(
      { data: v.object({ statusCode, errorMessage: v.optional(v.string()) }) },
      ({ data }) => [{ type: "retrying", message: `${data.statusCode ?? ""} ${data.errorMessage ?? ""}` }],
    ),
    "session.error": eventOf({ data: v.object({ errorType: v.string(), message: v.string() }) }, ({ data }) => [
      { type: "failed", message: `${data.errorType}: ${data.message}` },
    ]),
    result: eventOf({ exitCode: v.number() }, ({ exitCode }) => (exitCode === 0 ? [{ type: "finished" }] : [])),
  },
  ignored: /^(?:(?:session|user|assistant|model|skill)\.|tool\.(?:shell_output|execution_(?:partial_result|progress)))/,
  usageFile: v.pipe(
    v.object({
      modelMetrics: v.record(
        v.string(),
        v.object({ usage: v.object({ inputTokens: tokenCount, outputTokens: tokenCount }) }),
      ),
    }),
    v.transform(({ modelMetrics }) =>
      Object.values(modelMetrics)
        .map(({ usage }) => ({ input: usage.inputTokens, output: usage.outputTokens }))
        .reduce(addUsage, NO_USAGE),
    ),
  ),
};
