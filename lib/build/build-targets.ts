// What `skillz build` does: finds the skills, builds each, and writes its folder and zip.
import type { Diagnostic } from "../core/diagnostic.ts";
import { type SkillzError, toSkillzError } from "../core/errors.ts";
import type { Message } from "../core/locale.ts";
import { mapInOrder } from "../core/pool.ts";
import { uploadRefusal } from "../hosts/upload.ts";
import type { LeftOut } from "../skill/shipping.ts";
import { findTargets, type SkippedSkill } from "../source/targets.ts";
import { buildSkill } from "./build.ts";
import { type OutputOptions, outputPlanner } from "./destination.ts";
import { refreshEditorTypes } from "./types.ts";
import { type WrittenBuild, writeBuild } from "./write-build.ts";

export interface BuildTargetsOptions extends OutputOptions {
  readonly lint: boolean;
  readonly minify: boolean;
  readonly zip: boolean;
  readonly signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

/** Holds no content, so that a report of many skills stays small. */
export interface BuildResult {
  readonly path: string;
  readonly name: string;
  readonly diagnostics: readonly Diagnostic[];
  readonly leftOut: readonly LeftOut[];
  /** The paths that ship. */
  readonly shipped: readonly string[];
  /** Undefined where `diagnostics` or `error` says why nothing was written. */
  readonly written?: WrittenBuild | undefined;
  /** Why Claude.ai would refuse the zip, as a clause. */
  readonly uploadRefusal?: Message | undefined;
  readonly error?: SkillzError;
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

  const builds = mapInOrder(targets, async (target) => ({ target, ...(await buildSkill(target, { lint, minify })) }), {
    concurrency: SKILLS_AT_ONCE,
    signal,
  });
  const skills: BuildResult[] = [];
  for await (const { target, skill, staged, diagnostics } of builds) {
    const { name, leftOut } = skill;
    const result = { path: target.path, name, diagnostics, leftOut, shipped: [...(staged?.files.keys() ?? [])] };
    try {
      const written = staged && writeBuild(staged, planner.reserve(target, name), { zip, minified: minify });
      const refusal = zip && staged ? uploadRefusal(staged.name, staged.files) : undefined;
      skills.push({ ...result, written, uploadRefusal: refusal?.reason });
    } catch (thrown) {
      skills.push({ ...result, error: toSkillzError(thrown) });
    }
    onProgress?.(skills.length, targets.length);
  }
  return { skills, skipped };
}
