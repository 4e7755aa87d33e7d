import { Tally } from "@skills/shared";

const MOST_DISTINCT = 10_000;

// A leading zero marks a code, such as a postcode, whose mean says nothing.
const TYPES = {
  number: /^[-+]?(?!0\d)(?:\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i,
  date: /^\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d.*)?$/,
  boolean: /^(?:true|false)$/i,
};

export interface ColumnProfile {
  name: string;
  type: string;
  empty: number;
  distinct: number | null;
  min?: number | string;
  max?: number | string;
  mean?: number;
  repeated: { value: string; count: number }[];
}

export class Column {
  readonly #name: string;
  readonly #tally = new Tally(MOST_DISTINCT);
  readonly #numbers = { min: Infinity, max: -Infinity, sum: 0 };
  readonly #texts = { min: "", max: "" };
  /** The types that every value so far fits. */
  #types = Object.entries(TYPES);
  #filled = 0;
  #empty = 0;

  constructor(name: string) {
    this.#name = name;
  }

  add(cell: string): void {
    const value = cell.trim();
    if (value === "") {
      this.#empty++;
      return;
    }
    this.#tally.add(value);
    this.#types = this.#types.filter(([, pattern]) => pattern.test(value));
    this.#numbers.min = Math.min(this.#numbers.min, Number(value));
    this.#numbers.max = Math.max(this.#numbers.max, Number(value));
    this.#numbers.sum += Number(value);
    if (this.#filled++ === 0 || value < this.#texts.min) this.#texts.min = value;
    if (value > this.#texts.max) this.#texts.max = value;
  }

  describe(top: number): ColumnProfile {
    const type = this.#filled === 0 ? "empty" : (this.#types[0]?.[0] ?? "text");
    const { min, max, sum } = this.#numbers;
    return {
      name: this.#name,
      type,
      empty: this.#empty,
      distinct: this.#tally.overflowed ? null : this.#tally.distinct,
      ...(type === "number" && { min, max, mean: Number((sum / this.#filled).toPrecision(12)) }),
      ...(type === "date" && this.#texts),
      repeated: this.#tally.repeated(top),
    };
  }
}
