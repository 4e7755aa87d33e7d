// What `skillz build` does: finds the skills, builds each, and writes its folder and zip.
import { join } from "node:path";
import { isFolder } from "../core/disk.ts";
import { toSkillzError } from "../core/errors.ts";
import { mapInOrder } from "../core/pool.ts";
import { uploadRefusal } from "../hosts/upload.ts";
import { type CacheOptions, openResultCache } from "../source/result-cache.ts";
import { findTargets, type SkippedSkill, type Target } from "../source/targets.ts";
import { type Build, buildSkill } from "./build.ts";
import type { BuildResult } from "./build-result.ts";
import { buildSlot } from "./cached-build.ts";
import { type OutputOptions, outputPlanner } from "./destination.ts";
import { refreshEditorTypes } from "./types.ts";
import { writeBuild } from "./write-build.ts";

export interface BuildTargetsOptions extends OutputOptions {
  readonly lint: boolean;
  readonly minify: boolean;
  readonly zip: boolean;
  /** Without it, every skill is built anew. */
  readonly cache?: CacheOptions | undefined;
  readonly signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

export interface BuildReport {
  readonly skills: readonly BuildResult[];
  readonly skipped: readonly SkippedSkill[];
}

/** The bundler has threads of its own, so it works on the next few skills while one is written. */
const SKILLS_AT_ONCE = 4;

/** A skill that fails stops no other. */
export async function buildTargets(words: readonly string[], options: BuildTargetsOptions): Promise<BuildReport> {
  const { cwd, lint, minify, zip, signal, onProgress } = options;
  const { targets, skipped } = findTargets(words, cwd, { packagesOnly: true });
  const planner = outputPlanner(targets, options);
  await refreshEditorTypes(targets.map(({ workspace }) => workspace));

  const cache = options.cache && openResultCache(options.cache);

  /** Ends with a step that takes the place and writes, since skills must get to that in their order. */
  async function prepare(target: Target): Promise<() => BuildResult> {
    const place = planner.locate(target);
    const hasStrayCopy = (name: string): boolean =>
      place.obsoleteParent !== undefined && isFolder(join(place.obsoleteParent, name));
    const slot = cache && target.kind === "folder" ? buildSlot(cache, target, [lint, minify, zip, place]) : undefined;
    const kept = slot?.result;
    if (kept && !hasStrayCopy(kept.name)) {
      return () => withError(kept, () => planner.reserve(target, kept.name) && kept);
    }
    const build = (): Promise<Build> => buildSkill(target, { lint, minify });
    const { skill, staged, diagnostics } = await (slot ? slot.log.record(build) : build());
    const { name, leftOut } = skill;
    const built = { path: target.path, name, diagnostics, leftOut, shipped: [...(staged?.files.keys() ?? [])] };
    return () =>
      withError(built, () => {
        if (!staged) return built;
        const { outputs, ...written } = writeBuild(staged, planner.reserve(target, name), { zip, minified: minify });
        const result = {
          ...built,
          written,
          uploadRefusal: zip ? uploadRefusal(staged.name, staged.files)?.reason : undefined,
        };
        slot?.keep(skill, result, outputs);
        return result;
      });
  }

  const skills: BuildResult[] = [];
  for await (const finish of mapInOrder(targets, prepare, { concurrency: SKILLS_AT_ONCE, signal })) {
    skills.push(finish());
    onProgress?.(skills.length, targets.length);
  }
  cache?.save();
  return { skills, skipped };
}

function withError(built: BuildResult, finish: () => BuildResult): BuildResult {
  try {
    return finish();
  } catch (thrown) {
    return { ...built, written: undefined, uploadRefusal: undefined, error: toSkillzError(thrown) };
  }
}
