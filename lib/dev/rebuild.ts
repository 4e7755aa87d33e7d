// One round of dev. It runs in a child process, so its request and results are plain data.
import { dirname, join } from "node:path";
import { buildSkill } from "../build/build.ts";
import { type OutputPlanner, outputPlanner } from "../build/destination.ts";
import { writeBuild } from "../build/write-build.ts";
import type { Diagnostic } from "../core/diagnostic.ts";
import { resolveRealPath } from "../core/disk.ts";
import { type SkillzError, toSkillzError } from "../core/errors.ts";
import { sha256 } from "../core/files.ts";
import { type Environment, replacedFolder } from "../core/platform.ts";
import { installSkill } from "../install/install.ts";
import { lintTarget } from "../lint/lint.ts";
import { BUNDLE_FILE } from "../skill/shipping.ts";
import type { StagedSkill } from "../skill/stage.ts";
import { openTarget } from "../source/open.ts";
import { findTargets, type Target } from "../source/targets.ts";

export interface RebuildRequest {
  readonly out: string | undefined;
  readonly force: boolean;
  /** The hosts' skills folders to install into. With some of these and no `out`, nothing else is written. */
  readonly installs: readonly string[];
  readonly sourceMap: boolean;
}

interface RebuildWrites {
  /** Where the skill now lies. Empty where it failed. */
  readonly folders: readonly string[];
  readonly changed: boolean;
  readonly saved: readonly string[];
  readonly strayCopy?: string | undefined;
}

export interface RebuildResult extends RebuildWrites {
  readonly path: string;
  readonly name: string;
  /** Lint's findings are among them, but do not stop the output. */
  readonly diagnostics: readonly Diagnostic[];
  readonly error?: Pick<SkillzError, "code" | "wording" | "hint">;
  readonly scriptDigest?: string | undefined;
  /** The real paths that it was made from, besides its own folder. */
  readonly inputs: readonly string[];
}

export interface RebuildOptions extends RebuildRequest {
  readonly cwd: string;
  readonly env: Environment;
}

const NO_WRITES: RebuildWrites = { folders: [], changed: false, saved: [] };

export async function rebuildTargets(paths: readonly string[], options: RebuildOptions): Promise<RebuildResult[]> {
  const { targets } = findTargets(paths, options.cwd);
  const planner = outputPlanner(targets, options);
  const results: RebuildResult[] = [];
  for (const target of targets) results.push(await rebuildTarget(target, planner, options));
  return results;
}

async function rebuildTarget(target: Target, planner: OutputPlanner, options: RebuildOptions): Promise<RebuildResult> {
  const parent = options.out ?? options.installs[0] ?? planner.locate(target).folderParent;
  const sourceMapFrom = options.sourceMap
    ? resolveRealPath(join(parent, openTarget(target).name, dirname(BUNDLE_FILE)))
    : undefined;
  const { skill, staged, diagnostics, inputs } = await buildSkill(target, { lint: false, sourceMapFrom });
  const isReported = ({ rule, file }: Diagnostic): boolean =>
    diagnostics.some((other) => other.rule === rule && other.file === file);
  const result = {
    path: target.path,
    name: skill.name,
    diagnostics: [...lintTarget(target, skill).filter((found) => !isReported(found)), ...diagnostics],
    inputs: [...inputs, ...skill.linkTargets],
    ...NO_WRITES,
  };
  if (!staged) return result;
  try {
    const script = skill.hasBundle ? staged.files.get(BUNDLE_FILE) : undefined;
    const writes = writeEverywhere(staged, target, planner, options);
    return { ...result, ...writes, scriptDigest: script && sha256(script.read()) };
  } catch (thrown) {
    const { code, wording, hint } = toSkillzError(thrown);
    return { ...result, error: { code, wording, hint } };
  }
}

function writeEverywhere(
  staged: StagedSkill,
  target: Target,
  planner: OutputPlanner,
  { out, force, installs, env }: RebuildOptions,
): RebuildWrites {
  const built =
    out !== undefined || installs.length === 0
      ? writeBuild(staged, planner.reserve(target, staged.name), { zip: false, minified: false })
      : undefined;
  const placements = installSkill(staged, installs, {
    source: target.path,
    force: force ? { keepIn: replacedFolder(env) } : undefined,
  });
  return {
    folders: [...(built ? [built.folder] : []), ...placements.map(({ path }) => path)],
    changed: built?.changed || placements.some(({ action }) => action === "installed" || action === "updated"),
    saved: [...(built?.saved ?? []), ...placements.flatMap(({ savedTo }) => savedTo ?? [])],
    strayCopy: built?.strayCopy,
  };
}
