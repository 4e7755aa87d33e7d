import { isUtf8 } from "node:buffer";
import { toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { toSkillzError } from "../../core/errors.ts";
import type { ProcessResult } from "../../core/process.ts";
import type { ToolCall, ToolResult, ToolSpec } from "../../model/model.ts";
import type { Room } from "../sandbox/room.ts";

export const COMMAND_SECONDS = 120;
const PAGE_CHARACTERS = 32_000;

type Answer = Omit<ToolResult, "callId">;

interface AgentTool extends ToolSpec {
  run(room: Room, input: unknown, signal: AbortSignal): Answer | Promise<Answer>;
}

export const described = (description: string) => v.pipe(v.string(), v.description(description));

export function specOf(name: string, description: string, schema: v.GenericSchema): ToolSpec {
  const { $schema: _, ...parameters } = toJsonSchema(schema);
  return { name, description, parameters };
}

function tool<Schema extends v.GenericSchema>(
  name: string,
  description: string,
  schema: Schema,
  run: (room: Room, input: v.InferOutput<Schema>, signal: AbortSignal) => Answer | Promise<Answer>,
): AgentTool {
  return {
    ...specOf(name, description, schema),
    run(room, input, signal) {
      const parsed = v.safeParse(schema, input);
      return parsed.success ? run(room, parsed.output, signal) : { text: v.summarize(parsed.issues), isError: true };
    },
  };
}

/** A command's output, with how it ended where that was not well. */
function outputOf({ code, output, stopped }: ProcessResult): string {
  const endings = {
    abort: "stopped",
    time: `stopped after ${COMMAND_SECONDS} s`,
    output: "stopped for too much output",
  };
  const ending = stopped ? endings[stopped] : code !== 0 && `exit code ${code}`;
  return [output.trimEnd(), ending && `[${ending}]`].filter(Boolean).join("\n") || "[no output]";
}

const path = described("Absolute, or relative to the working folder.");

const TOOLS: readonly AgentTool[] = [
  tool(
    "read_file",
    `Read a text file, up to ${PAGE_CHARACTERS} characters at a time.`,
    v.object({
      path,
      offset: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0), v.description("The character to start at."))),
    }),
    (room, { path, offset = 0 }) => {
      const bytes = room.file(path)?.read();
      if (!bytes) return { text: `There is no file ${path}.`, isError: true };
      if (!isUtf8(bytes)) return { text: `${path} is not UTF-8 text. Inspect it with a command.`, isError: true };
      const text = new TextDecoder().decode(bytes);
      const end = offset + PAGE_CHARACTERS;
      const more = text.length > end ? `\n[${text.length - end} more characters from offset ${end}]` : "";
      return { text: text.slice(offset, end).toWellFormed() + more || "[empty]" };
    },
  ),
  tool(
    "write_file",
    "Create or replace a text file in the working folder, with the folders above it.",
    v.object({ path, content: v.string() }),
    (room, { path, content }) => {
      room.write(path, content);
      return { text: `Wrote ${path}.` };
    },
  ),
  tool(
    "run_command",
    `Run a shell command in the working folder, for at most ${COMMAND_SECONDS} s. Only files in that folder and in $TMPDIR outlast the command; no process does.`,
    v.object({ command: v.string() }),
    async (room, { command }, signal) => {
      const finished = await room.run(command, { timeoutMs: COMMAND_SECONDS * 1000, signal });
      return { text: outputOf(finished), isError: finished.code !== 0 };
    },
  ),
];

export const TOOL_SPECS: readonly ToolSpec[] = TOOLS.map(({ run: _, ...spec }) => spec);

/** A call that goes wrong is the model's to put right, so only an abort is thrown. */
export async function callTool(room: Room, { id, name, input }: ToolCall, signal: AbortSignal): Promise<ToolResult> {
  try {
    const answer = await TOOLS.find((known) => known.name === name)?.run(room, input, signal);
    return { callId: id, ...(answer ?? { text: `There is no tool ${name}.`, isError: true }) };
  } catch (error) {
    signal.throwIfAborted();
    const failure = toSkillzError(error);
    return { callId: id, text: failure.code === "internal" ? String(error) : failure.message, isError: true };
  }
}
