import { joinMessages, joinSentences, type Locale, type Message, translate } from "./locale.ts";
import type { RuleId } from "./rule-ids.ts";

export const SEVERITIES = ["error", "warn", "info"] as const;
export type Severity = (typeof SEVERITIES)[number];

/** Offsets into a text, in UTF-16 units; the end is exclusive. */
export type Range = readonly [start: number, end: number];

/** Both count from 1; a column is a UTF-16 unit, as in editors and SARIF. */
export interface Position {
  readonly line: number;
  readonly column: number;
}

export interface TextEdit {
  readonly range: Range;
  readonly text: string;
}

/** A repair with one meaning: edits to the text of the diagnostic's file. */
export interface Fix {
  readonly edits: readonly TextEdit[];
  /** The file's new path in the skill. */
  readonly renameTo?: string;
  /** Saves the file, which is in this encoding, as UTF-8 with no byte order mark. */
  readonly recodeFrom?: "utf-8" | "utf-16le" | "utf-16be";
}

/** A host that a diagnostic is about. */
export interface AffectedHost {
  /** An id of lib/hosts/table.ts. */
  readonly id: string;
  /** `misreads`: it loads the skill with another description than the author's. `other`: the message says what. */
  readonly effect: "drops" | "misreads" | "other";
}

/** One thing that is wrong, as plain data. */
export interface Diagnostic {
  readonly rule: RuleId;
  readonly severity: Severity;
  /** Without the hosts. Show it through `diagnosticMessage`, which names them. */
  readonly message: Message;
  /** Absent where it is about no host in particular. */
  readonly hosts?: readonly AffectedHost[] | undefined;
  /** The way out. */
  readonly hint?: Message | undefined;
  /** Relative to the skill. */
  readonly file: string;
  /** Absent where the finding is about the whole file. */
  readonly start?: Position | undefined;
  readonly end?: Position | undefined;
  /** The same place as offsets into the file's text, without a byte order mark. Absent where only a line is known. */
  readonly range?: Range | undefined;
  readonly fix?: Fix | undefined;
}

export function hasErrors(diagnostics: readonly Diagnostic[]): boolean {
  return diagnostics.some((diagnostic) => diagnostic.severity === "error");
}

/** The message, and a sentence that names the hosts which drop the skill or misread it. */
export function diagnosticMessage({ message, hosts }: Pick<Diagnostic, "message" | "hosts">): Message {
  if (!hosts) return message;
  const sentence = (effect: AffectedHost["effect"], lead: Message): Message | undefined => {
    const ids = hosts.filter((host) => host.effect === effect).map(({ id }) => id);
    const { en, zh } = joinMessages(ids);
    return ids.length > 0 ? { en: `${lead.en} ${en}.`, zh: `${lead.zh}：${zh}。` } : undefined;
  };
  return joinSentences(
    message,
    sentence("drops", { en: "Dropped by", zh: "会丢弃该技能的宿主" }),
    sentence("misreads", { en: "Misread by", zh: "会读错 description 的宿主" }),
  );
}

/** A diagnostic as --json, the tools and the library give it. */
export interface DiagnosticJson {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly hint?: string | undefined;
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly endLine?: number | undefined;
  readonly endColumn?: number | undefined;
  readonly fixable: boolean;
  /** The ids of the hosts that it is about. Absent where it is about none in particular. */
  readonly hosts?: readonly string[] | undefined;
}

export function diagnosticJson(diagnostic: Diagnostic, locale: Locale): DiagnosticJson {
  const { rule, severity, hint, file, start, end, fix, hosts } = diagnostic;
  return {
    rule,
    severity,
    message: translate(diagnosticMessage(diagnostic), locale),
    hint: hint && translate(hint, locale),
    file,
    line: start?.line ?? 1,
    column: start?.column ?? 1,
    endLine: end?.line,
    endColumn: end?.column,
    fixable: fix !== undefined,
    hosts: hosts && [...new Set(hosts.map(({ id }) => id))],
  };
}

/** Turns offsets into positions. Lines are indexed only as far as they are asked for. */
export function locator(text: string): (offset: number) => Position {
  const starts = [0];
  let lineEnd = text.indexOf("\n");
  return (offset) => {
    for (; lineEnd !== -1 && lineEnd < offset; lineEnd = text.indexOf("\n", lineEnd + 1)) starts.push(lineEnd + 1);
    let [low, high] = [0, starts.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if ((starts[middle] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - (starts[low] ?? 0) + 1 };
  };
}
