// For each term, the texts that have it. Growing a list for every term would take most of a second for 10,000 skills.
// So the slots are cut into blocks, each block's postings are sorted by counting into one array, and a change sorts
// its own block again.
import type { AnalyzedText } from "./analysis.ts";
import { IntList } from "./int-list.ts";

/** A posting is one integer: a skill's slot, above the number of times that its text has the term. */
const COUNT_BITS = 8;

export const slotOf = (posting: number): number => posting >> COUNT_BITS;
export const countOf = (posting: number): number => posting & (2 ** COUNT_BITS - 1);

/** At most 256, since a block keeps its postings in 16 bits. */
const BLOCK_SLOTS = 128;
/** Terms share a bucket by their top ten bits. */
const BUCKET_SHIFT = 22;

type Texts = readonly (AnalyzedText | undefined)[];

class Block {
  isStale = true;
  /** Where each bucket ends in `#terms` and `#postings`. */
  readonly #ends = new Int32Array(2 ** (32 - BUCKET_SHIFT) + 1);
  #terms = new Int32Array();
  #postings = new Uint16Array();

  sort(texts: Texts): void {
    const places = this.#ends.fill(0);
    for (const text of texts) if (text) this.#count(text.terms);
    for (let at = 1; at < places.length; at++) places[at] = (places[at] as number) + (places[at - 1] as number);
    const total = places.at(-1) ?? 0;
    if (total > this.#terms.length) {
      // With a little room, most edits leave no array for the garbage collector.
      this.#terms = new Int32Array(total + (total >> 5));
      this.#postings = new Uint16Array(this.#terms.length);
    }
    for (const [slot, text] of texts.entries()) if (text) this.#place(text, slot);
    this.isStale = false;
  }

  #count(terms: Int32Array): void {
    const sizes = this.#ends;
    for (let at = 0; at < terms.length; at++) {
      const next = ((terms[at] as number) >>> BUCKET_SHIFT) + 1;
      sizes[next] = (sizes[next] as number) + 1;
    }
  }

  /** Each bucket's start moves on as it is filled, and so becomes its end. */
  #place({ terms, counts }: AnalyzedText, slot: number): void {
    const places = this.#ends;
    for (let at = 0; at < terms.length; at++) {
      const term = terms[at] as number;
      const place = places[term >>> BUCKET_SHIFT] as number;
      places[term >>> BUCKET_SHIFT] = place + 1;
      this.#terms[place] = term;
      this.#postings[place] = (slot << COUNT_BITS) | (counts[at] as number);
    }
  }

  collect(term: number, firstSlot: number, found: IntList): void {
    const bucket = term >>> BUCKET_SHIFT;
    const end = this.#ends[bucket] as number;
    for (let at = bucket > 0 ? (this.#ends[bucket - 1] as number) : 0; at < end; at++) {
      if (this.#terms[at] === term) found.push((firstSlot << COUNT_BITS) + (this.#postings[at] as number));
    }
  }
}

export class Postings {
  readonly #texts: Texts;
  readonly #blocks: Block[] = [];
  readonly #found = new IntList();

  /** The caller fills and empties the slots of `texts`, and reports each with `markChanged`. */
  constructor(texts: Texts) {
    this.#texts = texts;
  }

  markChanged(slot: number): void {
    const number = Math.floor(slot / BLOCK_SLOTS);
    while (this.#blocks.length <= number) this.#blocks.push(new Block());
    (this.#blocks[number] as Block).isStale = true;
  }

  /** The result holds until the next call. */
  of(term: number): Int32Array {
    this.#found.length = 0;
    let firstSlot = 0;
    for (const block of this.#blocks) {
      if (block.isStale) block.sort(this.#texts.slice(firstSlot, firstSlot + BLOCK_SLOTS));
      block.collect(term, firstSlot, this.#found);
      firstSlot += BLOCK_SLOTS;
    }
    return this.#found.items.subarray(0, this.#found.length);
  }
}
