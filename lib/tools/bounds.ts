// Keeps each result within LIMITS.toolResultCharacters. Sizes are bytes of JSON, which are never fewer than its
// characters, and are nearer to what Chinese text costs in tokens.
import { shorten } from "../core/escape.ts";
import { LIMITS } from "../core/limits.ts";

/** Kept free for `note`, `next_offset` and the keys around the content. */
const NOTE_BYTES = 2000;
export const RESULT_BYTES = LIMITS.toolResultCharacters - NOTE_BYTES;
/** For the names of one skill's files. */
export const LISTING_BYTES = 8000;
/** More entries than this never fit in a result, so no more are prepared. */
export const MAX_ENTRIES = 1500;
/** Twice what the specification allows a description. */
const TEXT_LENGTH = 2048;

export const jsonBytes = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

/** What is left of a result that already holds `fields`. */
export const roomBeside = (fields: object): number => RESULT_BYTES - jsonBytes(fields);

/** Some 6 kB of JSON at most. A control character takes six bytes there, so a text full of them is cut sooner. */
export function clipForResult(text: string): string {
  const clipped = shorten(text, TEXT_LENGTH);
  return jsonBytes(clipped) <= 3 * TEXT_LENGTH + 2 ? clipped : shorten(text, TEXT_LENGTH / 2);
}

/** The first items that fit, and at least one, so that paging always moves on. */
export function takeFitting<T>(items: readonly T[], budget = RESULT_BYTES): T[] {
  let spent = 0;
  const end = items.findIndex((item, index) => {
    spent += jsonBytes(item) + 1;
    return index > 0 && spent > budget;
  });
  return items.slice(0, end === -1 ? undefined : end);
}

export function withFewerFiles<T extends { files: unknown[] }>(record: T): T & { more_files?: number } {
  const files = takeFitting(record.files, LISTING_BYTES);
  return files.length < record.files.length
    ? { ...record, files, more_files: record.files.length - files.length }
    : record;
}

export function nextPage(tool: string, offset: number): { next_offset: number; note: string } {
  return { next_offset: offset, note: `There is more. Call ${tool} again with the same input and offset ${offset}.` };
}

/** The `note` of a result, if there is anything to say. */
export function noteOf(...sentences: (string | false | undefined)[]): { note?: string } {
  const note = sentences.filter(Boolean).join(" ");
  return note ? { note } : {};
}
