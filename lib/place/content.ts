// Hashing and writing a file's content a piece at a time, so that a large file costs little memory.
import { createHash } from "node:crypto";
import { fstatSync, fsyncSync, readSync, writeFileSync } from "node:fs";
import { chunksOf, modeOf, type SkillFile } from "../core/files.ts";
import { withDescriptor } from "./system.ts";

let piece: Buffer | undefined;

export function hashDiskFile(path: string | Buffer): string {
  const hash = createHash("sha256");
  piece ??= Buffer.allocUnsafe(2 ** 18);
  const buffer = piece;
  withDescriptor(path, "r", (descriptor) => {
    for (let size = readSync(descriptor, buffer); size > 0; size = readSync(descriptor, buffer)) {
      hash.update(buffer.subarray(0, size));
    }
  });
  return hash.digest("hex");
}

/** A file, or a function that makes its bytes in pieces, as for a zip. */
export type FileContent = SkillFile | (() => Iterable<Uint8Array>);

/** Gives the digest of the bytes that were written, and the mode that the file system gave them. */
export function writeNewFile(path: string, content: FileContent, flush = false): { sha256: string; mode: number } {
  const isStream = typeof content === "function";
  const write = (descriptor: number): { sha256: string; mode: number } => {
    const hash = createHash("sha256");
    for (const chunk of isStream ? content() : chunksOf(content)) {
      hash.update(chunk);
      writeFileSync(descriptor, chunk);
    }
    if (flush) fsyncSync(descriptor);
    return { sha256: hash.digest("hex"), mode: fstatSync(descriptor).mode };
  };
  return withDescriptor(path, "wx", write, isStream ? 0o644 : modeOf(content));
}
