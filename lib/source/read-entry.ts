import { isUtf8 } from "node:buffer";
import { readdirSync, readFileSync, type Stats } from "node:fs";
import { basename, sep } from "node:path";
import { locator } from "../core/diagnostic.ts";
import { statIfExists } from "../core/disk.ts";
import { fileOf, type SkillFile, textOf } from "../core/files.ts";
import { diskFile } from "../core/folder.ts";
import { LIMITS } from "../core/limits.ts";
import { entryNameIn, type Manifest } from "../skill/manifest.ts";
import { type Skill, skillOf, unreadableSkill } from "../skill/skill.ts";

/** A folder's SKILL.md, as a walk has already seen it. */
export interface KnownEntry {
  readonly name: string;
  readonly stats: Stats;
}

/** A skill of its SKILL.md alone. Never throws. */
export function readSkillEntry(folder: string, known?: KnownEntry): Skill {
  const folderName = basename(folder);
  try {
    const name = known?.name ?? entryNameIn(readdirSync(folder));
    const place = `${folder}${sep}${name}`;
    const stats = name === undefined ? undefined : (known?.stats ?? statIfExists(place));
    if (name === undefined || !stats?.isFile()) return skillOf(new Map(), { folderName });
    const file = diskFile(place, stats);
    const files = new Map([[name, file]]);
    const bytes = stats.size > LIMITS.entryBytes ? undefined : readFileSync(place);
    const head = bytes && parseHead(bytes, name, folderName);
    return head ? { ...head, files } : skillOf(files, { folderName });
  } catch (error) {
    return unreadableSkill(folderName, error);
  }
}

/**
 * Parses up to the end of the frontmatter, and decodes the rest only when it is asked for: in a scan of thousands of skills,
 * decoding every body would be the largest cost. Undefined where the file is too unusual for that.
 */
function parseHead(bytes: Buffer, name: string, folderName: string): Skill | undefined {
  if (!isUtf8(bytes)) return undefined;
  const end = bytes.indexOf("\n", bytes.indexOf("\n---") + 1) + 1;
  const skill = skillOf(new Map<string, SkillFile>([[name, fileOf(bytes.subarray(0, end))]]), { folderName });
  const head = skill.manifest;
  if (!head?.frontmatter || head.body !== "") return undefined;
  let text: string | undefined;
  let locateInBody: Manifest["locate"] | undefined;
  const manifest: Manifest = {
    file: name,
    bytes,
    frontmatter: head.frontmatter,
    data: head.data,
    name: head.name,
    description: head.description,
    bodyStart: head.bodyStart,
    problems: head.problems,
    locate(offset) {
      if (offset <= head.text.length) return head.locate(offset);
      locateInBody ??= locator(manifest.text);
      return locateInBody(offset);
    },
    get text() {
      text ??= textOf(fileOf(bytes));
      return text;
    },
    get body() {
      return bytes.toString("utf8", end);
    },
  };
  return { ...skill, manifest };
}
