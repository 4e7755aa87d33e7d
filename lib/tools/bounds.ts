import { isUtf8 } from "node:buffer";
import type * as v from "valibot";
import { SkillzError } from "../core/errors.ts";
import { shorten } from "../core/escape.ts";
import type { SkillFile } from "../core/files.ts";
import { encodeContent } from "../shelf/encoding.ts";
import { chosenFiles, fileRecord } from "../shelf/records.ts";
import type { ShelvedSkill } from "../shelf/shelf.ts";
import type { OUTPUTS } from "./schemas.ts";

/** Bytes of JSON in the main part of a result: some 15,000 tokens, below what clients cut off. */
export const RESULT_BYTES = 60_000;
/** For the names of what did not fit. */
const LISTING_BYTES = 10_000;
/** Twice what the specification allows a description. */
const TEXT_LENGTH = 2048;

const jsonBytes = (value: unknown): number => Buffer.byteLength(JSON.stringify(value));

export function clipForResult(text: string): string {
  return shorten(text, TEXT_LENGTH);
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

type FilesPage = Omit<v.InferOutput<typeof OUTPUTS.get>, "id" | "name" | "description" | "revision">;

/** As much of one file as fits, from a byte offset. Text is cut between characters. */
export function filePage(path: string, file: SkillFile, offset: number): FilesPage {
  const bytes = file.read();
  const isText = isUtf8(bytes);
  const splitsCharacter = (at: number): boolean => isText && ((bytes[at] ?? 0) & 0xc0) === 0x80;
  if (offset > bytes.length || splitsCharacter(offset)) {
    throw new SkillzError(
      "invalid_input",
      { en: `No part of ${path} starts at offset ${offset}.`, zh: `${path} 没有从偏移量 ${offset} 开始的部分。` },
      { hint: { en: "Use 0, or the next_offset of the last result.", zh: "请使用 0，或上一次结果中的 next_offset。" } },
    );
  }
  // JSON escapes and base64 make a part longer than its bytes, so it shrinks by a tenth until it fits. Its length
  // stays a multiple of three, which lets a client join base64 parts without decoding them.
  for (let length = RESULT_BYTES; ; length = 3 * Math.floor(length * 0.3)) {
    let end = Math.min(offset + length, bytes.length);
    while (splitsCharacter(end)) end--;
    const record = fileRecord(path, file, encodeContent(bytes.subarray(offset, end), isText));
    if (jsonBytes(record.content) > RESULT_BYTES) continue;
    if (end - offset === bytes.length) return { files: [record] };
    const files = [{ ...record, partial: { offset, end, size: bytes.length } }];
    if (end === bytes.length) return { files };
    const rest = `call skill_get with path ${JSON.stringify(path)} and offset ${end}`;
    return {
      files,
      next_offset: end,
      note: `This is only a part of the file: do not save it back. For the next, ${rest}.`,
    };
  }
}

/** The files that fit whole, and the names of the others. `offset` counts files. */
export function skillPage(skill: ShelvedSkill, offset: number): FilesPage {
  const chosen = chosenFiles(skill, undefined).slice(offset);
  const files: FilesPage["files"] = [];
  const omitted: { path: string; size: number }[] = [];
  const notes: string[] = [];
  let [bytesLeft, nameBytesLeft] = [RESULT_BYTES, LISTING_BYTES];
  for (const [path, file] of chosen) {
    if (nameBytesLeft < 0) break;
    const record = file.size <= bytesLeft ? fileRecord(path, file) : undefined;
    const size = record ? jsonBytes(record) + 1 : Infinity;
    if (record && size <= bytesLeft) {
      files.push(record);
      bytesLeft -= size;
    } else if (offset === 0 && path === chosen[0]?.[0]) {
      // SKILL.md is what the caller came for, so it is cut into parts instead of being omitted.
      const page = filePage(path, file, 0);
      files.push(...page.files);
      if (page.note) notes.push(page.note);
      bytesLeft = 0;
    } else {
      omitted.push({ path, size: file.size });
      nameBytesLeft -= jsonBytes(omitted.at(-1)) + 1;
    }
  }
  if (omitted.length > 0)
    notes.push("The files under omitted did not fit. Call skill_get with the path of one to read it.");
  const shown = files.length + omitted.length;
  const next = shown < chosen.length ? offset + shown : undefined;
  if (next) notes.push(`The skill has more files. Call skill_get with no path and offset ${next} for them.`);
  return {
    files,
    ...(omitted.length > 0 && { omitted }),
    ...(next !== undefined && { next_offset: next }),
    ...(notes.length > 0 && { note: notes.join(" ") }),
  };
}
