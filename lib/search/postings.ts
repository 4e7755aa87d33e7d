// For each term, the texts that have it. Growing a list for every term would take most of a second for 10,000 skills,
// so the postings of many texts are sorted at once, by counting, into one array that never changes.
import type { AnalyzedText } from "./analysis.ts";

/** A posting is one integer: a skill's slot, above the number of times that its text has the term. */
const COUNT_BITS = 8;

export const slotOf = (posting: number): number => posting >> COUNT_BITS;
export const countOf = (posting: number): number => posting & (2 ** COUNT_BITS - 1);

/** Terms share a bucket by their top bits. More buckets than this would outgrow the processor's cache. */
const MAX_BUCKET_BITS = 12;

type Texts = readonly (AnalyzedText | undefined)[];

class SortedPostings {
  readonly #shift: number;
  /** Where each bucket ends in `#pairs`. */
  readonly #ends: Int32Array;
  /** A term, then a posting. */
  readonly #pairs: Int32Array;

  constructor(texts: Texts, slots: readonly number[]) {
    const total = slots.reduce((sum, slot) => sum + (texts[slot]?.terms.length ?? 0), 0);
    const bits = Math.min(MAX_BUCKET_BITS, 32 - Math.clz32(1 + (total >> 5)));
    const shift = 32 - bits;
    const places = new Int32Array(2 ** bits + 1);
    const pairs = new Int32Array(2 * total);
    for (const slot of slots) if (texts[slot]) countBuckets(texts[slot].terms, shift, places);
    for (let at = 1; at < places.length; at++) places[at] = (places[at] as number) + (places[at - 1] as number);
    for (const slot of slots) if (texts[slot]) fillBuckets(texts[slot], slot, shift, places, pairs);
    this.#shift = shift;
    this.#ends = places;
    this.#pairs = pairs;
  }

  collect(term: number, found: number[], skippedSlots?: Uint8Array): void {
    const [pairs, bucket] = [this.#pairs, term >>> this.#shift];
    for (let at = this.#ends[bucket - 1] ?? 0, end = this.#ends[bucket] ?? 0; at < end; at += 2) {
      const posting = pairs[at + 1] as number;
      if (pairs[at] === term && skippedSlots?.[slotOf(posting)] !== 1) found.push(posting);
    }
  }
}

function countBuckets(terms: Int32Array, shift: number, sizes: Int32Array): void {
  for (let at = 0; at < terms.length; at++) {
    const next = ((terms[at] as number) >>> shift) + 1;
    sizes[next] = (sizes[next] as number) + 2;
  }
}

function fillBuckets(text: AnalyzedText, slot: number, shift: number, places: Int32Array, pairs: Int32Array): void {
  const { terms, counts } = text;
  for (let at = 0; at < terms.length; at++) {
    const term = terms[at] as number;
    const place = places[term >>> shift] as number;
    places[term >>> shift] = place + 2;
    pairs[place] = term;
    pairs[place + 1] = (slot << COUNT_BITS) | (counts[at] as number);
  }
}

/** The texts that changed are sorted by themselves, until they are more than this. */
const MAX_CHANGED = 256;

export class Postings {
  readonly #texts: Texts;
  readonly #changed = new Set<number>();
  /** By slot: 1 where `#settled` is out of date. */
  #isChanged = new Uint8Array();
  #settled = new SortedPostings([], []);
  #recent: SortedPostings | undefined;

  /** The caller fills and empties the slots of `texts`, and reports each with `markChanged`. */
  constructor(texts: Texts) {
    this.#texts = texts;
  }

  markChanged(slot: number): void {
    this.#changed.add(slot);
    if (slot < this.#isChanged.length) this.#isChanged[slot] = 1;
    this.#recent = undefined;
  }

  /** In no order. */
  of(term: number): number[] {
    if (this.#changed.size > MAX_CHANGED) {
      this.#settled = new SortedPostings(this.#texts, [...this.#texts.keys()]);
      this.#isChanged = new Uint8Array(this.#texts.length);
      this.#changed.clear();
    }
    this.#recent ??= new SortedPostings(this.#texts, [...this.#changed]);
    const found: number[] = [];
    this.#settled.collect(term, found, this.#isChanged);
    this.#recent.collect(term, found);
    return found;
  }
}
