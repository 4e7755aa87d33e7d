// Lays an editor's unsaved text over the disk. `diskFile` asks here first, so every reader of a file sees that text.
import { AsyncLocalStorage } from "node:async_hooks";

/** By absolute path. Only the content of a file that exists can be replaced. */
export type UnsavedFiles = ReadonlyMap<string, Uint8Array>;

const laidOver = new AsyncLocalStorage<UnsavedFiles>();

export function withUnsavedFiles<Result>(files: UnsavedFiles, work: () => Result): Result {
  return laidOver.run(files, work);
}

export const unsavedContent = (path: string): Uint8Array | undefined => laidOver.getStore()?.get(path);
