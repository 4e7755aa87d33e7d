import { basename } from "node:path";
import { type Diagnostic, hasErrors } from "../core/diagnostic.ts";
import { resolveRealPath } from "../core/disk.ts";
import { toSkillzError } from "../core/errors.ts";
import { lintForBuild } from "../lint/known/for-build.ts";
import { lintEssentials } from "../lint/lint.ts";
import { travellingAlone } from "../skill/outside.ts";
import type { LeftOut } from "../skill/shipping.ts";
import { errorToDiagnostic, type Skill } from "../skill/skill.ts";
import type { StagedSkill } from "../skill/stage.ts";
import { type Bundler, bundleAndStage, NO_BUNDLE } from "../source/bundle-and-stage.ts";
import { openTarget } from "../source/open.ts";
import type { Target } from "../source/targets.ts";
import type { BundleOptions } from "./bundle.ts";

export interface BuildOptions extends BundleOptions {
  /** False keeps only the rules without which the output would be no skill. */
  readonly lint?: boolean | undefined;
}

export interface Build {
  readonly skill: Skill;
  /** Undefined where `diagnostics` holds an error. */
  readonly staged: StagedSkill | undefined;
  readonly diagnostics: readonly Diagnostic[];
  /** The real paths of the bundle's sources. */
  readonly inputs: readonly string[];
}

/** The real bundler, for `bundleAndStage`. It is loaded only when a skill has sources. */
export const lazyBundler: Bundler = async (target, skill) =>
  (await import("./bundle.ts")).bundleScript(target, skill.files);

/** Lints, bundles and stages a skill. It writes nothing, runs nothing of the skill, and never throws. */
export async function buildSkill(target: Target, options: BuildOptions = {}): Promise<Build> {
  const skill = openThroughLink(target);
  try {
    const bundler = skill.hasBundle ? await import("./bundle.ts") : undefined;
    // The bundler has threads of its own, so it is started first and works while the skill is linted.
    const [{ bundle, staged, problems }, findings] = await Promise.all([
      bundleAndStage(target, skill, () => bundler?.bundleScript(target, skill.files, options) ?? NO_BUNDLE),
      Promise.try(() =>
        options.lint === false
          ? lintEssentials(skill, target.config.lint)
          : lintForBuild(target, withoutDist(travellingAlone(skill))),
      ),
    ]);
    const diagnostics = [...findings, ...bundle.diagnostics];
    const { inputs } = bundle;
    if (hasErrors(diagnostics)) return { skill, staged: undefined, diagnostics, inputs };
    return { skill, staged, diagnostics: staged ? diagnostics : [...diagnostics, ...problems], inputs };
  } catch (error) {
    return { skill, staged: undefined, diagnostics: [errorToDiagnostic(toSkillzError(error))], inputs: [] };
  }
}

/** So that a build finds the same, whether or not another came before it. */
function withoutDist(skill: Skill): Skill {
  return { ...skill, leftOut: skill.leftOut.filter((left) => !isInDist(left)) };
}

export const isInDist = ({ path, reason }: LeftOut): boolean => reason === "output" && path.startsWith("dist/");

/** Where the target is a link, the skill's name may match either the link or the folder that it leads to. */
function openThroughLink(target: Target): Skill {
  const skill = openTarget(target);
  const folderName = skill.name === skill.folderName ? skill.name : basename(resolveRealPath(target.path));
  return folderName === skill.name ? { ...skill, folderName } : skill;
}
