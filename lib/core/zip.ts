// Writes a zip as a stream of chunks. fflate compresses; the headers are written here, because its streaming writer
// lays them out otherwise than its zipSync, whose bytes ordinary skills have always had.
import { Deflate, deflateSync, ZipPassThrough } from "fflate";
import { SkillzError } from "./errors.ts";
import {
  assertArchiveEntries,
  CHUNK_BYTES,
  chunksOf,
  type Files,
  MAX_WHOLE_BYTES,
  modeOf,
  type SkillFile,
} from "./files.ts";
import { newParentsOf } from "./paths.ts";

const SIGNATURE = { local: 0x04034b50, descriptor: 0x08074b50, central: 0x02014b50, end: 0x06054b50 } as const;
const METHOD = { stored: 0, deflated: 8 } as const;
const FLAG = { sizesFollow: 0x8, utf8Name: 0x800 } as const;
const VERSION = 20;
const MADE_ON_UNIX = 3 << 8;
/** Noon on 1 January 2000, in the format of MS-DOS. */
const TIMESTAMP = (20 << 25) | (1 << 21) | (1 << 16) | (12 << 11);
const REGULAR_FILE = 0o100000;
const FOLDER_ATTRIBUTES = 0o40755 * 2 ** 16 + 0x10;
const SAMPLE_BYTES = 16 * 1024;

interface EntryHeader {
  readonly method: number;
  readonly crc: number;
  readonly size: number;
  /** Undefined where it is known only after the content, and follows that. */
  readonly packedSize: number | undefined;
}

/**
 * The same files give the same bytes, whatever the clock, time zone or runtime. Everything sits under `top/`. With no
 * `top`, the paths start at the zip's root, and folders get no entries.
 */
export function* zipChunks(top: string | undefined, files: Files): Generator<Uint8Array> {
  const entries = new Map<string, SkillFile | undefined>();
  for (const [path, file] of files) {
    const place = top === undefined ? path : `${top}/${path}`;
    if (top !== undefined) for (const folder of newParentsOf(place, entries)) entries.set(folder, undefined);
    entries.set(place, file);
    assertArchiveEntries(entries.size);
  }

  const directory: Buffer[] = [];
  let offset = 0;
  for (const [path, file] of entries) {
    const name = Buffer.from(file ? path : `${path}/`);
    const { header, content } = file ? pack(path, file) : EMPTY;
    const streamed = header.packedSize === undefined;
    const flags = (streamed ? FLAG.sizesFollow : 0) | (name.every((byte) => byte < 0x80) ? 0 : FLAG.utf8Name);
    const start = [u16(VERSION), u16(flags), u16(header.method), u32(TIMESTAMP)];
    const sizes = (packed: number): Buffer => Buffer.concat([u32(header.crc), u32(packed), u32(header.size)]);
    const nameLength = [u16(name.length), u16(0)];

    const knownSizes = header.packedSize === undefined ? Buffer.alloc(12) : sizes(header.packedSize);
    const local = Buffer.concat([u32(SIGNATURE.local), ...start, knownSizes, ...nameLength, name]);
    yield local;
    let packedSize = 0;
    for (const chunk of content) {
      packedSize += chunk.length;
      yield chunk;
    }
    const descriptor = Buffer.concat(streamed ? [u32(SIGNATURE.descriptor), sizes(packedSize)] : []);
    if (streamed) yield descriptor;

    const attributes = file ? (REGULAR_FILE | modeOf(file)) * 2 ** 16 : FOLDER_ATTRIBUTES;
    const unusedFields = Buffer.alloc(6);
    directory.push(u32(SIGNATURE.central), u16(MADE_ON_UNIX | VERSION), ...start, sizes(packedSize), ...nameLength);
    directory.push(unusedFields, u32(attributes), u32(offset), name);
    offset += local.length + packedSize + descriptor.length;
  }

  const listing = Buffer.concat(directory);
  const count = u16(entries.size);
  yield Buffer.concat([listing, u32(SIGNATURE.end), u32(0), count, count, u32(listing.length), u32(offset), u16(0)]);
}

