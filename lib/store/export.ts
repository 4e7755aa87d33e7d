import { readdirSync, readFileSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import { isFolder, resolveRealPath, withDraftFolder } from "../core/disk.ts";
import { SkillzError } from "../core/errors.ts";
import { filesOf } from "../core/files.ts";
import { changesIn } from "../place/changes.ts";
import { isUsers, type Occupant, occupantOf, refusal } from "../place/occupant.ts";
import { describeFiles, readReceipt, writeReceipt } from "../place/receipt.ts";
import { swapAll } from "../place/swap.ts";
import { completeSkill } from "../shelf/entry.ts";
import { assertKeptPaths } from "../shelf/paths.ts";
import { openOrThrow, type Shelf, type SkillContent } from "../shelf/shelf.ts";
import { entryNameIn, parseManifest } from "../skill/manifest.ts";
import { toValidName } from "../skill/name.ts";
import type { Skill } from "../skill/skill.ts";
import { type StagedSkill, stage } from "../skill/stage.ts";

function leaving(id: string, content: SkillContent): Skill {
  assertKeptPaths(id, content.files);
  return completeSkill(id, content);
}

/** A stored skill, ready to pack or install, with frontmatter where it had none. Throws where it cannot ship. */
export function stageStored(shelf: Shelf, id: string): StagedSkill {
  const { staged, problems } = stage(leaving(id, openOrThrow(shelf, id)));
  if (staged) return staged;
  const [first] = problems;
  const wording = { en: `"${id}" cannot ship. ${first?.message.en}`, zh: `“${id}”无法发布。${first?.message.zh}` };
  throw new SkillzError("not_shippable", wording, { hint: first?.hint });
}

export interface Exported {
  /** The skill's own folder. */
  readonly path: string;
  /** What hosts expect that folder to be called. */
  readonly name: string;
  readonly changed: boolean;
}

/**
 * Writes the skill to `destination`, or to a folder of its name in there if that is a place for many. The folder may
 * be new, empty, or an earlier export of this skill that nobody has touched since.
 */
export function exportSkill(id: string, content: SkillContent, destination: string): Exported {
  const skill = leaving(id, content);
  const name = stage(skill).staged?.name ?? toValidName(id) ?? "skill";
  const path = isForMany(destination, name) ? join(destination, name) : destination;
  return { path, name, changed: writeSkill(skill, path) };
}

/** A folder that holds other things and is no skill, or one called what every host calls its folder of skills. */
function isForMany(folder: string, name: string): boolean {
  if (basename(folder) === name) return false;
  const names = isFolder(folder) ? readdirSync(folder) : [];
  if (entryNameIn(names) || readReceipt(resolveRealPath(folder))) return false;
  return basename(folder) === "skills" || (names.length > 0 && changesIn(folder, []).length > 0);
}

function assertReplaceable(skill: Skill, path: string, occupant: Occupant): void {
  if (isUsers(occupant)) {
    const { code, wording } = refusal(path, occupant);
    throw new SkillzError(code, wording, { hint: occupant.kind === "edited" ? KEEP_EDITS : NEW_FOLDER });
  }
  const entry = occupant.kind === "ours" ? entryNameIn(readdirSync(path)) : undefined;
  const holder = entry && parseManifest(readFileSync(join(path, entry))).name;
  // The id counts too, since a change may have renamed the skill.
  if (!holder || [skill.name, skill.folderName].includes(holder) || basename(path) === skill.folderName) return;
  const wording = {
    en: `${path} is the folder of another skill, "${holder}".`,
    zh: `${path} 是另一个技能“${holder}”的文件夹。`,
  };
  throw new SkillzError("destination_foreign", wording, { hint: NEW_FOLDER });
}

const KEEP_EDITS = {
  en: "Keep those edits with skillz store save, and export elsewhere.",
  zh: "可用 skillz store save 保存这些改动，再导出到别处。",
};
const NEW_FOLDER = {
  en: "Name a new or empty folder for each skill, as in out/<name>.",
  zh: "请为每个技能指定一个新的或空的文件夹，例如 out/<name>。",
};

function writeSkill(skill: Skill, path: string): boolean {
  const files = filesOf(skill.files);
  const folder = resolveRealPath(path);
  const wanted = describeFiles(files);
  if (isFolder(folder) && changesIn(folder, wanted).length === 0) return false;
  const receipt = readReceipt(folder);
  assertReplaceable(skill, path, occupantOf(folder, receipt));
  if (isFolder(folder) && readdirSync(folder).length === 0) {
    // An empty folder is filled and not replaced, since a shell may stand in it, or a disk be mounted on it.
    withDraftFolder(join(folder, "draft"), files, (draft) => {
      writeReceipt(folder, { files: wanted });
      for (const name of readdirSync(draft)) renameSync(join(draft, name), join(folder, name));
    });
  } else swapAll([{ folder, receipt, forced: false }], files);
  return true;
}
