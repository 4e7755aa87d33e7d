import { dirname, join, relative, sep } from "node:path";
import { ancestorsOf, isFolder, resolveRealPath } from "../core/disk.ts";
import { SkillzError, UsageError } from "../core/errors.ts";
import { isWithin } from "../core/paths.ts";
import type { Target } from "../source/targets.ts";
import { SHARED_FOLDER, SKILLS_FOLDER } from "../source/workspace.ts";

const CONTENT_FOLDERS = ["src", "scripts", "references", "assets"];

/** The folder that gets `<name>/` and `<name>.zip` when no other is named. */
export function distOf({ kind, path }: Target): string {
  return join(kind === "folder" ? path : dirname(path), "dist");
}

function assertApart(sources: readonly Target[], folder: string): void {
  const source = sources.map((target) => overlapOf(target, folder)).find((found) => found !== undefined);
  if (source === undefined) return;
  throw new UsageError(
    "out_overlaps_source",
    {
      en: `The output, ${folder}, would overlap the sources in ${source}.`,
      zh: `输出位置 ${folder} 会与 ${source} 中的源文件重叠。`,
    },
    { hint: { en: "Give --out a folder that is apart from them.", zh: "请为 --out 指定一个与源文件分开的文件夹。" } },
  );
}

function overlapOf({ path, workspace }: Target, folder: string): string | undefined {
  const source = resolveRealPath(path);
  const stepsFrom = (top: string): string[] => (isWithin(top, folder) ? relative(top, folder).split(sep) : []);
  if (isWithin(folder, source) || `${folder}.zip` === source) return source;
  if (workspace !== undefined) {
    const [skills, shared] = [join(workspace, SKILLS_FOLDER), join(workspace, SHARED_FOLDER)];
    const inSkills = stepsFrom(skills);
    if (inSkills.length > 0 && !(inSkills.length > 2 && inSkills[1] === "dist")) return skills;
    if (isWithin(shared, folder) || isWithin(folder, shared)) return shared;
  }
  // A plain skill has nowhere else to build, so a folder of its own inside it will do.
  const [first, ...deeper] = stepsFrom(source);
  if (first === undefined || (first === "dist" && deeper.length > 0)) return undefined;
  return CONTENT_FOLDERS.includes(first) || deeper.length === 0 ? source : undefined;
}

/** Gives each skill of one command its folder, and refuses one that overlaps a source or that another has taken. */
export function destinationFinder(
  targets: readonly Target[],
  out: string | undefined,
): (target: Target, name: string) => string {
  const taken = new Map<string, string>();
  const sources = new Map(targets.map((target) => [resolveRealPath(target.path), target]));
  return (target, name) => {
    const parent = out ?? distOf(target);
    const folder = resolveRealPath(join(parent, name));
    const above = [...ancestorsOf(folder)].flatMap((path) => sources.get(path) ?? []);
    const inside =
      isFolder(folder) && out !== undefined ? [...sources].filter(([path]) => path.startsWith(folder + sep)) : [];
    assertApart([target, ...above, ...inside.map(([, other]) => other)], folder);
    const key = join(parent, name.toLowerCase());
    const other = taken.get(key);
    if (other !== undefined) {
      throw new SkillzError(
        "duplicate_skill",
        {
          en: `${target.path} and ${other} are both named "${name}".`,
          zh: `${target.path} 和 ${other} 都叫“${name}”。`,
        },
        {
          hint: {
            en: "Rename one, or build them into different folders.",
            zh: "请重命名其中一个，或把它们构建到不同的文件夹。",
          },
        },
      );
    }
    taken.set(key, target.path);
    return parent;
  };
}
