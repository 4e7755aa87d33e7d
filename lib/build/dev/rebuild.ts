import { join } from "node:path";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { resolveRealPath } from "../../core/disk.ts";
import { type SkillzError, toSkillzError } from "../../core/errors.ts";
import { sha256 } from "../../core/files.ts";
import { installSkill } from "../../install/install.ts";
import { lint } from "../../lint/lint.ts";
import { writeOutput } from "../../place/output.ts";
import { BUNDLE_FILE } from "../../skill/shipping.ts";
import type { StagedSkill } from "../../skill/stage.ts";
import { openTarget } from "../../source/open.ts";
import { resolveTargets, type Target } from "../../source/targets.ts";
import { buildSkill } from "../build.ts";
import { destinationFinder, distOf } from "../destination.ts";

/** Plain data, as are the results: each rebuild has its own process, because Bun's resolver never forgets. */
export interface RebuildRequest {
  readonly paths: readonly string[];
  readonly out: string | undefined;
  /** The skills folders of hosts, which get an install. With some of these and no `out`, dist/ gets nothing. */
  readonly installs: readonly string[];
  readonly keepIn: string | undefined;
  readonly sourceMap: boolean;
}

export interface Rebuilt {
  readonly path: string;
  readonly name: string;
  /** Lint's are advice here: they do not hold the output back. */
  readonly diagnostics: readonly Diagnostic[];
  readonly error?: Pick<SkillzError, "code" | "wording" | "hint">;
  /** Where the skill now lies. Empty where it failed. */
  readonly folders: readonly string[];
  readonly changed: boolean;
  readonly saved: readonly string[];
  readonly scriptDigest?: string | undefined;
  /** The real paths that it was made from, beside its own folder. */
  readonly inputs: readonly string[];
}

export async function rebuild(request: RebuildRequest, cwd: string): Promise<Rebuilt[]> {
  const targets = resolveTargets(request.paths, cwd);
  const destinationOf = destinationFinder(targets, request.out);
  const results: Rebuilt[] = [];
  for (const target of targets) {
    const home = request.out ?? request.installs[0] ?? distOf(target);
    const sourceMapFrom = request.sourceMap
      ? resolveRealPath(join(home, openTarget(target).name, BUNDLE_FILE, ".."))
      : undefined;
    const { skill, staged, diagnostics: own, inputs } = await buildSkill(target, { lint: false, sourceMapFrom });
    const diagnostics = [
      ...lint(skill, target.config.lint).filter((found) => !own.some(({ rule }) => rule === found.rule)),
      ...own,
    ];
    const failed = {
      path: target.path,
      name: skill.name,
      diagnostics,
      inputs: [...inputs, ...skill.linkTargets],
      folders: [],
      changed: false,
      saved: [],
    };
    try {
      const script = skill.hasBundle ? staged?.files.get(BUNDLE_FILE) : undefined;
      const placed = staged && place(staged, target, request, () => destinationOf(target, skill.name));
      results.push({ ...failed, ...placed, scriptDigest: script && sha256(script.read()) });
    } catch (thrown) {
      const { code, wording, hint } = toSkillzError(thrown);
      results.push({ ...failed, error: { code, wording, hint } });
    }
  }
  return results;
}

function place(
  staged: StagedSkill,
  { path }: Target,
  { out, installs, keepIn }: RebuildRequest,
  parent: () => string,
): Pick<Rebuilt, "folders" | "changed" | "saved"> {
  const written = out !== undefined || installs.length === 0 ? [writeOutput(staged, parent(), keepIn)] : [];
  const placements = installSkill(staged, installs, {
    source: path,
    force: keepIn === undefined ? undefined : { keepIn },
  });
  return {
    folders: [...written.map(({ folder }) => folder), ...placements.map((placement) => placement.path)],
    changed:
      written.some(({ changed }) => changed.length > 0) ||
      placements.some(({ action }) => action === "installed" || action === "updated"),
    saved: [...written.flatMap(({ saved }) => saved), ...placements.flatMap(({ savedTo }) => savedTo ?? [])],
  };
}
