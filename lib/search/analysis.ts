// What the ranking needs of one skill. Making it is nearly all the cost of an index, so the store keeps it.
import { withoutExclusions } from "./exclusions.ts";
import { isUnspacedTerm, numberText } from "./term-numbers.ts";

/** Raise it whenever a text would give other terms or bytes. Stores then analyse their skills again. */
export const ANALYSIS_VERSION = 1;

/** How much of a query, or of one part of a skill, is ranked. It bounds the cost of each. */
export const RANKED_LENGTH = 20_000;

export interface SkillTexts {
  readonly name: string;
  readonly description: string;
  /** The Markdown after the frontmatter. */
  readonly body?: string | undefined;
}

/** Each part has its own statistics: a word that most bodies use can still single out a description. */
export const PARTS: readonly { readonly weight: number; readonly text: (skill: SkillTexts) => string }[] = [
  { weight: 0.5, text: ({ name }) => name },
  { weight: 1, text: ({ name, description }) => `${name}\n${withoutExclusions(description)}` },
  { weight: 1, text: ({ body }) => body ?? "" },
];

export interface AnalyzedText {
  /** Each term once. */
  readonly terms: Int32Array;
  /** How often the text has each of them, up to 255. */
  readonly counts: Uint8Array;
  /** The text, as places in `terms`. */
  readonly order: Uint16Array;
  readonly hasUnspacedTerms: boolean;
}

const MAX_COUNT = 255;
const MAX_TERMS = 2 ** 16;
/** Three integers: the lengths of `terms` and `order`, and `hasUnspacedTerms`. */
const HEADER_BYTES = 12;

/** Rounded up, so that the integers of the next text are aligned. */
const sizeOf = (termCount: number, length: number): number => (HEADER_BYTES + 5 * termCount + 2 * length + 3) & ~3;

function textAt(buffer: ArrayBufferLike, start: number): AnalyzedText {
  const header = new Int32Array(buffer, start, 3);
  const [termCount, length] = [header[0] ?? 0, header[1] ?? 0];
  return {
    terms: new Int32Array(buffer, start + HEADER_BYTES, termCount),
    order: new Uint16Array(buffer, start + HEADER_BYTES + 4 * termCount, length),
    counts: new Uint8Array(buffer, start + HEADER_BYTES + 4 * termCount + 2 * length, termCount),
    hasUnspacedTerms: header[2] === 1,
  };
}

function analyzeText(text: string): Uint8Array {
  const numbers = numberText(text.slice(0, RANKED_LENGTH)).subarray(0, MAX_TERMS);
  const places = new Map<number, number>();
  const order = new Uint16Array(numbers.length);
  for (let at = 0; at < numbers.length; at++) {
    const term = numbers[at] ?? 0;
    const place = places.get(term) ?? places.size;
    if (place === places.size) places.set(term, place);
    order[at] = place;
  }
  const terms = [...places.keys()];
  const bytes = new Uint8Array(sizeOf(terms.length, order.length));
  new Int32Array(bytes.buffer).set([terms.length, order.length, Number(terms.some(isUnspacedTerm))]);
  const result = textAt(bytes.buffer, 0);
  result.terms.set(terms);
  result.order.set(order);
  for (let at = 0; at < order.length; at++) {
    const place = order[at] ?? 0;
    result.counts[place] = Math.min(MAX_COUNT, (result.counts[place] ?? 0) + 1);
  }
  return bytes;
}

/** The analysed texts of all PARTS, one after the other. */
export function analyzeSkill(skill: SkillTexts): Uint8Array {
  return Buffer.concat(PARTS.map(({ text }) => analyzeText(text(skill))));
}

/** Views of the bytes from `analyzeSkill`, in the order of PARTS. */
export function readAnalysis(analysis: Uint8Array): AnalyzedText[] {
  const { buffer, byteOffset } = analysis.byteOffset % 4 === 0 ? analysis : new Uint8Array(analysis);
  let start = byteOffset;
  return PARTS.map(() => {
    const text = textAt(buffer, start);
    start += sizeOf(text.terms.length, text.order.length);
    return text;
  });
}
