// A term is known by a hash, so that a text can be analysed by one process and searched by another, with no shared
// table of words. Among 200,000 different terms, a query's word is taken for another about once in 10,000 times.
import { IntList } from "./int-list.ts";
import { type Term, termsOf } from "./terms.ts";

/** By byte: whether it belongs to a chunk. Text is first cut at ASCII spaces and punctuation, which is quick. */
const IN_CHUNK = Uint8Array.from({ length: 256 }, (_, byte) =>
  Number(/[A-Za-z0-9#+\x80-\xff]/.test(String.fromCharCode(byte))),
);

const CACHE_ROW_BITS = 18;
/** A row of the cache: two hashes of a chunk, which together identify it, its number of terms, and the terms. */
const ROW = { firstHash: 0, secondHash: 1, count: 2, terms: 3, length: 8 } as const;

/** The terms of scripts without spaces have the odd numbers. */
export function isUnspacedTerm(term: number): boolean {
  return (term & 1) === 1;
}

function mix(hash: number, value: number): number {
  const product = Math.imul(hash ^ value, 0x5bd1e995);
  return Math.imul(product ^ (product >>> 15), 0x85ebca6b) ^ (product >>> 13);
}

function numberOf(term: Term): number {
  if (typeof term === "number") return mix(mix(1, term / 2 ** 32), term) | 1;
  let hash = 1;
  for (let at = 0; at < term.length; at++) hash = mix(hash, term.charCodeAt(at));
  return hash & ~1;
}

export const numberQuery = (query: string): number[] => termsOf(query).map(numberOf);

// Chunks repeat, so each is analysed once. A Map would need a string for every word: several times slower.
let chunkCache: Int32Array | undefined;

/** The numbers of a text's terms, in order. */
export function numberText(text: string): Int32Array {
  chunkCache ??= new Int32Array(ROW.length << CACHE_ROW_BITS);
  const cache = chunkCache;
  const bytes = Buffer.from(text);
  const size = bytes.length;
  const terms = new IntList(size >> 2);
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
    const found = numberQuery(bytes.toString("utf8", start, end));
    if (ROW.terms + found.length <= ROW.length) cache.set([firstHash, secondHash, found.length, ...found], row);
    for (const term of found) terms.push(term);
  }
  return terms.items.subarray(0, terms.length);
}
