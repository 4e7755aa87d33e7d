import { oneLine, shorten } from "../../core/escape.ts";
import type { Files } from "../../core/files.ts";

/** Text to find as it is, or a pattern. */
export type TextPattern = string | RegExp;

export type Condition =
  | { readonly kind: "reply"; readonly pattern: TextPattern }
  | { readonly kind: "file"; readonly path: string; readonly pattern?: TextPattern }
  | { readonly kind: "command"; readonly command: string }
  | { readonly kind: "rubric"; readonly criterion: string };

export type TaskCheck = Condition & {
  /** Passes where the condition does not hold. */
  readonly negated: boolean;
  /** As its author wrote it. */
  readonly label: string;
  readonly line: number;
};

export interface Task {
  readonly name: string;
  /** Where it is written, relative to the skill. */
  readonly file: string;
  readonly line: number;
  readonly prompt: string;
  readonly inputs: Files;
  readonly checks: readonly TaskCheck[];
  /** What a good result looks like, for the grader. */
  readonly expected?: string | undefined;
  /** It is run and scored, but fails nothing. */
  readonly knownFailure?: boolean | undefined;
  readonly maxTurns: number;
  readonly seconds: number;
}

export const DEFAULT_LIMITS = { maxTurns: 30, seconds: 600 } as const;

/** For a task that has no name. */
export function promptTitle(prompt: string): string {
  return shorten(oneLine(prompt), 60);
}
