/** A posting is one integer: a skill's slot, above the number of times that its text has the term. */
const COUNT_BITS = 8;
const MAX_COUNT = 2 ** COUNT_BITS - 1;

export const slotOf = (posting: number): number => posting >> COUNT_BITS;
export const countOf = (posting: number): number => posting & MAX_COUNT;

/** For each term, the texts that have it. */
export interface Postings {
  add(slot: number, text: Int32Array): void;
  /** Takes the text that was added in that slot. */
  remove(slot: number, text: Int32Array): void;
  of(term: number): Int32Array;
}

/** Typed arrays take half the memory of plain ones, and the garbage collector need not walk them. */
interface List {
  items: Int32Array;
  length: number;
}

export function createPostings(): Postings {
  const lists: (List | undefined)[] = [];

  function push(term: number, posting: number): void {
    while (lists.length <= term) lists.push(undefined);
    const list = lists[term] ?? { items: new Int32Array(2), length: 0 };
    lists[term] = list;
    if (list.length === list.items.length) {
      const full = list.items;
      list.items = new Int32Array(2 * full.length);
      list.items.set(full);
    }
    list.items[list.length++] = posting;
  }

  function pull(term: number, posting: number): void {
    const list = lists[term];
    if (list) list.items[list.items.indexOf(posting)] = list.items[--list.length] ?? 0;
  }

  function eachPosting(slot: number, text: Int32Array, visit: (term: number, posting: number) => void): void {
    const sorted = text.slice().sort();
    for (let start = 0, end = 1; start < sorted.length; start = end++) {
      const term = sorted[start] ?? 0;
      while (end < sorted.length && sorted[end] === term) end++;
      visit(term, (slot << COUNT_BITS) | Math.min(end - start, MAX_COUNT));
    }
  }

  return {
    add: (slot, text) => eachPosting(slot, text, push),
    remove: (slot, text) => eachPosting(slot, text, pull),
    of: (term) => lists[term]?.items.subarray(0, lists[term].length) ?? new Int32Array(0),
  };
}
