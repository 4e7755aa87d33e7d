/** Counts values in bounded memory: past `limit` different ones, new values are no longer told apart. */
export class Tally {
  readonly #counts = new Map<string, number>();
  readonly #limit: number;
  overflowed = false;

  constructor(limit: number) {
    this.#limit = limit;
  }

  add(value: string): void {
    const count = this.#counts.get(value) ?? 0;
    if (count === 0 && this.#counts.size >= this.#limit) this.overflowed = true;
    else this.#counts.set(value, count + 1);
  }

  get distinct(): number {
    return this.#counts.size;
  }

  /** The commonest values that occur more than once. */
  repeated(most: number): { value: string; count: number }[] {
    const repeats = [...this.#counts].filter(([, count]) => count > 1).sort((a, b) => b[1] - a[1]);
    return repeats.slice(0, most).map(([value, count]) => ({ value, count }));
  }
}
