import { isUtf8 } from "node:buffer";
import { closeSync, openSync } from "node:fs";
import zlib from "node:zlib";
import { SkillzError } from "./errors.ts";
import { assertPathForm, CHUNK_BYTES, MAX_WHOLE_BYTES, type SkillFile } from "./files.ts";
import { readRange } from "./folder.ts";
import { LIMITS } from "./limits.ts";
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

/** An archive's bytes, which are read in parts so that a large one is never in memory at once. */
export interface ZipSource {
  readonly size: number;
  /** Shorter than `length` only at the archive's end. */
  read(start: number, length: number): Buffer;
}

export function zipInMemory(bytes: Uint8Array): ZipSource {
  const zip = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  return { size: zip.length, read: (start, length) => zip.subarray(start, start + length) };
}

export function zipOnDisk(path: string, size: number): ZipSource {
  function read(start: number, length: number): Buffer {
    if (start >= size) return Buffer.alloc(0);
    const descriptor = openSync(path, "r");
    try {
      return readRange(descriptor, start, Math.min(length, size - start));
    } finally {
      closeSync(descriptor);
    }
  }
  return size > MAX_WHOLE_BYTES ? { size, read } : zipInMemory(read(0, size));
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
export function* zipEntries(zip: ZipSource): Generator<ZipEntry> {
  try {
    const { offset, count } = findDirectory(zip);
    let at = offset;
    for (let index = 0; index < count; index++) {
      const fixed = zip.read(at, 46);
      if (fixed.readUInt32LE(0) !== SIGNATURE.central) throw damaged();
      const length = 46 + fixed.readUInt16LE(28) + fixed.readUInt16LE(30) + fixed.readUInt16LE(32);
      const entry = readEntry(zip, zip.read(at, length));
      if (entry) yield entry;
      at += length;
    }
  } catch (error) {
    throw error instanceof RangeError ? damaged() : error;
  }
}

function findDirectory(zip: ZipSource): { offset: number; count: number } {
  // Only a comment of up to 64 KiB may follow the last record, but some tools pad the file.
  const tail = zip.read(Math.max(0, zip.size - CHUNK_BYTES), CHUNK_BYTES);
  const end = tail.lastIndexOf(SIGNATURE.end, undefined, "latin1");
  if (end < 0) {
    throw zip.read(0, 2).toString("latin1") === "PK"
      ? damaged()
      : badArchive({ en: "The file is not a zip archive.", zh: "该文件不是 zip 压缩包。" });
  }
  if (end < 20 || tail.readUInt32LE(end - 20) !== SIGNATURE.locator64) {
    return { offset: tail.readUInt32LE(end + 16), count: tail.readUInt16LE(end + 10) };
  }
  const end64 = zip.read(Number(tail.readBigUInt64LE(end - 12)), 56);
  return { offset: Number(end64.readBigUInt64LE(48)), count: Number(end64.readBigUInt64LE(32)) };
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

/** `record` is the entry's part of the central directory. */
function readEntry(zip: ZipSource, record: Buffer): ZipEntry | undefined {
  const nameEnd = 46 + record.readUInt16LE(28);
  const extra = record.subarray(nameEnd, nameEnd + record.readUInt16LE(30));
  const name = extraField(extra, EXTRA.unicodePath)?.subarray(5) ?? record.subarray(46, nameEnd);
  const path = decodeName(name)
    .replaceAll("\\", "/")
    .replace(/^(?:\.\/)+/, "");
  const mode = record.readUInt16LE(40);
  if (path === "" || path.endsWith("/") || (mode & FILE_TYPE) === FOLDER) return undefined;
  // Finder keeps a folder's icon in a file whose name ends in CR.
  if (path.endsWith("Icon\r")) return undefined;
  assertPathForm(path);

  const method = record.readUInt16LE(10);
  if (record.readUInt16LE(8) & 1) throw badArchive({ en: `${path} is encrypted.`, zh: `${path} 已加密。` });
  if (method !== STORED && method !== DEFLATED) {
    throw badArchive({
      en: `${path} is compressed by method ${method}; only Deflate is read.`,
      zh: `${path} 使用了第 ${method} 号压缩方法，这里只支持 Deflate。`,
    });
  }
  // A value too large for its field stands in the Zip64 extra field, in this order.
  let wideFields = 0;
  const [size = 0, packedSize = 0, header = 0] = [24, 20, 42].map((field) => {
    const value = record.readUInt32LE(field);
    return value === IN_ZIP64
      ? Number(extraField(extra, EXTRA.zip64)?.readBigUInt64LE(8 * wideFields++) ?? value)
      : value;
  });
  const local = zip.read(header, 30);
  if (local.readUInt32LE(0) !== SIGNATURE.local) throw damaged();
  const start = header + 30 + local.readUInt16LE(26) + local.readUInt16LE(28);
  const content = { path, start, size, packedSize, isStored: method === STORED, crc: record.readUInt32LE(16) };
  const file: SkillFile = {
    size,
    executable: (mode & 0o100) !== 0,
    read: () => readWhole(zip, content),
    readChunks: () => readChunks(zip, content),
  };
  const isOwnerOnly = mode !== 0 && (mode & 0o077) === 0;
  return { path, file, isLink: (mode & FILE_TYPE) === LINK, isOwnerOnly, isNameGuessed: !isUtf8(name) };
}

/** Where an entry's content lies, and what the directory promises of it. */
interface PackedContent {
  readonly path: string;
  readonly start: number;
  readonly size: number;
  readonly packedSize: number;
  readonly isStored: boolean;
  readonly crc: number;
}

const damagedEntry = (path: string): SkillzError =>
  badArchive({ en: `${path} is damaged in the archive.`, zh: `压缩包中的 ${path} 已损坏。` });

function readWhole(zip: ZipSource, { path, start, size, packedSize, isStored, crc }: PackedContent): Uint8Array {
  // Compression never doubles a file, so an entry that claims more is not read that far.
  const packed = zip.read(start, Math.min(packedSize, 2 * size + 1024));
  const content = isStored || size === 0 ? packed.subarray(0, size) : inflate(packed, size);
  if (content?.length === size && zlib.crc32(content) === crc) return content;
  throw damagedEntry(path);
}

/** The most that a file and its compressed form may take together, for the file to be inflated in one piece. */
const MAX_INFLATED_BYTES = LIMITS.skillBytes / 2;

/** An install reads each file several times in a row, and would otherwise hold a large one once for each. */
let lastInflated: { readonly content: PackedContent; readonly bytes: Uint8Array } | undefined;

/**
 * Node's zlib is many times quicker than fflate, but synchronous only for a whole file. So it gets all that fits.
 * The bound is low because an install was seen to peak at three times the size of a file inflated that way.
 */
function readChunks(zip: ZipSource, content: PackedContent): Iterable<Uint8Array> {
  const { size, packedSize, isStored } = content;
  if (size <= MAX_WHOLE_BYTES) return [readWhole(zip, content)];
  if (isStored || size + packedSize > MAX_INFLATED_BYTES) return readStreamed(zip, content);
  if (lastInflated?.content !== content) {
    lastInflated = undefined;
    lastInflated = { content, bytes: readWhole(zip, content) };
  }
  return [lastInflated.bytes];
}

function* readStreamed(zip: ZipSource, content: PackedContent): Generator<Uint8Array> {
  const { path, start, size, packedSize, isStored } = content;
  function* packed(): Generator<Uint8Array> {
    const length = Math.min(packedSize, zip.size - start);
    for (let at = 0; at < length; at += CHUNK_BYTES) yield zip.read(start + at, Math.min(CHUNK_BYTES, length - at));
  }
  // Loaded only here: fflate builds its tables as it loads, which would slow the start of every command.
  const { inflateChunks }: typeof import("./inflate-chunks.ts") = require("./inflate-chunks.ts");
  let length = 0;
  let crc = 0;
  for (const chunk of isStored ? packed() : inflateChunks(packed())) {
    length += chunk.length;
    if (length > size) break;
    crc = zlib.crc32(chunk, crc);
    yield chunk;
  }
  if (length !== size || crc !== content.crc) throw damagedEntry(path);
}

/** Stops at the size that the directory states, so that an entry which lies about it costs no more. */
function inflate(packed: Buffer, size: number): Buffer | undefined {
  try {
    // With room for all of it in one buffer, zlib does not join pieces into a second copy.
    return zlib.inflateRawSync(packed, {
      maxOutputLength: size,
      chunkSize: Math.max(size + 1, zlib.constants.Z_MIN_CHUNK),
    });
  } catch {
    return undefined;
  }
}
