import type { Diagnostic } from "../../core/diagnostic.ts";
import { oneLine, shorten } from "../../core/escape.ts";
import type { Files } from "../../core/files.ts";
import type { Call } from "../../lint/commands/call.ts";
import type { CannedReply } from "../sandbox/http/replies.ts";

/** Text to find as it is, or a pattern. */
export type TextPattern = string | RegExp;

export type Condition =
  | { readonly kind: "reply"; readonly pattern: TextPattern }
  | { readonly kind: "file"; readonly path: string; readonly pattern?: TextPattern }
  /** Of the paths of the files that the agent made or changed. */
  | { readonly kind: "outputs"; readonly pattern: RegExp | Bun.Glob }
  /** Of the agent's commands. With `asJson`, a pattern may also match the call as Claude Code records it. */
  | { readonly kind: "ran"; readonly command: Call | RegExp; readonly asJson?: boolean }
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
  /** Commands that run in the working folder before the agent starts. */
  readonly setup?: readonly string[];
  /** They lie in SETUP_FOLDER while the setup runs. */
  readonly setupFiles?: Files;
  readonly env?: Readonly<Record<string, string>>;
  readonly http?: readonly CannedReply[];
  readonly checks: readonly TaskCheck[];
  /** What a good result looks like, for the grader. */
  readonly expected?: string | undefined;
  /** It is run and scored, but fails nothing. */
  readonly knownFailure?: boolean | undefined;
  readonly maxTurns: number;
  readonly seconds: number;
}

export interface TaskList {
  /** Not to be run where `problems` holds an error. */
  readonly tasks: readonly Task[];
  readonly problems: readonly Diagnostic[];
}

/** In a command's temporary folder. */
export const SETUP_FOLDER = "setup";

export const DEFAULT_LIMITS = { maxTurns: 30, seconds: 600 } as const;

/** For a task that has no name. */
export function promptTitle(prompt: string): string {
  return shorten(oneLine(prompt), 60);
}
