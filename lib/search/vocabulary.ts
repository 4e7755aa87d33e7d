import { IntList } from "./int-list.ts";
import { type Term, termsOf } from "./terms.ts";

/** Stands in a query for a term that no text has used. */
const UNKNOWN_TERM = -2;

/** By byte: whether it belongs to a chunk. Text is first cut at ASCII spaces and punctuation, which is quick. */
const IN_CHUNK = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(/[A-Za-z0-9#+\x80-\xff]/.test(String.fromCharCode(byte))),
);

const CACHE_ROW_BITS = 18;
/** A row of the cache: two hashes of a chunk, which together identify it, its number of terms, and the terms. */
const ROW = { firstHash: 0, secondHash: 1, count: 2, terms: 3, length: 8 } as const;

/** Numbers the terms of an index, so that a text is kept as four bytes a word. A term keeps its number for good. */
export interface Vocabulary {
  /** The terms of a text in order, giving each new one a number. */
  learn(text: string): Int32Array;
  /** The same for a query, which must leave nothing behind. */
  recognize(text: string): number[];
}

/** The terms of scripts without spaces have the odd numbers. */
export function isUnspacedTerm(term: number): boolean {
  return (term & 1) === 1;
}

export function createVocabulary(): Vocabulary {
  const numbers = new Map<Term, number>();
  // Chunks repeat, so each is analysed once. A Map would need a string for every word: several times slower.
  const cache = new Int32Array(ROW.length << CACHE_ROW_BITS);
  const terms = new IntList();
  let bytes = Buffer.alloc(0);

  function numberOf(term: Term): number {
    const known = numbers.get(term);
    if (known !== undefined) return known;
    const number = 2 * numbers.size + Number(typeof term === "number");
    numbers.set(term, number);
    return number;
  }

  function learn(text: string): Int32Array {
    if (bytes.length < 3 * text.length) bytes = Buffer.alloc(6 * text.length);
    // Working on bytes also means that no term is a slice of the text, which would keep all of it in memory.
    const size = bytes.write(text);
    terms.length = 0;
    for (let start = 0, end = 0; start < size; start = ++end) {
      let firstHash = 0x811c9dc5 | 0;
      let secondHash = 1;
      for (; end < size && IN_CHUNK[bytes[end] ?? 0] === 1; end++) {
        firstHash = Math.imul(firstHash ^ (bytes[end] ?? 0), 0x01000193);
        secondHash = Math.imul(secondHash ^ (secondHash >>> 15) ^ (bytes[end] ?? 0), 0x5bd1e995);
      }
      if (end === start) continue;
      const row = (secondHash >>> (32 - CACHE_ROW_BITS)) * ROW.length;
      if (cache[row + ROW.firstHash] === firstHash && cache[row + ROW.secondHash] === secondHash) {
        for (let at = 0; at < (cache[row + ROW.count] ?? 0); at++) terms.push(cache[row + ROW.terms + at] ?? 0);
        continue;
      }
      const found = termsOf(bytes.toString("utf8", start, end)).map(numberOf);
      if (ROW.terms + found.length <= ROW.length) cache.set([firstHash, secondHash, found.length, ...found], row);
      for (const term of found) terms.push(term);
    }
    return terms.items.slice(0, terms.length);
  }

  return { learn, recognize: (text) => termsOf(text).map((term) => numbers.get(term) ?? UNKNOWN_TERM) };
}