/** The whole zip in memory. Prefer `zipChunks` where a skill may be large. */
export function writeZip(top: string | undefined, files: Files): Uint8Array {
  return Buffer.concat([...zipChunks(top, files)]);
}

interface Packed {
  readonly header: EntryHeader;
  readonly content: Iterable<Uint8Array>;
}

const EMPTY: Packed = { header: { method: METHOD.stored, crc: 0, size: 0, packedSize: 0 }, content: [] };

/**
 * A large file is read twice: first for its checksum and to compress a sample of each chunk. What hardly shrinks, such
 * as video or model weights, is then stored as it is, which is many times quicker.
 */
function pack(path: string, file: SkillFile): Packed {
  const checksum = new Checksum();
  if (file.size <= MAX_WHOLE_BYTES) {
    const bytes = file.read();
    const packed = deflateSync(bytes);
    checksum.add(bytes);
    const header = { method: METHOD.deflated, crc: checksum.finish(), size: bytes.length, packedSize: packed.length };
    return { header, content: [packed] };
  }
  let sampled = 0;
  let shrunk = 0;
  for (const chunk of evenChunks(file)) {
    checksum.add(chunk);
    const sample = chunk.subarray(0, SAMPLE_BYTES);
    sampled += sample.length;
    shrunk += deflateSync(sample).length;
  }
  const first = { crc: checksum.finish(), size: checksum.size };
  const chunks = unchangedChunks(path, file, first.crc);
  return shrunk > 0.97 * sampled
    ? { header: { ...first, method: METHOD.stored, packedSize: first.size }, content: chunks }
    : { header: { ...first, method: METHOD.deflated, packedSize: undefined }, content: deflateChunks(chunks) };
}

/** Where a chunk ends affects the compressed bytes, so all but the last get the same size, whatever the source. */
function* evenChunks(file: SkillFile): Generator<Uint8Array> {
  let rest: Uint8Array = new Uint8Array();
  for (const chunk of chunksOf(file)) {
    rest = rest.length > 0 ? Buffer.concat([rest, chunk]) : chunk;
    if (rest.length < CHUNK_BYTES) continue;
    yield rest.subarray(0, CHUNK_BYTES);
    rest = rest.subarray(CHUNK_BYTES);
  }
  if (rest.length > 0) yield rest;
}

function* unchangedChunks(path: string, file: SkillFile, crc: number): Generator<Uint8Array> {
  const checksum = new Checksum();
  for (const chunk of evenChunks(file)) {
    checksum.add(chunk);
    yield chunk;
  }
  if (checksum.finish() === crc) return;
  throw new SkillzError(
    "io_error",
    { en: `${path} changed while it was being packed.`, zh: `${path} 在打包过程中被改动了。` },
    { hint: { en: "Run the command again.", zh: "请重新运行该命令。" } },
  );
}

function* deflateChunks(chunks: Iterable<Uint8Array>): Generator<Uint8Array> {
  const ready: Uint8Array[] = [];
  // The quickest level: at the usual one, a file at the limit can take a minute.
  const deflate = new Deflate({ level: 1 }, (packed) => ready.push(packed));
  for (const chunk of chunks) {
    deflate.push(chunk);
    yield* ready.splice(0);
  }
  deflate.push(new Uint8Array(), true);
  yield* ready;
}

/** fflate's CRC-32, which it offers only through this stream. Node has its own from 20.15 on. */
class Checksum {
  private readonly stream = Object.assign(new ZipPassThrough(""), { ondata: () => {} });

  get size(): number {
    return this.stream.size;
  }

  add(chunk: Uint8Array): void {
    this.stream.push(chunk);
  }

  finish(): number {
    this.stream.push(new Uint8Array(), true);
    return this.stream.crc >>> 0;
  }
}

function u16(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(2);
  bytes.writeUInt16LE(value);
  return bytes;
}

function u32(value: number): Buffer {
  const bytes = Buffer.allocUnsafe(4);
  bytes.writeUInt32LE(value);
  return bytes;
}
