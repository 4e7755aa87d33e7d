import { basename, posix, resolve } from "node:path";
import { realPath, statIfExists } from "../../core/disk.ts";
import { SkillzError, toSkillzError } from "../../core/errors.ts";
import { assertPath, type Files, filesOf, type SkillFile } from "../../core/files.ts";
import { diskFile, readFolder } from "../../core/folder.ts";
import { isWithin, relativePosix } from "../../core/paths.ts";
import { neverContent } from "../../skill/shipping.ts";
import type { Target } from "../../source/targets.ts";
import type { DataNode } from "../spec/data-node.ts";

export type InputFile = readonly [path: string, file: SkillFile];
export type SkillLocation = Pick<Target, "path" | "workspace">;

/** A path as people type one: `./a`, `a\b`, `a/`. */
const tidyPath = (typed: string): string => posix.normalize(typed.trim().replaceAll("\\", "/")).replace(/(.)\/$/, "$1");

/** A path inside the working folder. */
export function readPath(node: DataNode): string | undefined {
  const typed = node.text();
  if (typed === undefined) return undefined;
  return orRefuse(node, () => {
    assertPath(tidyPath(typed));
    return tidyPath(typed);
  });
}

/** The file or folder that `node` names, from the skill, to be put at `to(its path)`. */
export function readInput(node: DataNode, skill: SkillLocation, to: (from: string) => string): InputFile[] {
  const typed = node.text();
  return (typed && orRefuse(node, () => readInputFiles(tidyPath(typed), to(tidyPath(typed)), skill))) || [];
}

/** Inputs go to the model, so a test file must not be able to name just any file of the machine. */
function readInputFiles(from: string, to: string, skill: SkillLocation): InputFile[] {
  const stats = from.includes("\0") ? undefined : statIfExists(resolve(skill.path, from));
  if (!stats?.isFile() && !stats?.isDirectory()) {
    const hint = { en: "Paths start at the skill's folder.", zh: "路径从技能的文件夹算起。" };
    throw new SkillzError("not_found", { en: `There is no file "${from}".`, zh: `找不到文件“${from}”。` }, { hint });
  }
  const boundary = realPath(skill.workspace ?? skill.path);
  const real = realPath(resolve(skill.path, from));
  const isOffLimits = (path: string): boolean =>
    !isWithin(boundary, path) || relativePosix(boundary, path).split("/").some(neverContent);
  if (isOffLimits(real)) {
    throw new SkillzError(
      "invalid_path",
      {
        en: `"${from}" lies outside the skill and its workspace, or may hold secrets.`,
        zh: `“${from}”位于技能及其工作区之外，或可能含有机密。`,
      },
      {
        hint: {
          en: "Put a copy that the model may see in evals/files/.",
          zh: "请把可供模型查看的副本放到 evals/files/ 中。",
        },
      },
    );
  }
  if (stats.isFile()) return [[to, diskFile(real, stats)]];
  const { files } = readFolder(real, {
    boundaryOf: () => boundary,
    skip: (path, { target }) => !!neverContent(basename(path)) || (target !== undefined && isOffLimits(target)),
  });
  return [...files].map(([path, file]) => [posix.join(to, path), file]);
}

/** Gathers the inputs that the items of `list` give. */
export function readInputs(list: DataNode, read: (item: DataNode) => readonly InputFile[]): Files {
  const placed = new Map<string, SkillFile>();
  for (const item of list.items()) {
    for (const [path, file] of read(item)) {
      if (placed.has(path))
        item.refuse({ en: `Two inputs would be put at "${path}".`, zh: `有两个输入文件都会放到“${path}”。` });
      placed.set(path, file);
    }
  }
  return orRefuse(list, () => filesOf(placed)) ?? new Map();
}

function orRefuse<T>(node: DataNode, read: () => T): T | undefined {
  try {
    return read();
  } catch (error) {
    const { wording, hint } = toSkillzError(error);
    return node.refuse(wording, hint);
  }
}
