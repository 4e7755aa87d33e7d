import { statSync } from "node:fs";
import { basename, posix } from "node:path";
import type { Diagnostic } from "../core/diagnostic.ts";
import {
  assertArchiveEntries,
  assertPathLength,
  assertWithinLimits,
  chunksOf,
  fileOf,
  filesOf,
  type SkillFile,
  textOf,
} from "../core/files.ts";
import { LIMITS } from "../core/limits.ts";
import { compareText, newParentsOf } from "../core/paths.ts";
import { badArchive, type ZipEntry, type ZipSource, zipEntries, zipInMemory, zipOnDisk } from "../core/unzip.ts";
import { isSecretPath } from "../skill/credential-files.ts";
import { fileNameProblems } from "../skill/file-names.ts";
import { isEntryName } from "../skill/manifest.ts";
import {
  isFolderKeeper,
  type LeftOut,
  type LeftOutReason,
  neededKeepers,
  neverContent,
  withheldReason,
} from "../skill/shipping.ts";
import { type Skill, skillOf, unreadableSkill } from "../skill/skill.ts";
import type { AuthorChoice } from "./author-choice.ts";
import { databasePathOf, isStoreContent } from "./store-file.ts";

export const isArchiveName = (name: string): boolean => /\.(?:zip|skill)$/i.test(name);

type Override = ((path: string) => AuthorChoice | undefined) | undefined;

/** The part of `openTarget` that reads a .zip or .skill file. Never throws. */
export function readSkillArchive(path: string, override?: Override): Skill {
  const stem = basename(path).replace(/\.[^.]*$/, "");
  try {
    const stats = statSync(path);
    // Opening a pipe would wait for a writer.
    if (!stats.isFile()) throw notAFile();
    if (stats.size > LIMITS.archiveBytes) assertWithinLimits(0, stats.size);
    return readZip(zipOnDisk(path, stats.size), stem, override);
  } catch (error) {
    return unreadableSkill(stem, error);
  }
}

/** Throws where the archive cannot be read. */
export function skillOfZip(bytes: Uint8Array, stem: string): Skill {
  return readZip(zipInMemory(bytes), stem, undefined);
}

/** An archive has been packed already, so all of it ships but what is never content. Only an exact name overrides. */
function readZip(zip: ZipSource, stem: string, override: Override): Skill {
  const entries = entriesByPath(zip);
  const paths = [...entries.keys()];
  const isContent = (path: string): boolean => !path.split("/").some(neverContent);
  const top = topFolderOf(paths.filter((path) => isEntryName(posix.basename(path)) && isContent(path)));
  // A Mac stores é as two characters, and finds it under either spelling. Authors type one.
  const isFromMac = paths.some((path) => path.startsWith("__MACOSX/"));
  const spell = (path: string): string => (isFromMac ? path.normalize("NFC") : path);
  const own = new Map<string, ZipEntry>();
  for (const [path, entry] of entries) if (path.startsWith(top)) own.set(spell(path.slice(top.length)), entry);

  const { shipped, leftOut } = selectFiles(own, entries, override);
  const files = filesOf(shipped);
  // A damaged file is found now, and not half way through an install.
  for (const file of files.values()) readToEnd(file);
  const guessed = [...files.keys()].map((path) => own.get(path)).find((entry) => entry?.isNameGuessed);
  const problems = [...(guessed ? [guessedName(guessed.path)] : []), ...fileNameProblems([...files.keys()])];
  const skill = skillOf(files, { folderName: top ? spell(posix.basename(top)) : stem, leftOut, problems });
  // With no folder of its own, the skill is unpacked under its name.
  return top ? { ...skill, archiveFolder: top } : { ...skill, folderName: skill.name };
}

function readToEnd(file: SkillFile): void {
  const chunks = chunksOf(file);
  while (!chunks.next().done);
}

function entriesByPath(zip: ZipSource): Map<string, ZipEntry> {
  const entries = new Map<string, ZipEntry>();
  for (const entry of zipEntries(zip)) {
    const { path } = entry;
    // The limit is on the path inside the skill. This looser one keeps the work small until the top folder is known.
    assertPathLength(path, 2 * LIMITS.pathBytes);
    if (entries.has(path) && !path.split("/").some(neverContent)) {
      throw badArchive({ en: `The archive holds ${path} twice.`, zh: `压缩包中有两个 ${path}。` });
    }
    entries.set(path, entry);
    assertArchiveEntries(entries.size);
  }
  return entries;
}

