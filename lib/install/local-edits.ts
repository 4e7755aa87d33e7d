// Carries the user's edits of a remote skill from the version that they were made on to another.
import { SkillzError } from "../core/errors.ts";
import type { Files } from "../core/files.ts";
import { readFolder } from "../core/folder.ts";
import type { Message } from "../core/locale.ts";
import { compareText, foldersAbove, parentsOf } from "../core/paths.ts";
import { hostVerdicts } from "../hosts/load.ts";
import type { HostId } from "../hosts/table.ts";
import { sameExecutable } from "../place/changes.ts";
import { digestOfFiles, type Pin } from "../place/pin.ts";
import type { Receipt } from "../place/receipt.ts";
import { type MergeConflict, mergeThreeWays } from "../place/three-way.ts";
import { ENTRY_FILE } from "../skill/manifest.ts";
import { withheldReason } from "../skill/shipping.ts";
import { skillOf } from "../skill/skill.ts";
import type { InstallFolder, LocalEdits } from "./install.ts";

export class MergeConflictError extends SkillzError {
  /** The copy whose edits could not be merged. */
  readonly folder: string;
  /** The other copy, where the conflict is between two copies and not with the new version. */
  readonly rival: string | undefined;
  readonly conflicts: readonly MergeConflict[];

  constructor(wording: Message, folder: string, conflicts: readonly MergeConflict[], rival?: string) {
    super("merge_conflict", wording, { hint: CONFLICT_HINT });
    this.folder = folder;
    this.rival = rival;
    this.conflicts = conflicts;
  }
}

const CONFLICT_HINT: Message = {
  en: "Take back that edit and run this again: your other edits stay, and you can redo it afterwards. Or pass --force, which saves a copy and drops all the edits.",
  zh: "请先撤销该处改动再重试：其他改动会保留，之后可以重新修改。也可使用 --force，它会先保存副本，再放弃全部本地改动。",
};

function conflictError(
  name: string,
  folder: string,
  conflicts: readonly MergeConflict[],
  rival?: string,
): MergeConflictError {
  const paths = conflicts.map(({ path }) => path);
  const wording = {
    en: `${name} is left as it is: your edits to ${paths.join(", ")} conflict with ${rival ? "those in its other copy" : "the new version"}.`,
    zh: `${name} 保持不变：你对 ${paths.join("、")} 的改动与${rival ? "另一份副本中的改动" : "新版本"}冲突。`,
  };
  return new MergeConflictError(wording, folder, conflicts, rival);
}

export interface EditedVersions {
  readonly name: string;
  readonly files: Files;
  readonly pin: Pin;
  readonly hosts: readonly HostId[];
  /** The versions that the edited copies are based on, by digest. */
  readonly bases: ReadonlyMap<string, Files>;
  /** Whether edits of this very version may stay. A restore has to give the pinned bytes, and so refuses them. */
  readonly acceptsEdits: boolean;
}

