// What makes a finding the same as an earlier one. Its message plays no part, so neither does the language, a count
// in the message, or a later release's wording. Nor does its line number.

import type { Diagnostic, Severity } from "../../core/diagnostic.ts";
import { oneLine } from "../../core/escape.ts";
import { sha256 } from "../../core/files.ts";
import { sourceLineKey, sourceLinesOf } from "../../core/source-lines.ts";
import type { Manifest } from "../../skill/manifest.ts";
import { isGraver } from "../levels.ts";

/** The texts are digests, since a finding may mark a secret. */
export interface FindingIdentity {
  readonly file: string;
  readonly rule: string;
  readonly severity: Severity;
  /** Of the text that it marks. */
  readonly mark: string;
  /** Of the line around that. It only tells which of several alike findings is the old one. */
  readonly context: string;
}

export type IdentifiedFinding = FindingIdentity & { readonly diagnostic: Diagnostic };

/** What the findings point into. */
export interface MarkedTexts {
  readonly manifest?: Manifest | undefined;
  textAt(file: string): string;
}

/** Fields of prose, where a finding is about the field whatever its words are today. */
const PROSE_FIELDS = ["description", "compatibility"];
/** So that a thousand findings on one long line do not each digest all of it. */
const CONTEXT_LENGTH = 500;

const digest = (text: string): string => sha256(oneLine(text).trim()).slice(0, 10);

export function identifyFindings(diagnostics: readonly Diagnostic[], texts: MarkedTexts): IdentifiedFinding[] {
  const lines = sourceLinesOf(
    diagnostics.map(({ file, start }) => ({ file, start })),
    texts.textAt,
  );
  return diagnostics.map((diagnostic) => {
    const { file, rule, severity, start, end } = diagnostic;
    const line = lines[sourceLineKey(diagnostic)] ?? "";
    const from = (start?.column ?? 1) - 1;
    const context = line.slice(Math.max(0, from - CONTEXT_LENGTH), from + CONTEXT_LENGTH);
    const marked = start && end && line.slice(from, end.line === start.line ? end.column - 1 : undefined);
    const mark = markedField(diagnostic, texts.manifest) ?? (marked || context);
    return { file, rule, severity, mark: digest(mark), context: digest(context), diagnostic };
  });
}

/** The key, for a finding about a field's value as a whole: a description that is still too long is no new mistake. */
function markedField({ file, rule, range }: Diagnostic, manifest: Manifest | undefined): string | undefined {
  if (!range || file !== manifest?.file) return undefined;
  return manifest.frontmatter?.fields.find(({ key, valueRange: [from, to] }) =>
    PROSE_FIELDS.includes(key) && rule.startsWith(key)
      ? from <= range[0] && range[1] <= to
      : from === range[0] && to === range[1],
  )?.key;
}

export interface Matching<Earlier> {
  /** Those of today's findings that are not new. */
  readonly matched: ReadonlySet<FindingIdentity>;
  /** The earlier ones that nothing answers to. */
  readonly unused: readonly Earlier[];
}

const kindOf = ({ file, rule, mark }: FindingIdentity): string => JSON.stringify([file, rule, mark]);

/** Equal where the level and the line around the finding are unchanged too. */
export const identityKey = (identity: FindingIdentity): string =>
  kindOf(identity) + identity.severity + identity.context;

/** From the surest pairs to the loosest. */
const PAIRINGS: readonly ((identity: FindingIdentity) => string)[] = [
  identityKey,
  (identity) => kindOf(identity) + identity.severity,
  kindOf,
];

/** Each earlier finding excuses one of today's that is no graver, so a second identical mistake is new. */
export function matchFindings<Earlier extends FindingIdentity>(
  today: readonly FindingIdentity[],
  earlier: readonly Earlier[],
): Matching<Earlier> {
  const matched = new Set<FindingIdentity>();
  let unused = earlier;
  for (const keyOf of PAIRINGS) {
    // The gravest is last, and so is taken first.
    const mildestFirst = unused.toSorted(
      (a, b) => Number(isGraver(a.severity, b.severity)) - Number(isGraver(b.severity, a.severity)),
    );
    const waiting = Map.groupBy(mildestFirst, keyOf);
    for (const identity of today) {
      const alike = matched.has(identity) ? undefined : waiting.get(keyOf(identity));
      const last = alike?.at(-1);
      if (!last || isGraver(identity.severity, last.severity)) continue;
      alike?.pop();
      matched.add(identity);
    }
    unused = [...waiting.values()].flat();
  }
  return { matched, unused };
}
