// Holds a published folder against what a build gives now. It has to answer alike in every clone, although Git may
// have changed line ends on checkout, and keeps no executable bit on Windows.
import { join } from "node:path";
import { lstatIfExists } from "../../core/disk.ts";
import { type Files, hashFile, MAX_WHOLE_BYTES, type SkillFile, sha256 } from "../../core/files.ts";
import { diskFile } from "../../core/folder.ts";
import { compareText } from "../../core/paths.ts";
import { compareFolder, type FileDifference, readFileState, sameExecutable } from "../../place/changes.ts";
import { readReceipt, type WrittenFile } from "../../place/receipt.ts";
import { BUNDLE_FILE } from "../../skill/shipping.ts";
import { type PublishedDigests, publishedRecordText, readPublishedRecord } from "../../source/published-record.ts";

export interface PublishedFolderPlan {
  readonly folder: string;
  /** The paths whose users would get something other than the build. */
  readonly stale: readonly string[];
  /** What somebody did there by hand, and publishing would undo. */
  readonly edits: readonly FileDifference[];
  /** Whether the folder holds files, and nothing says that skillz wrote it. */
  readonly isForeign: boolean;
  readonly writes: ReadonlyMap<string, SkillFile>;
  readonly removals: readonly string[];
  /** The files there that may be replaced without a copy. */
  readonly disposable: readonly WrittenFile[];
  /** The record's new text. Undefined where it is current, or where the folder is to go. */
  readonly newRecord: string | undefined;
}

interface PlanOptions {
  /** Leaves alone what lies there beside the published files, as a web server's settings do. */
  readonly isShared?: boolean;
}

/** Without `files`, it plans the folder's removal. Reads the disk, and writes nothing. */
export function planPublishedFolder(
  folder: string,
  files: Files | undefined,
  { isShared = false }: PlanOptions = {},
): PublishedFolderPlan {
  const record = readPublishedRecord(folder);
  const built: PublishedDigests = new Map([...(files ?? [])].map(([path, file]) => [path, portableDigest(path, file)]));
  // `build --out skills` leaves a receipt, which vouches for its files just as well.
  const known = record ?? new Map(readReceipt(folder)?.files.map((file) => [file.path, file.sha256]));
  const stats = lstatIfExists(folder);

  const stale: string[] = [];
  const edits: FileDifference[] = [];
  const writes = new Map<string, SkillFile>();
  const removals: string[] = [];
  const disposable: WrittenFile[] = [];
  const present: WrittenFile[] = [];
  for (const path of new Set([...built.keys(), ...known.keys()])) {
    const file = files?.get(path);
    const state = stats?.isDirectory() ? readFileState(folder, path) : undefined;
    const digest = state && portableDigest(path, diskFile(join(folder, path)));
    if (state) {
      present.push(state);
      const isOurs = digest === built.get(path) || digest === known.get(path) || state.sha256 === known.get(path);
      if (isOurs) disposable.push(state);
      else edits.push({ kind: "edited", path });
    }
    if (!file) {
      if (state) removals.push(path);
      continue;
    }
    // The bundle is run through node and is made with LF, so neither its mode nor a checkout's line ends matter.
    const isBundle = isBundlePath(path);
    const hasMode = isBundle || isShared || sameExecutable(state?.executable ?? false, file.executable);
    const isCurrent = digest === built.get(path) && hasMode;
    if (!isCurrent) stale.push(path);
    if (!isCurrent || (!isBundle && state?.sha256 !== hashFile(file))) writes.set(path, file);
  }

  const added = stats?.isDirectory() && !isShared ? listAdded(folder, present) : [];
  removals.push(...added);
  edits.push(...added.map((path): FileDifference => ({ kind: "added", path })));
  const recordText = files && publishedRecordText(built);
  return {
    folder,
    stale: [...stale, ...removals].sort(compareText),
    edits,
    isForeign: (stats !== undefined && !stats.isDirectory()) || (!record && known.size === 0 && edits.length > 0),
    writes,
    removals,
    disposable,
    newRecord: record && publishedRecordText(record) === recordText ? undefined : recordText,
  };
}

export const isOutdated = ({ stale, newRecord }: PublishedFolderPlan): boolean =>
  stale.length > 0 || newRecord !== undefined;

const listAdded = (folder: string, present: readonly WrittenFile[]): string[] =>
  compareFolder(folder, present).flatMap(({ kind, path }) => (kind === "added" ? path.replace(/\/$/, "") : []));

const isBundlePath = (path: string): boolean => `/${path}`.endsWith(`/${BUNDLE_FILE}`);

/** The SHA-256 of a file with LF for each CRLF. A file with a NUL byte is no text to Git, and counts as it is. */
function portableDigest(path: string, file: SkillFile): string {
  if (file.size > MAX_WHOLE_BYTES) return hashFile(file);
  const bytes = Buffer.from(file.read());
  if (bytes.includes(0)) return sha256(bytes);
  // In a bundle, the line ends of an imported text are escapes in a string.
  const carriageReturn = isBundlePath(path) ? /\\r(?=\r?\n|\\n)|\r(?=\n)/g : /\r(?=\n)/g;
  return sha256(Buffer.from(bytes.toString("latin1").replace(carriageReturn, ""), "latin1"));
}