/** Undefined where there is nothing to carry over. Throws a MergeConflictError. */
export function mergeLocalEdits(folders: readonly InstallFolder[], versions: EditedVersions): LocalEdits | undefined {
  const { name, files, pin, bases } = versions;
  const copies = folders.flatMap(({ path, real, receipt, state }) => {
    const base = state.kind === "edited" && receipt?.pin ? bases.get(receipt.pin.digest) : undefined;
    if (!base || !receipt) return [];
    const copy = readEditedCopy(real, receipt, base);
    return { path, real, receipt, base, ...copy, digest: digestOfFiles(copy.files) };
  });
  if (copies.every(({ digest, carried }) => digest === pin.digest && carried.length === 0)) return undefined;
  const edited = new Map(copies.map(({ real, carried }) => [real, carried]));
  const present = folders.filter(({ state }) => state.kind === "ours" || state.kind === "edited");
  if (present.every(({ receipt }) => receipt?.pin?.digest === pin.digest)) {
    // What lies beside the skill's own files, such as a .env, is no departure from the pinned bytes.
    const isExact = copies.every(({ digest }) => digest === pin.digest);
    if (!versions.acceptsEdits && !isExact) return undefined;
    if (isExact || folders.every(({ state }) => state.kind !== "nothing")) return { folders: edited, files: undefined };
  }

  // A merge gives every copy the same edits. Where the user has since gone on in one, the others have nothing to add.
  const isOutdated = ({ digest }: (typeof copies)[number]): boolean =>
    copies.some((other) => other.receipt.merged === digest && other.digest !== digest) ||
    folders.some(({ state, receipt }) => state.kind === "ours" && receipt?.merged === digest);
  let merged = files;
  let previous: string | undefined;
  for (const copy of copies.filter((each) => !isOutdated(each))) {
    const rebased = mergeThreeWays(copy.base, copy.files, files);
    if (rebased.conflicts.length > 0) throw conflictError(name, copy.path, rebased.conflicts);
    const joined = previous === undefined ? rebased : mergeThreeWays(files, rebased.files, merged);
    if (joined.conflicts.length > 0) throw conflictError(name, copy.path, joined.conflicts, previous);
    [merged, previous] = [joined.files, copy.path];
  }
  for (const { path, carried, base } of copies) {
    const taken = new Set([...merged.keys(), ...base.keys()]);
    const takenFolders = foldersAbove(taken);
    const blocked = carried.filter(
      (own) => takenFolders.has(own) || [own, ...parentsOf(own)].some((part) => taken.has(part)),
    );
    if (blocked.length > 0)
      throw conflictError(
        name,
        path,
        blocked.map((own) => ({ path: own, kind: "kind", lines: [] })),
      );
  }
  // A copy without edits stands for a version that its hosts load, as far as the new one is loaded.
  const before = present.length > copies.length ? [files] : copies.map((copy) => copy.files);
  if (previous !== undefined) assertStillLoaded(versions, before, merged, previous);
  return { folders: edited, files: merged };
}

/** Lines can merge cleanly and still break the frontmatter, as when both sides add one key in different places. */
function assertStillLoaded(
  { name, files, hosts }: EditedVersions,
  before: readonly Files[],
  merged: Files,
  folder: string,
): void {
  const verdictsOf = (version: Files) => hostVerdicts(hosts, skillOf(version, { folderName: name }));
  for (const [host, verdict] of verdictsOf(merged)) {
    const isLoaded = (version: Files): boolean => verdictsOf(version).get(host)?.loads ?? false;
    if (verdict.loads || !isLoaded(files) || !before.some(isLoaded)) continue;
    const wording = {
      en: `${name} is left as it is: with your edits merged in, ${host} would no longer load it: ${verdict.reason.en}.`,
      zh: `${name} 保持不变：合并你的改动后，${host} 将不再加载它：${verdict.reason.zh}。`,
    };
    throw new MergeConflictError(wording, folder, [{ path: ENTRY_FILE, kind: "unloadable", lines: [] }]);
  }
}

/** Links, secrets and installed packages that the user added are not merged: they stay in their own copy, as they are. */
function readEditedCopy(folder: string, receipt: Receipt, base: Files): { files: Files; carried: string[] } {
  const written = new Set(receipt.files.flatMap(({ path }) => [path, ...parentsOf(path)]));
  const carried: string[] = [];
  const { files, unusable } = readFolder(folder, {
    skip(path, entry) {
      if (entry.target === undefined && (written.has(path) || !withheldReason(path, entry))) return false;
      if (!/(?:^|\/)(?:__pycache__|\.DS_Store|Thumbs\.db)$/.test(path)) carried.push(path);
      return true;
    },
  });
  // On Windows, a script's missing execute bit is no edit.
  const withModes = [...files].map(([path, file]) => {
    const { executable } = base.get(path) ?? file;
    return [path, sameExecutable(executable, file.executable) ? { ...file, executable } : file] as const;
  });
  return { files: new Map(withModes), carried: [...carried, ...unusable.map(({ path }) => path)].sort(compareText) };
}
