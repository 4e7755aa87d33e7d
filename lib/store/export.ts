import { readdirSync, renameSync } from "node:fs";
import { join } from "node:path";
import { isFolder, realPathOf, withDraftFolder } from "../core/disk.ts";
import { SkillzError } from "../core/errors.ts";
import { filesOf } from "../core/files.ts";
import { describeFiles, readReceipt, writeReceipt } from "../core/receipt.ts";
import { changesIn } from "../install/changes.ts";
import { isUsers, occupantOf, refusal } from "../install/occupant.ts";
import { swapAll } from "../install/swap.ts";
import { completeSkill } from "../shelf/entry.ts";
import { openOrThrow, type Shelf, type SkillContent } from "../shelf/shelf.ts";
import { type StagedSkill, stage } from "../skill/stage.ts";

/** A stored skill, ready to pack or install, with frontmatter where it had none. Throws where it cannot ship. */
export function stageStored(shelf: Shelf, id: string): StagedSkill {
  const { staged, problems } = stage(completeSkill(id, openOrThrow(shelf, id)));
  if (staged) return staged;
  const [first] = problems;
  const wording = { en: `"${id}" cannot ship. ${first?.message.en}`, zh: `“${id}”无法发布。${first?.message.zh}` };
  throw new SkillzError("not_shippable", wording, { hint: first?.hint });
}

/**
 * Makes `path` the skill's folder, and says whether anything was written. It may be new, empty, or an earlier
 * export that nobody has touched since.
 */
export function exportSkill(id: string, content: SkillContent, path: string): boolean {
  // Paths that came in with an imported registry were never validated.
  const files = filesOf(completeSkill(id, content).files);
  const folder = realPathOf(path);
  const wanted = describeFiles(files);
  if (isFolder(folder) && changesIn(folder, wanted).length === 0) return false;
  const receipt = readReceipt(folder);
  const occupant = occupantOf(folder, receipt);
  if (isUsers(occupant)) {
    const { code, wording } = refusal(path, occupant);
    const hint =
      occupant.kind === "edited"
        ? {
            en: "Keep those edits with skillz store save, and export elsewhere.",
            zh: "可用 skillz store save 保存这些改动，再导出到别处。",
          }
        : {
            en: "Name a new or empty folder: it becomes the skill's own.",
            zh: "请指定新的或空的文件夹，它将成为该技能的文件夹。",
          };
    throw new SkillzError(code, wording, { hint });
  }
  if (isFolder(folder) && readdirSync(folder).length === 0) {
    // An empty folder is filled and not replaced, since a shell may stand in it, or a disk be mounted on it.
    withDraftFolder(join(folder, "draft"), files, (draft) => {
      writeReceipt(folder, { files: wanted });
      for (const name of readdirSync(draft)) renameSync(join(draft, name), join(folder, name));
    });
  } else swapAll([{ folder, receipt, forced: false }], files);
  return true;
}
