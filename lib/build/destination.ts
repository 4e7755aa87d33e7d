// Chooses where each skill of one command is written, and refuses a place that overlaps the sources.
import { dirname, join, relative, sep } from "node:path";
import { ancestorsOf, resolveRealPath } from "../core/disk.ts";
import { SkillzError, UsageError } from "../core/errors.ts";
import type { Message } from "../core/locale.ts";
import { isWithin } from "../core/paths.ts";
import { type Environment, replacedFolder } from "../core/platform.ts";
import { cachedBuildFolder, distFolder } from "../source/output-folders.ts";
import type { Target } from "../source/targets.ts";
import { SHARED_FOLDER, SKILLS_FOLDER } from "../source/workspace.ts";
import { hostScanTest } from "./host-scans.ts";

/** Of build, pack and dev. */
export interface OutputOptions {
  readonly cwd: string;
  readonly env: Environment;
  /** Absolute. Without it, each skill has its own dist/. */
  readonly out: string | undefined;
  /** Whether a user's file in `out` may be replaced, once a copy is saved. */
  readonly force: boolean;
}

export interface OutputPlace {
  /** Gets `<name>.zip`. */
  readonly zipParent: string;
  /** Gets the unpacked `<name>/`. */
  readonly folderParent: string;
  /** Where an earlier build may have left a `<name>/` that must not stay. */
  readonly obsoleteParent: string | undefined;
  /** Where a user's file that is in the way is saved. Without it, such a file is refused. */
  readonly keepIn: string | undefined;
}

export interface OutputPlanner {
  /** Checks nothing, and reserves nothing. */
  locate(target: Target): OutputPlace;
  /** Throws where the place overlaps a source, or another skill of this name has taken it. */
  reserve(target: Target, name: string): OutputPlace;
}

export function outputPlanner(targets: readonly Target[], { cwd, env, out, force }: OutputOptions): OutputPlanner {
  const isScanned = hostScanTest(cwd, env);
  const findOverlap = overlapFinder(targets, out !== undefined);
  const taken = new Map<string, string>();

  function locate(target: Target): OutputPlace {
    // A skill's own dist/ may hold another tool's output, which is saved and replaced without --force.
    const keepIn = force || out === undefined ? replacedFolder(env) : undefined;
    const zipParent = out ?? distFolder(target);
    const together = { zipParent, folderParent: zipParent, obsoleteParent: undefined, keepIn };
    if (out !== undefined || isWorkspaceSkill(target)) return together;
    const cached = cachedBuildFolder(target, env);
    return isScanned(target)
      ? { ...together, folderParent: cached, obsoleteParent: zipParent }
      : { ...together, obsoleteParent: cached };
  }

  return {
    locate,
    reserve(target, name) {
      const place = locate(target);
      const folder = resolveRealPath(join(place.zipParent, name));
      const source = findOverlap(target, folder);
      if (source !== undefined) throw overlapError(folder, source);
      const key = join(place.zipParent, name.toLowerCase());
      const other = taken.get(key);
      if (other !== undefined) throw duplicateError(target.path, other, name, BUILD_APART);
      taken.set(key, target.path);
      return place;
    },
  };
}

function isWorkspaceSkill({ kind, realPath, workspace }: Target): boolean {
  return kind === "folder" && workspace !== undefined && dirname(realPath) === join(workspace, SKILLS_FOLDER);
}

/** Gives the sources that an output folder would overlap. The targets are indexed once, so no call goes through them all. */
function overlapFinder(
  targets: readonly Target[],
  isNamedOutput: boolean,
): (target: Target, folder: string) => string | undefined {
  const targetAt = new Map(targets.map((target) => [target.realPath, target]));
  const targetBelow = new Map<string, Target>();
  for (const target of isNamedOutput ? targets : []) {
    for (const above of ancestorsOf(dirname(target.realPath))) {
      if (targetBelow.has(above)) break;
      targetBelow.set(above, target);
    }
  }
  return (target, folder) =>
    [target, ...[...ancestorsOf(folder)].map((above) => targetAt.get(above)), targetBelow.get(folder)]
      .map((near) => near && overlapWith(near, folder))
      .find((source) => source !== undefined);
}

const CONTENT_FOLDERS = ["src", "scripts", "references", "assets"];

function overlapWith({ realPath: source, workspace }: Target, folder: string): string | undefined {
  const stepsFrom = (top: string): string[] => (isWithin(top, folder) ? relative(top, folder).split(sep) : []);
  if (isWithin(folder, source) || `${folder}.zip` === source) return source;
  if (workspace !== undefined) {
    const [skills, shared] = [join(workspace, SKILLS_FOLDER), join(workspace, SHARED_FOLDER)];
    const inSkills = stepsFrom(skills);
    if (inSkills.length > 0 && !(inSkills.length > 2 && inSkills[1] === "dist")) return skills;
    if (isWithin(shared, folder) || isWithin(folder, shared)) return shared;
  }
  // Output may go inside the skill, as long as it is in a folder of its own that holds no content.
  const [first, ...deeper] = stepsFrom(source);
  if (first === undefined || (first === "dist" && deeper.length > 0)) return undefined;
  return CONTENT_FOLDERS.includes(first) || deeper.length === 0 ? source : undefined;
}

function overlapError(folder: string, source: string): UsageError {
  return new UsageError(
    "out_overlaps_source",
    {
      en: `The output, ${folder}, would overlap the sources in ${source}.`,
      zh: `输出位置 ${folder} 会与 ${source} 中的源文件重叠。`,
    },
    { hint: { en: "Give --out a folder that is apart from them.", zh: "请为 --out 指定一个与源文件分开的文件夹。" } },
  );
}

export function duplicateError(path: string, other: string, name: string, hint: Message): SkillzError {
  return new SkillzError(
    "duplicate_skill",
    { en: `${path} and ${other} are both named "${name}".`, zh: `${path} 和 ${other} 都叫“${name}”。` },
    { hint },
  );
}

const BUILD_APART: Message = {
  en: "Rename one, or build them into different folders.",
  zh: "请重命名其中一个，或把它们构建到不同的文件夹。",
};
