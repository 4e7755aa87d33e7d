import { countPhrases, type Phrases } from "./phrases.ts";

/** BM25's usual k1 and b. */
const SATURATION = 1.2;
const LENGTH_EFFECT = 0.75;

/** A posting is one small integer: a slot, above the number of times that its text has the term. */
const COUNT_BITS = 8;
const MAX_COUNT = 2 ** COUNT_BITS - 1;

const NO_TERMS = new Int32Array(0);

/** One part of every skill, such as its description, scored by BM25. A skill is known here by its slot. */
export interface Field {
  /** Fills a slot, or with no terms empties it, at the cost of that one text. */
  put(slot: number, terms?: Int32Array): void;
  /** Adds, to the score in each slot, that of the query's terms. */
  scoreTerms(query: readonly number[], weight: number, scores: Float64Array): void;
  /** The same for the query's phrases, which all count alike, in the given slots only. */
  scorePhrases(phrases: Phrases, weight: number, scores: Float64Array, slots: readonly number[]): void;
}

export function createField(): Field {
  const texts: Int32Array[] = [];
  const postings = new Map<number, number[]>();
  let filledSlots = 0;
  let totalLength = 0;

  function eachPosting(slot: number, terms: Int32Array, visit: (term: number, posting: number) => void): void {
    const sorted = terms.slice().sort();
    for (let start = 0, end = 1; start < sorted.length; start = end++) {
      const term = sorted[start] ?? 0;
      while (end < sorted.length && sorted[end] === term) end++;
      visit(term, (slot << COUNT_BITS) | Math.min(end - start, MAX_COUNT));
    }
  }

  function add(term: number, posting: number): void {
    const list = postings.get(term);
    if (list) list.push(posting);
    else postings.set(term, [posting]);
  }

  function remove(term: number, posting: number): void {
    const list = postings.get(term) ?? [];
    list.splice(list.lastIndexOf(posting), 1);
    if (list.length === 0) postings.delete(term);
  }

  function rarity(term: number): number {
    const holders = postings.get(term)?.length ?? 0;
    return Math.log(1 + (filledSlots - holders + 0.5) / (holders + 0.5));
  }

  function strength(slot: number, count: number): number {
    const relativeLength = ((texts[slot]?.length ?? 0) * filledSlots) / totalLength;
    return (count * (SATURATION + 1)) / (count + SATURATION * (1 - LENGTH_EFFECT + LENGTH_EFFECT * relativeLength));
  }

  return {
    put(slot, terms = NO_TERMS) {
      const old = texts[slot] ?? NO_TERMS;
      eachPosting(slot, old, remove);
      eachPosting(slot, terms, add);
      texts[slot] = terms;
      filledSlots += Math.sign(terms.length) - Math.sign(old.length);
      totalLength += terms.length - old.length;
    },
    scoreTerms(query, weight, scores) {
      for (const term of new Set(query)) {
        const worth = weight * rarity(term);
        for (const posting of postings.get(term) ?? []) {
          const slot = posting >> COUNT_BITS;
          scores[slot] = (scores[slot] ?? 0) + worth * strength(slot, posting & MAX_COUNT);
        }
      }
    },
    scorePhrases(phrases, weight, scores, slots) {
      for (const slot of slots) {
        for (const count of countPhrases(texts[slot] ?? NO_TERMS, phrases)) {
          scores[slot] = (scores[slot] ?? 0) + weight * strength(slot, count);
        }
      }
    },
  };
}
