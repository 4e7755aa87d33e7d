import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { isFolder, resolveRealPath } from "../core/disk.ts";
import { SkillzError } from "../core/errors.ts";
import { filesOf } from "../core/files.ts";
import { compareFolder } from "../place/changes.ts";
import { withWriter } from "../place/moves.ts";
import { updateOutput } from "../place/output.ts";
import { describeFiles, readReceipt, settleReceipt, wasInterrupted } from "../place/receipt.ts";
import { stateError } from "../place/refusals.ts";
import { type FolderState, isUsers, readFolderState } from "../place/state.ts";
import { completeSkill } from "../shelf/entry.ts";
import { skillAt } from "../shelf/history.ts";
import { assertKeptPaths } from "../shelf/paths.ts";
import { openOrThrow, type Shelf, type ShelfContent } from "../shelf/shelf.ts";
import { entryNameIn, parseManifest } from "../skill/manifest.ts";
import { toValidName } from "../skill/name.ts";
import type { Skill } from "../skill/skill.ts";
import { type StagedSkill, stage } from "../skill/stage.ts";

function toExportedSkill(id: string, content: ShelfContent): Skill {
  assertKeptPaths(id, content.files);
  return completeSkill(id, content);
}

/** A stored skill, ready to pack or install, with frontmatter where it had none. Throws where it cannot ship. */
export function stageStored(shelf: Shelf, id: string): StagedSkill {
  const { staged, problems } = stage(toExportedSkill(id, openOrThrow(shelf, id)));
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
export function exportSkill(id: string, content: ShelfContent, destination: string): Exported {
  const skill = toExportedSkill(id, content);
  const name = stage(skill).staged?.name ?? toValidName(id) ?? "skill";
  const path = holdsManySkills(destination, name) ? join(destination, name) : destination;
  return { path, name, changed: writeSkill(skill, path) };
}

export interface ExportReport extends Exported {
  readonly id: string;
  readonly revision: number;
  readonly files: readonly string[];
}

/** Exports the skill as it is now, or as the change `at` left it. */
export function exportStored(
  shelf: Shelf,
  { id, at, destination }: { id: string; at: number | undefined; destination: string },
): ExportReport {
  const skill = skillAt(shelf, id, at);
  return { ...exportSkill(id, skill, destination), id, revision: skill.revision, files: [...skill.files.keys()] };
}

/** A folder that holds other things and is no skill, or one called what every host calls its folder of skills. */
function holdsManySkills(folder: string, name: string): boolean {
  if (basename(folder) === name) return false;
  const names = isFolder(folder) ? readdirSync(folder) : [];
  const real = resolveRealPath(folder);
  // In this order, because an export that is running turns its pending receipt into the real one.
  if (entryNameIn(names) || wasInterrupted(real) || readReceipt(real)) return false;
  return basename(folder) === "skills" || (names.length > 0 && compareFolder(folder, []).length > 0);
}

function assertReplaceable(skill: Skill, path: string, state: FolderState): void {
  if (isUsers(state)) {
    const { code, wording } = stateError(path, state);
    throw new SkillzError(code, wording, { hint: state.kind === "edited" ? KEEP_EDITS : NEW_FOLDER });
  }
  const entry = state.kind === "ours" ? entryNameIn(readdirSync(path)) : undefined;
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

/** File by file, so that the folder itself stays: a shell may stand in it, or a disk be mounted on it. */
function writeSkill(skill: Skill, path: string): boolean {
  const files = filesOf(skill.files);
  const folder = resolveRealPath(path);
  return withWriter([folder], undefined, (writer) => {
    const receipt = settleReceipt(folder);
    if (isFolder(folder) && compareFolder(folder, describeFiles(files)).length === 0) return false;
    assertReplaceable(skill, path, readFolderState(folder, receipt));
    updateOutput(writer, { files });
    return true;
  });
}
