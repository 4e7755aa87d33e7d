import { isUtf8 } from "node:buffer";
import { locator } from "../core/diagnostic.ts";
import { SkillzError } from "../core/errors.ts";
import { oneLine } from "../core/escape.ts";
import { lineEndOf } from "../skill/yaml-text.ts";
import { decodeContent, encodeContent } from "./encoding.ts";
import { fileOrThrow, noSuchSkill, openOrThrow, type Shelf } from "./shelf.ts";
import { replaceShelfFile, type ShelfFileWrite, type WriteRequest } from "./writes.ts";

export interface EditRequest extends WriteRequest {
  readonly path: string;
  /** Must occur exactly once in the file. */
  readonly old_text: string;
  readonly new_text: string;
}

/** Replaces one passage of a file as it is now, so edits of different passages need no base revision. */
export function editShelfFile(shelf: Shelf, request: EditRequest): ShelfFileWrite {
  const { id, path } = request;
  // Checked before the write, which would create the store's file even for a mistyped id, and sees only some files.
  fileOrThrow(openOrThrow(shelf, id), path);
  return replaceShelfFile(shelf, request, (old) => {
    if (!old) throw noSuchSkill(shelf, id);
    const bytes = fileOrThrow(old, path).read();
    if (!isUtf8(bytes)) throw notText(path);
    return decodeContent(withPassage(encodeContent(bytes, true).content, request), undefined);
  });
}

/** The most places that an error names. */
const MAX_PLACES = 5;

/** A model writes LF whatever the file has. So either line end matches, and the new text gets the file's. */
function withPassage(text: string, { path, old_text, new_text }: EditRequest): string {
  if (old_text === "") throw new SkillzError("invalid_input", EMPTY_PASSAGE);
  const isVerbatim = old_text.includes("\r") && text.includes(old_text);
  const [plain, passage] = isVerbatim ? [text, old_text] : [toLf(text), toLf(old_text)];
  const places: number[] = [];
  for (let at = plain.indexOf(passage); at !== -1 && places.length < MAX_PLACES; at = plain.indexOf(passage, at + 1)) {
    places.push(at);
  }
  const [place, second] = places;
  if (place === undefined) throw noSuchPassage(path, oneLine(plain).includes(oneLine(passage)));
  if (second !== undefined)
    throw ambiguousPassage(path, [...new Set(places.map(locator(plain)).map(({ line }) => line))]);
  const [start, end] = [place, place + passage.length].map((at) => (isVerbatim ? at : offsetIn(text, at)));
  return text.slice(0, start) + new_text.replace(/\r?\n/g, lineEndOf(text)) + text.slice(end);
}

const toLf = (text: string): string => text.replaceAll("\r\n", "\n");

/** Where an offset into `toLf(text)` lies in `text`. */
function offsetIn(text: string, plainOffset: number): number {
  let offset = plainOffset;
  for (let at = text.indexOf("\r\n"); at !== -1 && at < offset; at = text.indexOf("\r\n", at + 2)) offset++;
  return offset;
}

const EMPTY_PASSAGE = {
  en: "old_text is empty. To add text, replace the line above it with that line and the addition.",
  zh: "old_text 为空。若要添加内容，请把它上面的一行替换为该行加上新内容。",
};

function noSuchPassage(path: string, differsInSpacing: boolean): SkillzError {
  const hint = differsInSpacing
    ? {
        en: "It is there with other spaces or line breaks: copy them exactly.",
        zh: "文件中有这段文字，但空格或换行不同，请原样复制。",
      }
    : { en: "Read the file again, and copy the passage exactly.", zh: "请重新读取该文件，并原样复制这段文字。" };
  const wording = {
    en: `old_text does not occur in ${path}. Nothing was written.`,
    zh: `${path} 中找不到 old_text。未写入任何内容。`,
  };
  return new SkillzError("not_found", wording, { hint });
}

function ambiguousPassage(path: string, lines: readonly number[]): SkillzError {
  return new SkillzError(
    "invalid_input",
    {
      en: `old_text occurs more than once in ${path}, as on line ${lines.join(", ")}. Nothing was written.`,
      zh: `old_text 在 ${path} 中出现了不止一次，例如第 ${lines.join("、")} 行。未写入任何内容。`,
    },
    { hint: { en: "Add the text around it, until it occurs once.", zh: "请加上前后的文字，使它只出现一次。" } },
  );
}

function notText(path: string): SkillzError {
  return new SkillzError(
    "invalid_input",
    { en: `${path} is not UTF-8 text, so it has no passages.`, zh: `${path} 不是 UTF-8 文本，无法按段落修改。` },
    { hint: { en: "Save the whole file instead.", zh: "请改为保存整个文件。" } },
  );
}
