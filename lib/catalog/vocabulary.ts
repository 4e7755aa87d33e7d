import { chunksOf, termsOf } from "./terms.ts";

/** Stands in a query for a term that no text has used. */
export const UNKNOWN_TERM = -1;

/** Longer chunks are Chinese or Japanese sentences, or hashes, and seldom come again. */
const CACHED_CHUNK_LENGTH = 24;
const CACHED_CHUNKS = 100_000;

/** Numbers the terms of an index, so that a text is kept as four bytes a word. */
export interface Vocabulary {
  /** The terms of a text in order, giving each new one a number. */
  learn(text: string): Int32Array;
  /** The same for a query, which must leave nothing behind. */
  recognize(text: string): number[];
}

/** A slice of a string keeps the whole string alive, and the index must not hold on to bodies. */
function detached(slice: string): string {
  return Buffer.from(slice).toString();
}

export function createVocabulary(): Vocabulary {
  const numbers = new Map<string, number>();
  const cache = new Map<string, readonly number[]>();

  function numberOf(term: string): number {
    const known = numbers.get(term);
    if (known !== undefined) return known;
    numbers.set(term, numbers.size);
    return numbers.size - 1;
  }

  function analyse(slice: string): readonly number[] {
    const chunk = detached(slice);
    const terms = termsOf(chunk).map(numberOf);
    if (cache.size === CACHED_CHUNKS) cache.clear();
    if (chunk.length <= CACHED_CHUNK_LENGTH) cache.set(chunk, terms);
    return terms;
  }

  return {
    learn(text) {
      const terms: number[] = [];
      for (const chunk of chunksOf(text)) for (const term of cache.get(chunk) ?? analyse(chunk)) terms.push(term);
      return new Int32Array(terms);
    },
    recognize: (text) =>
      chunksOf(text)
        .flatMap(termsOf)
        .map((term) => numbers.get(term) ?? UNKNOWN_TERM),
  };
}
