/** A list of integers that takes half the memory of an array, and that the garbage collector need not walk. */
export class IntList {
  /** Only the first `length` count. */
  items: Int32Array;
  length = 0;

  constructor(expectedLength = 0) {
    this.items = new Int32Array(expectedLength + 2);
  }

  push(value: number): void {
    if (this.length === this.items.length) {
      const full = this.items;
      this.items = new Int32Array(2 * full.length);
      this.items.set(full);
    }
    this.items[this.length++] = value;
  }
}
