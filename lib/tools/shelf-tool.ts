import type * as v from "valibot";
import { toSkillzError } from "../core/errors.ts";
import { shorten } from "../core/escape.ts";
import { type Locale, translate } from "../core/locale.ts";
import type { Shelf } from "../shelf/shelf.ts";
import { clipForResult } from "./bounds.ts";
import { type ObjectSchema, unknownKeys } from "./input.ts";
import { runTool, type Tool } from "./tool.ts";

export interface ShelfContext {
  readonly shelf: Shelf;
  /** The language of findings, and of the messages that a revert puts into the history. */
  readonly locale: Locale;
  /** Whom the history names for a write. */
  readonly author?: string | undefined;
}

/** As MCP spells them. */
interface Annotations {
  readonly readOnlyHint: boolean;
  readonly destructiveHint: boolean;
  readonly idempotentHint: boolean;
  readonly openWorldHint: false;
}

export const READS: Annotations = {
  readOnlyHint: true,
  destructiveHint: false,
  idempotentHint: true,
  openWorldHint: false,
};
/** MCP calls all destructive that does more than add, even though the history keeps what is replaced. */
export const WRITES: Annotations = { ...READS, readOnlyHint: false, destructiveHint: true };

/** A tool that works on a shelf, with what a server tells its clients of it. */
export interface ShelfTool<Input extends ObjectSchema = ObjectSchema, Output extends ObjectSchema = ObjectSchema>
  extends Tool<ShelfContext, v.InferOutput<Output>, Input> {
  readonly title: string;
  readonly output: Output;
  readonly annotations: Annotations;
  readonly needsHistory?: true;
  readonly needsIndex?: true;
}

export const shelfTool = <Input extends ObjectSchema, Output extends ObjectSchema>(tool: ShelfTool<Input, Output>) =>
  tool;

/** Names the inputs that were ignored. A model that sent `file` for `path` would otherwise think it had got that file. */
export function runShelfTool(tool: ShelfTool, context: ShelfContext, input: unknown): Record<string, unknown> {
  const result = runTool(tool, context, input);
  const ignored = unknownKeys(tool.input, input);
  if (ignored.length === 0) return result;
  const known = Object.keys(tool.input.entries).join(", ");
  const note = `Unknown inputs were ignored: ${shorten(ignored.join(", "), 100)}. The inputs are: ${known}.`;
  return { ...result, note: result.note ? `${result.note} ${note}` : note };
}

/** What a model is told of a failure: what went wrong, the way out, and a stable code. */
export function failureText(error: unknown, locale: Locale): string {
  const { code, wording, hint } = toSkillzError(error);
  const sentences = [wording, ...(hint ? [hint] : [])].map((message) => clipForResult(translate(message, locale)));
  return `${sentences.join(" ")} (${code})`;
}
