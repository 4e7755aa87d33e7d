// Content that is too long for one result, cut into parts.
import { isUtf8 } from "node:buffer";
import type * as v from "valibot";
import { SkillzError } from "../core/errors.ts";
import type { SkillFile } from "../core/files.ts";
import { type EncodedContent, encodeContent } from "../shelf/encoding.ts";
import { chosenFiles, fileRecord } from "../shelf/records.ts";
import type { ShelvedSkill } from "../shelf/shelf.ts";
import { jsonBytes, LISTING_BYTES, noteOf } from "./bounds.ts";
import type { OUTPUTS } from "./schemas.ts";

export interface Part extends EncodedContent {
  /** Where the next part starts. Absent after the last. */
  readonly next?: number;
}

/** As much of `bytes` as fits in `room`, from a byte offset. Text is cut between characters. */
export function partOf(bytes: Uint8Array, offset: number, room: number): Part {
  const isText = isUtf8(bytes);
  const splitsCharacter = (at: number): boolean => isText && ((bytes[at] ?? 0) & 0xc0) === 0x80;
  if (offset > bytes.length || splitsCharacter(offset)) {
    throw new SkillzError(
      "invalid_input",
      { en: `No part starts at offset ${offset}.`, zh: `没有从偏移量 ${offset} 开始的部分。` },
      { hint: { en: "Use 0, or the next_offset of the last result.", zh: "请使用 0，或上一次结果中的 next_offset。" } },
    );
  }
  // JSON escapes and base64 make a part longer than its bytes, so it shrinks by a tenth until it fits. Its length
  // stays a multiple of three, which lets a client join base64 parts without decoding them.
  for (let length = room - (room % 3); ; length = 3 * Math.floor(length * 0.3)) {
    let end = Math.min(offset + length, bytes.length);
    while (splitsCharacter(end)) end--;
    const encoded = encodeContent(bytes.subarray(offset, end), isText);
    if (jsonBytes(encoded.content) <= room) return end < bytes.length ? { ...encoded, next: end } : encoded;
  }
}

type FilesPage = Omit<v.InferOutput<typeof OUTPUTS.get>, "id" | "name" | "description" | "revision">;

/** As much of one file as fits. */
export function filePage(path: string, file: SkillFile, offset: number, room: number): FilesPage {
  const bytes = file.read();
  // The note repeats the path, with its escapes escaped.
  const { next, ...encoded } = partOf(bytes, offset, room - jsonBytes([path, JSON.stringify(path)]));
  const record = fileRecord(path, file, encoded);
  if (offset === 0 && next === undefined) return { files: [record] };
  const files = [{ ...record, partial: { offset, end: next ?? bytes.length, size: bytes.length } }];
  if (next === undefined) return { files };
  const rest = `call skill_get with path ${JSON.stringify(path)} and offset ${next}`;
  return {
    files,
    next_offset: next,
    note: `This is only a part of the file: do not save it back. For the next, ${rest}.`,
  };
}

/** The files that fit whole, and the names of the others. `offset` counts files. */
export function skillPage(skill: Omit<ShelvedSkill, "updatedAt">, offset: number, room: number): FilesPage {
  const chosen = chosenFiles(skill, undefined).slice(offset);
  const files: FilesPage["files"] = [];
  const omitted: { path: string; size: number }[] = [];
  let partNote: string | undefined;
  let nameBytesLeft = Math.min(LISTING_BYTES, jsonBytes(chosen.map(([path, { size }]) => ({ path, size }))));
  let bytesLeft = room - nameBytesLeft;
  for (const [path, file] of chosen) {
    const record = file.size <= bytesLeft ? fileRecord(path, file) : undefined;
    const size = record ? jsonBytes(record) + 1 : Infinity;
    if (record && size <= bytesLeft) {
      files.push(record);
      bytesLeft -= size;
    } else if (offset === 0 && path === chosen[0]?.[0]) {
      // SKILL.md is what the caller came for, so it is cut into parts instead of being omitted.
      const page = filePage(path, file, 0, bytesLeft);
      files.push(...page.files);
      partNote = page.note;
      bytesLeft = 0;
    } else {
      nameBytesLeft -= jsonBytes({ path, size: file.size }) + 1;
      if (nameBytesLeft < 0 && files.length + omitted.length > 0) break;
      omitted.push({ path, size: file.size });
    }
  }
  const shown = files.length + omitted.length;
  const next = shown < chosen.length ? offset + shown : undefined;
  return {
    files,
    ...(omitted.length > 0 && { omitted }),
    ...(next !== undefined && { next_offset: next }),
    ...noteOf(
      partNote,
      omitted.length > 0 && "The files under omitted did not fit. Call skill_get with the path of one to read it.",
      next !== undefined && `The skill has more files. Call skill_get with no path and offset ${next} for them.`,
    ),
  };
}
