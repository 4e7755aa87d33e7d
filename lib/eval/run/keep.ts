import { existsSync, mkdirSync, mkdtempSync, renameSync } from "node:fs";
import { basename, join } from "node:path";
import { withDraftFolder } from "../../core/disk.ts";
import { SkillzError } from "../../core/errors.ts";
import type { Files, SkillFile } from "../../core/files.ts";
import { readFolder } from "../../core/folder.ts";
import { LIMITS } from "../../core/limits.ts";
import { pathProblem } from "../../core/paths.ts";
import { writeAtomic } from "../../place/file.ts";
import type { Room } from "../sandbox/room.ts";
import type { Home } from "./inputs.ts";

const BY_PRODUCT = /^(?:\.git|node_modules|\.venv|__pycache__)$/;

/** A new folder for one skill's runs. Earlier ones are never touched. */
export function newRecordFolder({ path, workspace }: Home, name: string): string {
  const root = join(workspace ?? path, ".skillz");
  const parent = join(root, "runs", name);
  mkdirSync(parent, { recursive: true });
  if (!existsSync(join(root, ".gitignore"))) writeAtomic(join(root, ".gitignore"), "*\n");
  const stamp = new Date().toISOString().replace(/[-:]|\..*/g, "");
  return mkdtempSync(join(parent, `${stamp}Z-`));
}

const isSame = (a: SkillFile, b: SkillFile | undefined): boolean =>
  a.size === b?.size && Buffer.compare(a.read(), b.read()) === 0;

/** A link may lead anywhere, so none is followed or kept. */
function filesIn({ folder }: Room): Files {
  try {
    return readFolder(folder, {
      skip: (path, { target }) => target !== undefined || !!pathProblem(path) || BY_PRODUCT.test(basename(path)),
    }).files;
  } catch (error) {
    if (!(error instanceof SkillzError && error.code === "limit_exceeded")) throw error;
    const [count, size] = [LIMITS.skillFiles.toLocaleString("en"), `${LIMITS.skillBytes / 2 ** 20} MiB`];
    throw new SkillzError(error.code, {
      en: `The working folder is over the limit of ${count} files or ${size}.`,
      zh: `工作文件夹超过了 ${count} 个文件或 ${size} 的上限。`,
    });
  }
}

/** Copies out the files that the agent made or changed. */
export function keepOutputs(room: Room, inputs: Files, folder: string): Files {
  const files = filesIn(room);
  const outputs = new Map([...files].filter(([path, file]) => !isSame(file, inputs.get(path))));
  const target = join(folder, "outputs");
  if (outputs.size > 0) withDraftFolder(target, outputs, (draft) => renameSync(draft, target));
  return outputs;
}
