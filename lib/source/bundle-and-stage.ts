// The one sequence from an opened skill to what ships. It runs on plain Node, so the caller supplies the bundler.
import { type Diagnostic, hasErrors } from "../core/diagnostic.ts";
import type { SkillFile } from "../core/files.ts";
import type { Skill } from "../skill/skill.ts";
import { type StagedSkill, stage } from "../skill/stage.ts";
import { withFirmRuleNote } from "./firm-rules.ts";
import type { Target } from "./targets.ts";

export interface Bundle {
  /** What becomes scripts/main.mjs. Undefined where it could not be made. */
  readonly script: SkillFile | undefined;
  readonly diagnostics: readonly Diagnostic[];
  /** The real paths of the files that went in. */
  readonly inputs: readonly string[];
}

/** Makes a skill's script. `lazyBundler` in lib/build is the real one. On Node, one can only hand over an earlier build. */
export type Bundler = (target: Target, skill: Skill) => Bundle | Promise<Bundle>;

export interface BundledAndStaged {
  /** Empty for a skill without sources. */
  readonly bundle: Bundle;
  /** Undefined where the bundle has an error, or where `problems` says why the skill cannot ship. */
  readonly staged: StagedSkill | undefined;
  /** What staging found. It is not tried after an error in the bundle. */
  readonly problems: readonly Diagnostic[];
}

export const NO_BUNDLE: Bundle = { script: undefined, diagnostics: [], inputs: [] };

/** Calls the bundler, at once, only for a skill that has sources. Writes nothing. */
export async function bundleAndStage(target: Target, skill: Skill, bundler: Bundler): Promise<BundledAndStaged> {
  const bundle = skill.hasBundle ? await bundler(target, skill) : NO_BUNDLE;
  if (hasErrors(bundle.diagnostics)) return { bundle, staged: undefined, problems: [] };
  const { staged, problems } = stage(skill, bundle.script);
  return { bundle, staged, problems: problems.map((problem) => withFirmRuleNote(problem, target.config.lint)) };
}
