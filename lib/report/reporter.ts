import type { SkillzError } from "../core/errors.ts";
import type { Message } from "../core/locale.ts";
import type { Style } from "./style.ts";

/** All that a rendering may know of its reader. */
export interface View extends Style {
  /** Whether only failures are wanted. */
  readonly quiet: boolean;
  /** A message in the reader's language, safe to print. */
  say(message: Message): string;
  /** An absolute path, relative to the current folder and with forward slashes. */
  showPath(path: string): string;
  /** The same for people: what lies in the home folder but not in the current one starts with `~`. */
  homePath(path: string): string;
}

/** One piece of output. Its kind decides the stream, and whether --quiet hides it. */
export type Line =
  | { readonly kind: "result" | "note" | "problem"; readonly text: Message | string }
  | { readonly kind: "warning"; readonly text: Message }
  | { readonly kind: "error"; readonly error: SkillzError }
  | { readonly kind: "raw"; readonly content: string | Uint8Array };

export const line = {
  /** On stdout. */
  result: (text: Message | string): Line => ({ kind: "result", text }),
  /** On stdout, byte for byte and with no line end added: a file's content, a patch. */
  raw: (content: string | Uint8Array): Line => ({ kind: "raw", content }),
  /** On stderr. Hidden by --quiet. */
  note: (text: Message | string): Line => ({ kind: "note", text }),
  /** On stderr, after "warning:". Hidden by --quiet. */
  warning: (text: Message): Line => ({ kind: "warning", text }),
  /** On stderr. */
  problem: (text: Message | string): Line => ({ kind: "problem", text }),
  /** On stderr, after "error:" and with its hint. */
  error: (error: SkillzError): Line => ({ kind: "error", error }),
} as const;

/** The formats that only some commands have. Each is one whole document. */
export type DocumentFormat = "sarif" | "github" | "markdown" | "junit" | "html";

/** Everything that a command shows, and its exit code, as functions of the report that it returned. */
export interface Reporter<Report> extends Partial<Record<DocumentFormat, (report: Report, view: View) => string>> {
  text(report: Report, view: View): Iterable<Line>;
  /** The document of --json, without its `version`. */
  json(report: Report, view: View): object;
  /** Lines for stderr that follow the report in every format. */
  notices?(report: Report, view: View): Iterable<Line>;
  /** 0 passed, 1 failed, 2 bad usage or configuration. Without it, every report has passed. */
  exitCode?(report: Report): number;
}
