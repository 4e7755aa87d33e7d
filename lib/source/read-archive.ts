import { readFileSync, statSync } from "node:fs";
import { basename, posix } from "node:path";
import type { Diagnostic } from "../core/diagnostic.ts";
import { assertWithinLimits, filesOf, type SkillFile, textOf } from "../core/files.ts";
import { compareText } from "../core/paths.ts";
import { badArchive, type ZipEntry, zipEntries } from "../core/unzip.ts";
import { isEntryName } from "../skill/manifest.ts";
import { type LeftOut, type LeftOutReason, neverContent } from "../skill/shipping.ts";
import { type Skill, skillOf, unreadableSkill } from "../skill/skill.ts";

export const isArchiveName = (name: string): boolean => /\.(?:zip|skill)$/i.test(name);

/** Reads a .zip or .skill file. Never throws. */
export function readSkillArchive(path: string): Skill {
  const stem = basename(path).replace(/\.[^.]*$/, "");
  try {
    assertWithinLimits(0, statSync(path).size);
    return skillOfZip(readFileSync(path), stem);
  } catch (error) {
    return unreadableSkill(stem, error);
  }
}

/** An archive has been packed already, so all of it ships but what is never content. Throws where it cannot be read. */
export function skillOfZip(bytes: Uint8Array, stem: string): Skill {
  const entries = new Map<string, ZipEntry>();
  const unwanted = new Map<string, LeftOutReason>();
  let total = 0;
  for (const entry of zipEntries(bytes)) {
    const { path } = entry;
    const litter = unwantedPart(path);
    if (litter) unwanted.set(litter.path, litter.reason);
    else if (entries.has(path))
      throw badArchive({ en: `The archive holds ${path} twice.`, zh: `压缩包中有两个 ${path}。` });
    else {
      total += entry.file.size;
      assertWithinLimits(entries.set(path, entry).size, total);
    }
  }

  const top = topFolderOf([...entries.keys()]);
  // A Mac stores é as two characters, and finds it under either spelling. Authors type one.
  const spell = (path: string): string => (unwanted.has("__MACOSX/") ? path.normalize("NFC") : path);
  const own = [...entries.values()].filter(({ path }) => path.startsWith(top));
  const files = filesOf(own.map((entry) => [spell(entry.path.slice(top.length)), fileBehind(entry, entries)]));
  // A damaged file is found now, and not half way through an install.
  for (const file of files.values()) file.read();
  const leftOut = [...unwanted]
    .flatMap(([path, reason]) => (path.startsWith(top) ? [{ path: path.slice(top.length), reason }] : []))
    .sort((a, b) => compareText(a.path, b.path));
  const guessed = own.find(({ isNameGuessed }) => isNameGuessed);
  const problems = guessed ? [guessedName(guessed.path)] : [];
  const skill = skillOf(files, { folderName: top ? spell(posix.basename(top)) : stem, leftOut, problems });
  // With no folder of its own, the skill is unpacked under its name.
  return top ? skill : { ...skill, folderName: skill.name };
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

function unwantedPart(path: string): LeftOut | undefined {
  const parts = path.split("/");
  for (const [index, part] of parts.entries()) {
    const reason = neverContent(part);
    if (reason) return { path: parts.slice(0, index + 1).join("/") + (index < parts.length - 1 ? "/" : ""), reason };
  }
  return undefined;
}

/** The folder of the outermost entry file, with its slash. */
function topFolderOf(paths: readonly string[]): string {
  const folders = paths
    .filter((path) => isEntryName(posix.basename(path)))
    .map((path) => path.slice(0, -"SKILL.md".length))
    .sort((a, b) => a.length - b.length);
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

function fileBehind({ path, file, isLink }: ZipEntry, entries: ReadonlyMap<string, ZipEntry>): SkillFile {
  if (!isLink) return file;
  const route = textOf(file);
  const target = route.startsWith("/") ? undefined : entries.get(posix.join(posix.dirname(path), route));
  if (target && !target.isLink) return target.file;
  throw badArchive({
    en: `${path} is a link that leads to no file in the archive.`,
    zh: `${path} 是一个链接，但没有指向压缩包内的文件。`,
  });
}
