import type { AnalyzedText } from "./analysis.ts";

/** Each two neighbouring terms of a query: by the first, then by the second, a number that stands for the pair. */
export type Phrases = ReadonlyMap<number, ReadonlyMap<number, number>>;

export function phrasesOf(query: readonly number[]): Phrases {
  const phrases = new Map<number, Map<number, number>>();
  for (const [at, second] of query.entries()) {
    const first = query[at - 1];
    if (first !== undefined) phrases.set(first, (phrases.get(first) ?? new Map()).set(second, at));
  }
  return phrases;
}

/** How often a text has each of the phrases that it has at all. */
export function countPhrases({ terms, order }: AnalyzedText, phrases: Phrases): Iterable<number> {
  const counts = new Map<number, number>();
  let continuations: ReadonlyMap<number, number> | undefined;
  for (let at = 0; at < order.length; at++) {
    const term = terms[order[at] ?? 0] ?? 0;
    const phrase = continuations?.get(term);
    if (phrase !== undefined) counts.set(phrase, (counts.get(phrase) ?? 0) + 1);
    continuations = phrases.get(term);
  }
  return counts.values();
}