function selectFiles(
  own: ReadonlyMap<string, ZipEntry>,
  entries: ReadonlyMap<string, ZipEntry>,
  override: Override,
): { shipped: Map<string, SkillFile>; leftOut: LeftOut[] } {
  const withheldFolders = findWithheldFolders([...own.keys()]);
  const shipped = new Map<string, SkillFile>();
  const leftOut = new Map<string, LeftOutReason>();
  let bytes = 0;
  for (const [path, entry] of own) {
    const isNamed = override?.(path) === "include";
    const folder = isNamed ? undefined : withheldFolders.get(posix.dirname(path));
    // Whatever may be inflated counts, also if a look inside then leaves it out.
    if (isNamed || !(folder || neverContent(posix.basename(path)))) bytes += fileBehind(entry, entries).size;
    assertWithinLimits(shipped.size, bytes);
    const reason = isNamed ? undefined : (folder?.reason ?? fileReason(path, entry, entries));
    if (reason) leftOut.set(folder?.path ?? path, reason);
    else {
      assertPathLength(path);
      const file = fileBehind(entry, entries);
      shipped.set(path, isNamed ? { ...file, includedByName: true, ownerOnly: entry.isOwnerOnly } : file);
    }
  }
  for (const path of neededKeepers([...leftOut.keys()].filter(isFolderKeeper), shipped.keys())) {
    const entry = own.get(path) as ZipEntry;
    shipped.set(path, entry.isLink ? fileOf("") : entry.file);
    leftOut.delete(path);
  }
  const named = Array.from(leftOut, ([path, reason]) => ({ path, reason }));
  return { shipped, leftOut: named.sort((a, b) => compareText(a.path, b.path)) };
}

/** For each folder that is left out, or lies in one that is: the outermost such folder. */
function findWithheldFolders(paths: readonly string[]): Map<string, LeftOut> {
  // A folder is added before the folders in it, so one pass in this order can hand a verdict down.
  const namesIn = new Map<string, string[]>();
  for (const path of paths) {
    for (const added of [...newParentsOf(path, namesIn), path]) {
      namesIn.get(posix.dirname(added))?.push(posix.basename(added));
      if (added !== path) namesIn.set(added, []);
    }
    assertArchiveEntries(namesIn.size);
  }

  const withheld = new Map<string, LeftOut>();
  for (const [folder, names] of namesIn) {
    const outer = withheld.get(posix.dirname(folder));
    const reason = outer?.reason ?? withheldReason(folder, { isFolder: true, listNames: () => names });
    if (reason) withheld.set(folder, outer ?? { path: `${folder}/`, reason });
  }
  return withheld;
}

function fileReason(path: string, entry: ZipEntry, entries: ReadonlyMap<string, ZipEntry>): LeftOutReason | undefined {
  const openFile = (): SkillFile => fileBehind(entry, entries);
  const reason = withheldReason(path, { isFolder: false, openFile });
  if (reason) return reason;
  const target = entry.isLink ? linkTargetOf(entry) : undefined;
  if (target && (target.split("/").includes(".git") || isSecretPath(target, openFile))) return "private";
  const database = entries.get(databasePathOf(entry.path));
  return database && isStoreContent(database.file) ? "store" : undefined;
}

function notAFile(): Error {
  return badArchive(
    { en: "This is a pipe or a device, not an archive.", zh: "这是管道或设备，不是压缩包。" },
    { en: "Save the archive to a file, and name that.", zh: "请先把压缩包保存为文件，再指定该文件。" },
  );
}

function guessedName(path: string): Diagnostic {
  return {
    rule: "encoding",
    severity: "warn",
    file: ".",
    message: {
      en: `The archive's file names are not UTF-8, so they may come out garbled. One is read as ${path}.`,
      zh: `压缩包中的文件名不是 UTF-8（可能是 GBK），因此可能出现乱码。其中一个被读作 ${path}。`,
    },
    hint: {
      en: "Unpack it where it was made, and pack the folder with skillz build.",
      zh: "请在生成它的电脑上解压，再用 skillz build 重新打包。",
    },
  };
}

/** The folder of the outermost entry file, with its slash. */
function topFolderOf(entryFiles: readonly string[]): string {
  const folders = entryFiles.map((path) => path.slice(0, -"SKILL.md".length)).sort((a, b) => a.length - b.length);
  const [top = ""] = folders;
  const other = folders.find((folder) => !folder.startsWith(top));
  if (other === undefined) return top;
  throw badArchive(
    {
      en: `The archive holds more than one skill: ${top} and ${other}.`,
      zh: `压缩包中不止一个技能：${top} 和 ${other}。`,
    },
    {
      en: "Unpack it and name the folder, or zip each skill alone.",
      zh: "请先解压再指定文件夹，或把每个技能单独压缩。",
    },
  );
}

/** The path in the archive that a link leads to. */
function linkTargetOf({ path, file }: ZipEntry): string | undefined {
  const route = file.size > LIMITS.pathBytes ? "/" : textOf(file);
  return route.startsWith("/") ? undefined : posix.join(posix.dirname(path), route);
}

function fileBehind(entry: ZipEntry, entries: ReadonlyMap<string, ZipEntry>): SkillFile {
  const { path, file, isLink } = entry;
  if (!isLink) return file;
  const target = entries.get(linkTargetOf(entry) ?? "");
  if (target && !target.isLink) return target.file;
  throw badArchive({
    en: `${path} is a link that leads to no file in the archive.`,
    zh: `${path} 是一个链接，但没有指向压缩包内的文件。`,
  });
}
