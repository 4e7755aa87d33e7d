import { mkdirSync, readdirSync, readFileSync, renameSync, rmdirSync, rmSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { isFile, isFolder, lstatIfExists, pathBeside, resolveRealPath, withDraftFolder } from "../core/disk.ts";
import { SkillzError } from "../core/errors.ts";
import { type Files, filesOf, type SkillFile, sha256 } from "../core/files.ts";
import { parentsOf } from "../core/paths.ts";
import { withLocks } from "./lock.ts";
import { describeFiles, type Receipt, readReceipt, receiptPath, writeReceipt } from "./receipt.ts";
import { saveCopy } from "./swap.ts";

export interface Output {
  readonly name: string;
  /** For `<name>/`. Without them, that folder stays as it is. */
  readonly files?: Files | undefined;
  /** For `<name>.zip`. */
  readonly archive?: Uint8Array | undefined;
}

export interface Written {
  readonly folder: string;
  readonly archive: string | undefined;
  /** The paths in the folder that were written or removed. */
  readonly changed: readonly string[];
  /** Where what stood in the way was saved. */
  readonly saved: readonly string[];
}

/**
 * Brings `<out>/<name>/` and `<out>/<name>.zip` up to date, and leaves all else there alone. A file that skillz did
 * not write, or that was edited since, is refused or, given `keepIn`, saved there first.
 */
export function writeOutput(output: Output, out: string, keepIn?: string): Written {
  const folder = resolveRealPath(join(out, output.name));
  return withLocks([folder], () => update(folder, output, out, keepIn));
}

/** Takes back what skillz wrote into `path` and nobody has edited since. */
export function removeOutput(path: string): void {
  const folder = resolveRealPath(path);
  if (!isFolder(folder) || !readReceipt(folder)) return;
  writeOutput({ name: basename(path), files: filesOf([]) }, dirname(path));
  if (lstatIfExists(path)?.isDirectory() && readdirSync(folder).length === 0) rmdirSync(folder);
  if (readReceipt(folder)?.archive === undefined) rmSync(receiptPath(folder));
}

/** The next receipt is written under this name before any file moves, and renamed after the last. */
const pendingOf = (folder: string): string => `${folder}.pending`;

export const wasInterrupted = (folder: string): boolean => isFile(receiptPath(pendingOf(folder)));

/** What an interrupted run had already moved into place is skillz's own too. */
function settledReceipt(folder: string, zipPath: string): Receipt | undefined {
  const [last, pending] = [readReceipt(folder), readReceipt(pendingOf(folder))];
  if (!pending) return last;
  const arrived = pending.files.filter(({ path, sha256 }) => stateOf(folder, path)?.sha256 === sha256);
  const files = [...new Map([...(last?.files ?? []), ...arrived].map((file) => [file.path, file])).values()];
  const hasZip = stateOf(dirname(zipPath), basename(zipPath))?.sha256 === pending.archive;
  const receipt = { files, archive: hasZip ? pending.archive : last?.archive };
  writeReceipt(folder, receipt);
  rmSync(receiptPath(pendingOf(folder)));
  return receipt;
}

function update(folder: string, { name, files, archive }: Output, out: string, keepIn: string | undefined): Written {
  const zipPath = join(out, `${name}.zip`);
  const receipt = settledReceipt(folder, zipPath);
  const ours = new Map(receipt?.files.map((file) => [file.path, file.sha256]));
  const wanted = files ? describeFiles(files) : (receipt?.files ?? []);
  const isOurs = (path: string): boolean => ours.has(path) && stateOf(folder, path)?.sha256 === ours.get(path);

  const updates = (files ? wanted : []).filter(({ path, sha256, executable }) => {
    const state = stateOf(folder, path);
    return state?.sha256 !== sha256 || (state.executable !== executable && process.platform !== "win32");
  });
  const stale = new Set([...ours.keys()].filter((path) => files && !files.has(path) && isOurs(path)));
  const inFolder = updates.flatMap((file) => obstacleTo(folder, file, (path) => stale.has(path) || isOurs(path)) ?? []);
  const zipDigest = archive && sha256(archive);
  const zipState =
    archive && lstatIfExists(zipPath) ? (stateOf(out, `${name}.zip`)?.sha256 ?? "not a file") : undefined;
  const zipIsUsers = zipState !== undefined && zipState !== receipt?.archive && zipState !== zipDigest;
  const obstacles = [...new Set(inFolder), ...(zipIsUsers ? [zipPath] : [])];
  if (obstacles[0] !== undefined && keepIn === undefined) throw inTheWay(obstacles[0]);

  const drafts = new Map(updates.map(({ path }) => [path, files?.get(path) as SkillFile]));
  const changed = [...drafts.keys(), ...stale];
  const next = { files: wanted, archive: zipDigest ?? receipt?.archive };
  // All is written out before anything is moved, so a full disk leaves the last good output.
  const saved = withDrafts(folder, drafts, zipPath, zipState === zipDigest ? undefined : archive, (draft, zipDraft) => {
    const copies = [...(inFolder.length > 0 ? [folder] : []), ...(zipIsUsers ? [zipPath] : [])].map((path) =>
      saveCopy(path, keepIn as string),
    );
    writeReceipt(pendingOf(folder), next);
    for (const obstacle of obstacles) rmSync(obstacle, { recursive: true, force: true });
    for (const path of stale) removeWithEmptyParents(folder, path);
    if (!lstatIfExists(folder) && updates.length > 0) renameSync(draft, folder);
    else for (const { path } of updates) moveFile(join(draft, path), join(folder, path));
    if (zipDraft) renameSync(zipDraft, zipPath);
    renameSync(receiptPath(pendingOf(folder)), receiptPath(folder));
    return copies;
  });
  return { folder: join(out, name), archive: archive && zipPath, changed, saved };
}

function withDrafts<T>(
  folder: string,
  files: Files,
  zipPath: string,
  archive: Uint8Array | undefined,
  commit: (draft: string, zipDraft: string | undefined) => T,
): T {
  return withDraftFolder(folder, files, (draft) => {
    if (!archive) return commit(draft, undefined);
    const zipDraft = pathBeside(zipPath);
    try {
      writeFileSync(zipDraft, archive, { flag: "wx" });
      return commit(draft, zipDraft);
    } finally {
      rmSync(zipDraft, { force: true });
    }
  });
}

/** Undefined unless a real file stands there, in real folders: what lies behind a link is not the output's. */
function stateOf(folder: string, path: string): { sha256: string; executable: boolean } | undefined {
  const stats = lstatIfExists(join(folder, path));
  if (!stats?.isFile() || parentsOf(path).some((parent) => !lstatIfExists(join(folder, parent))?.isDirectory()))
    return undefined;
  return { sha256: sha256(readFileSync(join(folder, path))), executable: (stats.mode & 0o100) !== 0 };
}

function obstacleTo(
  folder: string,
  file: { path: string; sha256: string },
  isOurs: (path: string) => boolean,
): string | undefined {
  for (const path of ["", ...parentsOf(file.path).reverse(), file.path]) {
    const stats = lstatIfExists(join(folder, path));
    if (!stats) return undefined;
    if (stats.isDirectory() && path !== file.path) continue;
    if (stateOf(folder, path)?.sha256 === file.sha256 && path === file.path) return undefined;
    return holdsOnly(folder, path, isOurs) ? undefined : join(folder, path);
  }
  return undefined;
}

function holdsOnly(folder: string, path: string, isOurs: (path: string) => boolean): boolean {
  if (!lstatIfExists(join(folder, path))?.isDirectory()) return isOurs(path);
  const names = readdirSync(join(folder, path));
  return names.length > 0 && names.every((name) => holdsOnly(folder, `${path}/${name}`, isOurs));
}

function moveFile(from: string, to: string): void {
  mkdirSync(dirname(to), { recursive: true });
  renameSync(from, to);
}

function removeWithEmptyParents(folder: string, path: string): void {
  rmSync(join(folder, path), { force: true });
  for (const parent of parentsOf(path).map((part) => join(folder, part))) {
    if (!lstatIfExists(parent) || readdirSync(parent).length > 0) return;
    rmdirSync(parent);
  }
}

function inTheWay(path: string): SkillzError {
  return new SkillzError(
    "destination_foreign",
    {
      en: `${path} was not written by skillz, or has been edited since.`,
      zh: `${path} 不是由 skillz 写入的，或写入后被改动过。`,
    },
    {
      hint: {
        en: "Move it away, or pass --force, which first saves a copy of it.",
        zh: "请先把它移走，或使用 --force（会先保存一份副本）。",
      },
    },
  );
}
