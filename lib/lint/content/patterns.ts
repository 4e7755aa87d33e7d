// Costly regular expressions that are tried only on the few lines that could match.
//
// Each alternative of such a pattern is built around its cues: fixed words, of which every match holds one. The
// functions here are the only way to build one, and they put the cues into the expression itself. So an alternative
// cannot lack a cue, and a cue cannot fall out of step with its alternative.
import type { Range } from "../../core/diagnostic.ts";
import { type RuleContext, sharedAnalysis } from "../context.ts";
import { documentsOf, type TextDocument } from "./documents.ts";
import { type FoundWord, type WordFinder, wordFinder } from "./word-finder.ts";

export interface CuedSource {
  /** The source of a regular expression. Its repetitions must be bounded. */
  readonly source: string;
  readonly cues: readonly string[];
}

/** `before`, then one of the cues as plain text, then `after`. */
export function withCue(before: string, cues: readonly string[], after = ""): CuedSource {
  const words = cues.map((cue) => cue.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&")).join("|");
  return { source: `(?:${before})(?:${words})(?:${after})`, cues };
}

/** Matches only `source`, where `lead` stands right before it. */
export const precededBy = (lead: CuedSource, source: string): CuedSource => ({
  source: `(?<=${lead.source})(?:${source})`,
  cues: lead.cues,
});

/** Matches only `source`, where `tail` stands right after it. */
export const followedBy = (source: string, tail: CuedSource): CuedSource => ({
  source: `(?:${source})(?=${tail.source})`,
  cues: tail.cues,
});

export interface CuedPattern {
  readonly regex: RegExp;
  readonly cues: readonly string[];
}

/** Any of the alternatives, in any letter case. */
export function anyOf(...alternatives: readonly CuedSource[]): CuedPattern {
  const regex = new RegExp(alternatives.map(({ source }) => source).join("|"), "gi");
  return { regex, cues: [...new Set(alternatives.flatMap(({ cues }) => cues))] };
}

/** A command goes on after a backslash or a pipe, and a wrapped sentence after a word. */
const isContinued = (text: string, next: number): boolean =>
  /[\\&|a-z,]\r?\n$/.test(text.slice(Math.max(0, next - 3), next)) && text[next] !== "|";

/** The matches in each line that holds a cue, and in the lines that continue it. */
function* matchesAround(text: string, cues: readonly FoundWord[], regex: RegExp): Generator<Range> {
  let end = 0;
  for (const { offset } of cues) {
    if (offset < end) continue;
    const start = text.lastIndexOf("\n", offset) + 1;
    end = offset;
    do end = text.indexOf("\n", end) + 1 || text.length;
    while (end < text.length && isContinued(text, end));
    const passage = text.slice(start, end);
    regex.lastIndex = 0;
    for (let match = regex.exec(passage); match; match = regex.exec(passage)) {
      yield [start + match.index, start + regex.lastIndex];
    }
  }
}

/** For a text that is no part of a skill being linted. */
export function matchesInText(text: string, { regex, cues }: CuedPattern): Range[] {
  return [...matchesAround(text, wordFinder(cues).find(text), regex)];
}

interface CuedDocument {
  readonly document: TextDocument;
  readonly found: readonly FoundWord[];
}

const findCues = (context: RuleContext, finder: WordFinder): readonly CuedDocument[] =>
  documentsOf(context).map((document) => ({ document, found: finder.find(document.text) }));
const allCuesOf = sharedAnalysis((context) => findCues(context, context.cueFinder));

/** The skill's documents that hold one of the cues. */
export function documentsWithCues(context: RuleContext, cues: readonly string[]): CuedDocument[] {
  const isListed = cues.every((cue) => context.cueFinder.words.has(cue));
  // A rule that does not list its cues still works, at the cost of a pass of its own.
  const all = isListed ? allCuesOf(context) : findCues(context, wordFinder(cues));
  const documents: CuedDocument[] = [];
  for (const { document, found } of all) {
    const own = found.filter(({ word }) => cues.includes(word));
    if (own.length > 0) documents.push({ document, found: own });
  }
  return documents;
}

export interface PatternMatch {
  readonly document: TextDocument;
  readonly range: Range;
  readonly found: string;
}

export function* matchesOf(context: RuleContext, { regex, cues }: CuedPattern): Generator<PatternMatch> {
  for (const { document, found } of documentsWithCues(context, cues)) {
    for (const range of matchesAround(document.text, found, regex)) {
      yield { document, range, found: document.text.slice(range[0], range[1]) };
    }
  }
}
