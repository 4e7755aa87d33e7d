import { isUtf8 } from "node:buffer";
import zlib from "node:zlib";
import { SkillzError } from "./errors.ts";
import { assertPathForm, type SkillFile } from "./files.ts";
import type { Message } from "./locale.ts";

export interface ZipEntry {
  readonly path: string;
  /** Inflates on each read, and throws where the bytes are not those that the archive promises. */
  readonly file: SkillFile;
  /** The file's content is the path that it leads to. */
  readonly isLink: boolean;
  /** Its mode lets nobody but the owner in. */
  readonly isOwnerOnly: boolean;
  /** The name is in a code page, and the archive does not say which. */
  readonly isNameGuessed: boolean;
}

const SIGNATURE = { local: 0x04034b50, central: 0x02014b50, end: "PK\x05\x06", locator64: 0x07064b50 } as const;
const EXTRA = { zip64: 0x0001, unicodePath: 0x7075 } as const;
const [STORED, DEFLATED] = [0, 8];
const [FILE_TYPE, FOLDER, LINK] = [0o170000, 0o040000, 0o120000];
const IN_ZIP64 = 0xffffffff;
const CP437 =
  "ÇüéâäàåçêëèïîìÄÅÉæÆôöòûùÿÖÜ¢£¥₧ƒáíóúñÑªº¿⌐¬½¼¡«»░▒▓│┤╡╢╖╕╣║╗╝╜╛┐└┴┬├─┼╞╟╚╔╩╦╠═╬╧╨╤╥╙╘╒╓╫╪┘┌█▄▌▐▀αßΓπΣσµτΦΘΩδ∞φε∩≡±≥≤⌠⌡÷≈°∙·√ⁿ²■\u00a0";

export function badArchive(wording: Message, hint?: Message): SkillzError {
  const again = {
    en: "Make the archive again, for example with skillz build.",
    zh: "请重新生成压缩包，例如使用 skillz build。",
  };
  return new SkillzError("bad_archive", wording, { hint: hint ?? again });
}

const damaged = (): SkillzError =>
  badArchive({ en: "The archive is damaged or cut short.", zh: "压缩包已损坏或不完整。" });

/**
 * The files of a zip, from its central directory, which alone has their modes. Nothing is inflated yet, so sizes can
 * be held against a limit first. Throws for an entry whose path leaves the archive.
 */
export function* zipEntries(bytes: Uint8Array): Generator<ZipEntry> {
  const zip = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  try {
    let [at, count] = findDirectory(zip);
    while (count-- > 0) {
      if (zip.readUInt32LE(at) !== SIGNATURE.central) throw damaged();
      const entry = readEntry(zip, at);
      if (entry) yield entry;
      at += 46 + zip.readUInt16LE(at + 28) + zip.readUInt16LE(at + 30) + zip.readUInt16LE(at + 32);
    }
  } catch (error) {
    throw error instanceof RangeError ? damaged() : error;
  }
}

function findDirectory(zip: Buffer): [offset: number, entries: number] {
  const end = zip.lastIndexOf(SIGNATURE.end, undefined, "latin1");
  if (end < 0) {
    throw zip.toString("latin1", 0, 2) === "PK"
      ? damaged()
      : badArchive({ en: "The file is not a zip archive.", zh: "该文件不是 zip 压缩包。" });
  }
  if (end < 20 || zip.readUInt32LE(end - 20) !== SIGNATURE.locator64) {
    return [zip.readUInt32LE(end + 16), zip.readUInt16LE(end + 10)];
  }
  const end64 = Number(zip.readBigUInt64LE(end - 12));
  return [Number(zip.readBigUInt64LE(end64 + 48)), Number(zip.readBigUInt64LE(end64 + 32))];
}

function extraField(extra: Buffer, id: number): Buffer | undefined {
  for (let at = 0; at + 4 <= extra.length; at += 4 + extra.readUInt16LE(at + 2)) {
    if (extra.readUInt16LE(at) === id) return extra.subarray(at + 4, at + 4 + extra.readUInt16LE(at + 2));
  }
  return undefined;
}

/** Finder writes UTF-8 without the flag that says so. What is not UTF-8 is in the format's own code page. */
function decodeName(name: Buffer): string {
  return isUtf8(name)
    ? name.toString()
    : Array.from(name, (byte) => CP437[byte - 128] ?? String.fromCharCode(byte)).join("");
}

function readEntry(zip: Buffer, at: number): ZipEntry | undefined {
  const nameEnd = at + 46 + zip.readUInt16LE(at + 28);
  const extra = zip.subarray(nameEnd, nameEnd + zip.readUInt16LE(at + 30));
  const name = extraField(extra, EXTRA.unicodePath)?.subarray(5) ?? zip.subarray(at + 46, nameEnd);
  const path = decodeName(name)
    .replaceAll("\\", "/")
    .replace(/^(?:\.\/)+/, "");
  const mode = zip.readUInt16LE(at + 40);
  if (path === "" || path.endsWith("/") || (mode & FILE_TYPE) === FOLDER) return undefined;
  // Finder keeps a folder's icon in a file whose name ends in CR.
  if (path.endsWith("Icon\r")) return undefined;
  assertPathForm(path);

  const method = zip.readUInt16LE(at + 10);
  if (zip.readUInt16LE(at + 8) & 1) throw badArchive({ en: `${path} is encrypted.`, zh: `${path} 已加密。` });
  if (method !== STORED && method !== DEFLATED) {
    throw badArchive({
      en: `${path} is compressed by method ${method}; only Deflate is read.`,
      zh: `${path} 使用了第 ${method} 号压缩方法，这里只支持 Deflate。`,
    });
  }
  let wide = 0;
  const [size = 0, packedSize = 0, header = 0] = [24, 20, 42].map((field) => {
    const value = zip.readUInt32LE(at + field);
    return value === IN_ZIP64 ? Number(extraField(extra, EXTRA.zip64)?.readBigUInt64LE(8 * wide++) ?? value) : value;
  });
  if (zip.readUInt32LE(header) !== SIGNATURE.local) throw damaged();
  const start = header + 30 + zip.readUInt16LE(header + 26) + zip.readUInt16LE(header + 28);
  const packed = zip.subarray(start, start + packedSize);
  const read = (): Uint8Array => {
    const content = method === STORED || size === 0 ? packed.subarray(0, size) : inflate(packed, size);
    if (content?.length === size && zlib.crc32(content) === zip.readUInt32LE(at + 16)) return content;
    throw badArchive({ en: `${path} is damaged in the archive.`, zh: `压缩包中的 ${path} 已损坏。` });
  };
  const file = { size, executable: (mode & 0o100) !== 0, read };
  return {
    path,
    file,
    isLink: (mode & FILE_TYPE) === LINK,
    isOwnerOnly: mode !== 0 && (mode & 0o077) === 0,
    isNameGuessed: !isUtf8(name),
  };
}

/** Stops at the size that the directory states, so that an entry which lies about it costs no more. */
function inflate(packed: Buffer, size: number): Buffer | undefined {
  try {
    return zlib.inflateRawSync(packed, { maxOutputLength: size });
  } catch {
    return undefined;
  }
}
