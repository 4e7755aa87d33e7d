import { isUtf8 } from "node:buffer";
import { type Dropped, drop } from "./verdict.ts";

/**
 * - `strict`: UTF-8 only. One bad byte drops the skill, and a byte order mark stays in the text.
 * - `lenient`: UTF-8, with bad bytes replaced and a byte order mark removed.
 * - `by-mark`: the same, and UTF-16 where a byte order mark announces it.
 * - `blind`: as `lenient`, even for UTF-16, of which it makes garbled text.
 */
export type Decoding = "strict" | "lenient" | "by-mark" | "blind";

export type Decoder = (decoding: Decoding) => string | Dropped;

export const BOM = "\uFEFF";

function utf16Label(bytes: Uint8Array): "utf-16le" | "utf-16be" | undefined {
  if (bytes[0] === 0xff && bytes[1] === 0xfe) return "utf-16le";
  return bytes[0] === 0xfe && bytes[1] === 0xff ? "utf-16be" : undefined;
}

/** Gives each kind of decoding its view of the file. `text` is the lenient one, for a caller that has it already. */
export function decoderOf(bytes: Uint8Array, text = new TextDecoder().decode(bytes)): Decoder {
  const utf16 = utf16Label(bytes);

  return (decoding) => {
    if (decoding === "blind") return text;
    if (utf16 && decoding === "by-mark") return new TextDecoder(utf16 as "utf-16").decode(bytes);
    if (utf16) return drop("encoding", { en: "the file is UTF-16, not UTF-8", zh: "文件编码是 UTF-16，而不是 UTF-8" });
    if (decoding !== "strict") return text;
    if (isUtf8(bytes)) return bytes[0] === 0xef && bytes[1] === 0xbb && bytes[2] === 0xbf ? BOM + text : text;
    return drop("encoding", { en: "the file has bytes that are not UTF-8", zh: "文件含有不属于 UTF-8 的字节" });
  };
}
