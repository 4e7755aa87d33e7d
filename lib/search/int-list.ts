/** A list of integers that takes half the memory of an array, and that the garbage collector need not walk. */
export class IntList {
  /** Only the first `length` count. */
  items = new Int32Array(2);
  length = 0;

  push(value: number): void {
    if (this.length === this.items.length) {
      const full = this.items;
      this.items = new Int32Array(2 * full.length);
      this.items.set(full);
    }
    this.items[this.length++] = value;
  }
}
