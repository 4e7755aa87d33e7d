import { expect, test } from "bun:test";
import { createHash } from "node:crypto";
import fc from "fast-check";
import { deflateSync, unzipSync, zipSync } from "fflate";
import { CHUNK_BYTES, fileOf, filesOf, hashFile, MAX_WHOLE_BYTES, modeOf, sha256 } from "./files.ts";
import { inflateChunks } from "./inflate-chunks.ts";
import { parentsOf } from "./paths.ts";
import { zipEntries, zipInMemory } from "./unzip.ts";
import { writeZip, zipChunks } from "./zip.ts";

const path = fc
  .tuple(fc.constantFrom("", "a/", "a/b/", "参考/b c/"), fc.stringMatching(/^[a-zé料]{1,6}$/))
  .map((parts) => `${parts.join("")}.bin`);

test("a zip of ordinary files has the bytes that fflate's zipSync gives", () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(path, fc.uint8Array(), fc.boolean())), (entries) => {
      const files = filesOf(entries.map(([name, bytes, executable]) => [name, fileOf(bytes, executable)]));
      const tree = {};
      for (const [name, file] of files) {
        for (const folder of parentsOf(`top/${name}`).reverse()) {
          tree[`${folder}/`] ??= [new Uint8Array(), { level: 0, attrs: (0o40755 << 16) | 0x10 }];
        }
        tree[`top/${name}`] = [file.read(), { attrs: (0o100000 | modeOf(file)) << 16 }];
      }
      expect(sha256(writeZip("top", files))).toBe(sha256(zipSync(tree, { os: 3, mtime: new Date(2000, 0, 1, 12) })));
    }),
    { seed: 1, numRuns: 50 },
  );
});

const SIZE = MAX_WHOLE_BYTES + 12_345;
const NOISE = createHash("shake128", { outputLength: CHUNK_BYTES }).digest();

/** A file that cannot be read whole. */
function streamed(bytes, pieceBytes) {
  function* readChunks() {
    for (let at = 0; at < bytes.length; at += pieceBytes) yield bytes.subarray(at, at + pieceBytes);
  }
  return { size: bytes.length, executable: false, readChunks };
}

test.each([
  ["text", Buffer.alloc(SIZE, "flour, water, salt\n")],
  ["noise", Buffer.alloc(SIZE, NOISE)],
])("a large file of %s is zipped and unzipped in chunks", (_, bytes) => {
  const zip = writeZip("top", filesOf([["big", streamed(bytes, 700_000)]]));
  expect(sha256(unzipSync(zip)["top/big"])).toBe(sha256(bytes));
  expect(sha256(zip)).toBe(sha256(writeZip("top", filesOf([["big", fileOf(bytes)]]))));

  const [{ file }] = zipEntries(zipInMemory(zip));
  expect(hashFile({ ...file, read: undefined })).toBe(sha256(bytes));
  zip[Math.floor(zip.length / 2)] ^= 0xff;
  const [damaged] = zipEntries(zipInMemory(zip));
  expect(() => hashFile(damaged.file)).toThrow("top/big is damaged");
});

test("a large file that changes between the two reads is refused", () => {
  const bytes = Buffer.alloc(SIZE, NOISE);
  const chunks = zipChunks("top", filesOf([["big", streamed(bytes, CHUNK_BYTES)]]));
  expect(() => {
    for (const _ of chunks) bytes[SIZE - 1] += 1;
  }).toThrow("changed while");
});

test("inflating in chunks gives the whole, and stops at what follows the stream", () => {
  const bytes = Buffer.concat([NOISE.subarray(0, 100_000), Buffer.alloc(100_000, "flour")]);
  function* endless() {
    yield deflateSync(bytes);
    while (true) yield NOISE;
  }
  expect(sha256(Buffer.concat([...inflateChunks(endless())]))).toBe(sha256(bytes));
});
