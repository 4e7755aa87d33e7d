import { findProgram } from "../../core/find-program.ts";
import type { Message } from "../../core/locale.ts";
import type { Environment } from "../../core/platform.ts";
import { type ProcessResult, runProcess } from "../../core/process.ts";
import type { ShippedScript } from "./scripts.ts";

export interface SyntaxFault {
  readonly kind: "fault";
  /** The interpreter that objects, as `Python 3.11`. */
  readonly by: string;
  /** Its own words. */
  readonly text: string;
  readonly line: number;
  readonly column?: number | undefined;
  /** Where it works if started another way: how to make that the only way. The fault is then a warning. */
  readonly remedy?: Message | undefined;
}

export type ParseVerdict =
  SyntaxFault | { readonly kind: "parsed" } | { readonly kind: "skipped"; readonly reason: Message };

export const PARSED: ParseVerdict = { kind: "parsed" };

export interface ParserSettings {
  readonly env: Environment;
  /** An empty folder, so that no file of a skill or project configures an interpreter. */
  readonly cwd: string;
  readonly signal: AbortSignal;
}

/** Gives a verdict for each script, in order. All of them have the interpreter that is named. */
export type ScriptParser = (
  interpreter: string,
  scripts: readonly ShippedScript[],
  settings: ParserSettings,
) => Promise<ParseVerdict[]>;

const TIMEOUT_MS = 120_000;

/** Undefined where the program is not on the PATH. */
export async function runInterpreter(
  name: string,
  args: readonly string[],
  input: string,
  { env, cwd, signal }: ParserSettings,
): Promise<ProcessResult | undefined> {
  const program = findProgram(name, env);
  if (!program) return undefined;
  const options = { cwd, capture: true, input, signal, timeoutMs: TIMEOUT_MS };
  const result = await runProcess({ program, env }, args, options).catch(() => undefined);
  signal.throwIfAborted();
  return result;
}

/** The JSON on the last line of a run that ended well. A version manager may print lines of its own before it. */
export function answerOf<Answer>(result: ProcessResult | undefined): Answer | undefined {
  const last = result?.code === 0 ? result.stdout.trimEnd().split("\n").at(-1) : undefined;
  return last && /^\{".*\}$/s.test(last) ? JSON.parse(last) : undefined;
}

export function missingInterpreter(name: string): ParseVerdict {
  return { kind: "skipped", reason: { en: `no working ${name} on the PATH`, zh: `PATH 中没有可用的 ${name}` } };
}

export function tooOldInterpreter({ path }: ShippedScript, needed: string, found: string): ParseVerdict {
  const reason = {
    en: `${path} needs ${needed}, and this is ${found}`,
    zh: `${path} 需要 ${needed}，而这里是 ${found}`,
  };
  return { kind: "skipped", reason };
}
