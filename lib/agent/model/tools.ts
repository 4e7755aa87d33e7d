import { isUtf8 } from "node:buffer";
import * as v from "valibot";
import { toSkillzError } from "../../core/errors.ts";
import { joinSentences } from "../../core/locale.ts";
import type { ProcessResult } from "../../core/process.ts";
import type { ToolCall, ToolCallResult, ToolSpec } from "../../model/model.ts";
import { defineTool, describeTool, runTool, type Tool, textInput } from "../../tools/tool.ts";
import type { Workplace } from "../agent.ts";

export const COMMAND_SECONDS = 120;
const PAGE_CHARACTERS = 32_000;

interface AgentToolContext {
  readonly workFolder: Workplace;
  readonly signal: AbortSignal;
}

type Answer = Omit<ToolCallResult, "callId">;

/** A command's output, with how it ended where that was not well. */
function outputOf({ code, output, stopped }: ProcessResult): string {
  const endings = {
    abort: "stopped",
    time: `stopped after ${COMMAND_SECONDS} s`,
    output: "stopped for too much output",
    memory: "stopped for using too much memory",
    processes: "stopped for starting too many processes",
  };
  const ending = stopped ? endings[stopped] : code !== 0 && `exit code ${code}`;
  return [output.trimEnd(), ending && `[${ending}]`].filter(Boolean).join("\n") || "[no output]";
}

const path = textInput("Absolute, or relative to the working folder.");

const readFile = defineTool({
  name: "read_file",
  description: `Read a text file, up to ${PAGE_CHARACTERS} characters at a time.`,
  input: v.object({
    path,
    offset: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0), v.description("The character to start at."))),
  }),
  run({ workFolder }: AgentToolContext, { path, offset = 0 }): Answer {
    const bytes = workFolder.file(path)?.read();
    if (!bytes) return { text: `There is no file ${path}.`, isError: true };
    if (!isUtf8(bytes)) return { text: `${path} is not UTF-8 text. Inspect it with a command.`, isError: true };
    const text = new TextDecoder().decode(bytes);
    const end = offset + PAGE_CHARACTERS;
    const more = text.length > end ? `\n[${text.length - end} more characters from offset ${end}]` : "";
    return { text: text.slice(offset, end).toWellFormed() + more || "[empty]" };
  },
});

const writeFile = defineTool({
  name: "write_file",
  description: "Create or replace a text file in the working folder, with the folders above it.",
  input: v.object({ path, content: v.string() }),
  run({ workFolder }: AgentToolContext, { path, content }): Answer {
    workFolder.write(path, content);
    return { text: `Wrote ${path}.` };
  },
});

const runCommand = defineTool({
  name: "run_command",
  description: `Run a shell command in the working folder, for at most ${COMMAND_SECONDS} s. Only files in that folder, and in the one that the variable TMPDIR names, outlast the command; no process does.`,
  input: v.object({ command: v.string() }),
  async run({ workFolder, signal }: AgentToolContext, { command }): Promise<Answer> {
    const finished = await workFolder.run(command, { timeoutMs: COMMAND_SECONDS * 1000, signal });
    return { text: outputOf(finished), isError: finished.code !== 0 };
  },
});

const TOOLS: readonly Tool<AgentToolContext, Answer | Promise<Answer>>[] = [readFile, writeFile, runCommand];

export const AGENT_TOOL_SPECS: readonly ToolSpec[] = TOOLS.map(describeTool);

/** The shell command that a call asks for, if it is one. */
export function commandOf({ name, input }: ToolCall): string | undefined {
  return name === runCommand.name && v.is(runCommand.input, input) ? input.command : undefined;
}

/** A call that goes wrong is answered with the error, so that the model can correct it. Only an abort is thrown. */
export async function answerToolCall(
  { id, name, input }: ToolCall,
  context: AgentToolContext,
): Promise<ToolCallResult> {
  const tool = TOOLS.find((known) => known.name === name);
  if (!tool) return { callId: id, text: `There is no tool ${name}.`, isError: true };
  try {
    return { callId: id, ...(await runTool(tool, context, input)) };
  } catch (error) {
    context.signal.throwIfAborted();
    const { code, wording, hint } = toSkillzError(error);
    return { callId: id, text: code === "internal" ? String(error) : joinSentences(wording, hint).en, isError: true };
  }
}
