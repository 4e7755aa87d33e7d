// A skill's built folder and zip, with their receipt.
import { rmdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isFolder, lstatIfExists, resolveRealPath } from "../core/disk.ts";
import { type Files, fileOf, filesOf } from "../core/files.ts";
import { readFileState, sameExecutable } from "./changes.ts";
import type { FileContent } from "./content.ts";
import type { Lock } from "./lock.ts";
import { planMerge } from "./merge.ts";
import { applyMoves, draftFile, keepCopy, type Move, type Writer, withWriter } from "./moves.ts";
import {
  isSameReceipt,
  type Receipt,
  readCurrentReceipt,
  readReceipt,
  settleReceipt,
  wasInterrupted,
} from "./receipt.ts";
import { editedError, foreignError } from "./refusals.ts";
import { tryTo } from "./system.ts";

export interface Output {
  readonly name: string;
  /** For `<name>/`. Without them, that folder stays as it is. */
  readonly files?: Files | undefined;
  /** For `<name>.zip`. */
  readonly archive?: Uint8Array | FileContent | undefined;
  /** Whether the script in `files` was minified, for the receipt. */
  readonly minified?: boolean | undefined;
}

export interface Written {
  readonly folder: string;
  readonly archive: string | undefined;
  /** The paths in the folder that were written or removed. */
  readonly changed: readonly string[];
  /** Where what stood in the way was saved. */
  readonly saved: readonly string[];
  readonly state: OutputState;
}

/** What one write left on the disk, as plain data. */
export interface OutputState {
  readonly folder: string;
  /** False where the write covered only the zip. */
  readonly hasFiles: boolean;
  readonly zipPath: string | undefined;
  readonly receipt: Receipt | undefined;
}

/** Whether writing the same output again would change nothing. It takes no lock, and never throws. */
export function isOutputIntact({ folder, hasFiles, zipPath, receipt }: OutputState): boolean {
  try {
    const real = resolveRealPath(folder);
    if (!receipt || wasInterrupted(real) || !isSameReceipt(readReceipt(real), receipt)) return false;
    if (zipPath !== undefined && readFileState(dirname(zipPath), basename(zipPath))?.sha256 !== receipt.archive)
      return false;
    return (hasFiles ? receipt.files : []).every(({ path, sha256, executable }) => {
      const state = readFileState(real, path);
      return state?.sha256 === sha256 && sameExecutable(state.executable, executable);
    });
  } catch {
    // The write that follows meets the same fault, and reports it.
    return false;
  }
}

/**
 * Brings `<out>/<name>/` and `<out>/<name>.zip` up to date, and leaves all else there alone. A file that skillz did
 * not write, or that was edited since, is refused or, given `keepIn`, saved there first.
 */
export function writeOutput(output: Output, out: string, keepIn?: string): Written {
  const { name, archive } = output;
  const place = join(resolveRealPath(out), name);
  const folder = lstatIfExists(place) ? resolveRealPath(place) : place;
  const roots = archive ? [folder, `${place}.zip`] : [folder];
  const zipPath = join(out, `${name}.zip`);
  return withWriter(roots, keepIn, (writer) => {
    const { changed, receipt } = updateOutput(writer, output, zipPath);
    const state = {
      folder: join(out, name),
      hasFiles: output.files !== undefined,
      zipPath: archive && zipPath,
      receipt,
    };
    return {
      folder: state.folder,
      archive: state.zipPath,
      changed,
      saved: writer.saved.map(({ copy }) => copy),
      state,
    };
  });
}

/** The writer holds the folder's lock and, where there is an archive, then the zip's. */
export function updateOutput(
  writer: Writer,
  output: Omit<Output, "name">,
  zipPath?: string,
): Pick<Written, "changed"> & Pick<OutputState, "receipt"> {
  const { files, archive, minified } = output;
  const [lock, zipLock] = writer.locks as [Lock, Lock?];
  const last = settleReceipt(lock.root, zipPath);
  const folder = files && planMerge(writer, lock, { files, ours: last?.files ?? [] });
  const zip = archive && zipLock && planFile(writer, zipLock, archive, last?.archive);
  const next: Receipt = {
    files: folder?.written ?? last?.files ?? [],
    archive: zip?.sha256 ?? last?.archive,
    minified: files ? minified : last?.minified,
  };
  const moves = [...(folder?.moves ?? []), ...(zip?.moves ?? [])];
  const receipt = next.files.length > 0 || next.archive !== undefined ? next : undefined;
  if (moves.length > 0 || !isSameReceipt(receipt, last))
    applyMoves(writer, moves, [{ folder: lock.root, receipt, zipPath }]);
  return { changed: folder?.changed ?? [], receipt };
}

/** Plans to write the one file that the lock guards. `ours` is the digest of what skillz last wrote there. */
function planFile(
  writer: Writer,
  lock: Lock,
  content: Uint8Array | FileContent,
  ours: string | undefined,
): { moves: Move[]; sha256: string } {
  const { root } = lock;
  const draft = draftFile(lock, "", content instanceof Uint8Array ? fileOf(content) : content);
  const sha256 = draft.files[0]?.sha256 as string;
  const state = readFileState(dirname(root), basename(root));
  if (state?.sha256 === sha256) return { moves: [], sha256 };
  if (!lstatIfExists(root) || (state && state.sha256 === ours)) {
    return { moves: [{ lock, path: "", draft, ours: state ? [state] : [] }], sha256 };
  }
  if (writer.keepIn === undefined) throw (state && ours ? editedError : foreignError)(root);
  return { moves: [{ lock, path: "", draft, ours: [], copy: keepCopy(writer, root, root, writer.keepIn) }], sha256 };
}

/** Takes back what skillz wrote into the folder `path` and nobody has edited since. The zip stays. */
export function removeOutput(path: string): void {
  if (!isFolder(path)) return;
  const folder = resolveRealPath(path);
  if (!readCurrentReceipt(folder)) return;
  writeOutput({ name: basename(path), files: filesOf([]) }, dirname(path));
  if (lstatIfExists(path)?.isDirectory()) tryTo(() => rmdirSync(folder));
}

/** Writes one file that the caller has named, with no receipt. Different content there is first saved below `keepIn`. */
export function writeNamedFile(path: string, content: Uint8Array | FileContent, keepIn: string): void {
  if (isFolder(path)) throw foreignError(path);
  withWriter([resolveRealPath(path)], keepIn, (writer) => {
    applyMoves(writer, planFile(writer, writer.locks[0] as Lock, content, undefined).moves);
  });
}
