import { isUtf8 } from "node:buffer";
import { SkillzError } from "../core/errors.ts";

/** A file's bytes as JSON can carry them. */
export interface EncodedContent {
  content: string;
  encoding?: "base64";
}

/** Text where the bytes are UTF-8, with any byte order mark kept; base64 otherwise. */
export function encodeContent(bytes: Uint8Array, asText: boolean = isUtf8(bytes)): EncodedContent {
  const buffer = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return asText ? { content: buffer.toString() } : { content: buffer.toString("base64"), encoding: "base64" };
}

/** Refuses what `Buffer.from` would quietly change. */
export function decodeContent(content: string, encoding: string | undefined): Uint8Array {
  if (encoding !== "base64") {
    if (!/\p{Cs}/u.test(content)) return Buffer.from(content);
    throw new SkillzError(
      "invalid_input",
      {
        en: "The content holds half of a surrogate pair, which is no text.",
        zh: "内容含有不成对的代理项，不是有效文本。",
      },
      {
        hint: { en: 'Send bytes that are not text with encoding "base64".', zh: "非文本的字节请用 base64 编码发送。" },
      },
    );
  }
  const bytes = Buffer.from(content, "base64");
  const canonical = content.replace(/\s/g, "").replace(/==?$/, "").replaceAll("+", "-").replaceAll("/", "_");
  if (bytes.toString("base64url") === canonical) return bytes;
  throw new SkillzError(
    "invalid_input",
    { en: "The content is not valid base64.", zh: "内容不是有效的 base64。" },
    { hint: { en: "For text, leave the encoding out.", zh: "如果内容是文本，请不要指定 encoding。" } },
  );
}
