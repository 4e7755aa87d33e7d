import { IntList } from "./int-list.ts";

/** A posting is one integer: a skill's slot, above the number of times that its text has the term. */
const COUNT_BITS = 8;
const MAX_COUNT = 2 ** COUNT_BITS - 1;

export const slotOf = (posting: number): number => posting >> COUNT_BITS;
export const countOf = (posting: number): number => posting & MAX_COUNT;

/** For each term, the texts that have it, in no order. */
export class Postings {
  readonly #lists: (IntList | undefined)[] = [];

  /** The slot must be empty. */
  add(slot: number, text: Int32Array): void {
    for (let at = 0; at < text.length; at++) {
      const list = this.#listOf(text[at] ?? 0);
      // Where this text has had the term before, its posting is the last.
      const last = list.length > 0 ? (list.items[list.length - 1] ?? 0) : -1;
      if (slotOf(last) !== slot) list.push((slot << COUNT_BITS) | 1);
      else if (countOf(last) < MAX_COUNT) list.items[list.length - 1] = last + 1;
    }
  }

  /** Takes the text that was added in that slot. */
  remove(slot: number, text: Int32Array): void {
    const counts = new Map<number, number>();
    for (const term of text) counts.set(term, Math.min((counts.get(term) ?? 0) + 1, MAX_COUNT));
    for (const [term, count] of counts) {
      const list = this.#listOf(term);
      const at = list.items.indexOf((slot << COUNT_BITS) | count);
      list.items[at] = list.items[--list.length] ?? 0;
    }
  }

  of(term: number): Int32Array {
    const list = this.#lists[term];
    return list ? list.items.subarray(0, list.length) : new Int32Array(0);
  }

  #listOf(term: number): IntList {
    // Writing far past its end would turn the array into a hash table.
    while (this.#lists.length <= term) this.#lists.push(undefined);
    this.#lists[term] ??= new IntList();
    return this.#lists[term];
  }
}
