import { basename, dirname, join } from "node:path";
import { buildSkill } from "../lib/build/build.ts";
import type { Diagnostic } from "../lib/core/diagnostic.ts";
import { isFile } from "../lib/core/disk.ts";
import { receiptPath } from "../lib/core/receipt.ts";
import { readSkill } from "../lib/shelf/discovery/parse.ts";
import type { Skill } from "../lib/skill/skill.ts";
import { type StagedSkill, stage } from "../lib/skill/stage.ts";
import { openTarget, resolveTargets, type Target } from "../lib/workspace/targets.ts";
import { SKILLS_FOLDER } from "../lib/workspace/workspace.ts";
import type { Context } from "./command.ts";

/** A skill on its way to being installed. */
export interface Source {
  /** As reports name it. */
  readonly label: string;
  /** Of its folder or archive. */
  readonly path?: string;
  readonly skill: Skill;
  /** Undefined where `diagnostics` says why it cannot be installed. */
  readonly staged: StagedSkill | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

/** Builds one skill at a time. A word that leads to none is refused before the first. */
export async function* sourcesOf(context: Context, words: readonly string[], lint: boolean): AsyncGenerator<Source> {
  const paths = words.map((word) => (word.startsWith("~") ? context.resolvePath(word) : word));
  for (const target of withoutOwnCopies(resolveTargets(paths, context.cwd))) {
    const { path, workspace } = target;
    const isOwn = workspace !== undefined && dirname(path) === join(workspace, SKILLS_FOLDER);
    const built = await buildSkill(target, { lint: lint && isOwn });
    const asItIs = !built.staged && !isOwn && !built.skill.hasBundle;
    yield { label: context.showPath(path), path, ...built, ...(asItIs ? stageAsItIs(built.skill) : {}) };
  }
}

/** Someone else's skill is not the user's to mend: if a tolerant host could use it, it is installed. */
function stageAsItIs(skill: Skill): Pick<Source, "staged" | "diagnostics"> {
  const { parsed, findings } = readSkill(skill, skill.manifest?.file ?? "");
  if (!parsed) return { staged: undefined, diagnostics: skill.manifest ? findings : skill.problems };
  const { staged, problems } = stage(skill);
  return { staged, diagnostics: problems };
}

/** A walk of the project also meets what an earlier install wrote there, which must not stand in for its source. */
function withoutOwnCopies(targets: readonly Target[]): readonly Target[] {
  const isCopy = ({ path }: Target): boolean => isFile(receiptPath(path));
  if (!targets.some(isCopy)) return targets;
  const originals = new Set(targets.filter((target) => !isCopy(target)).map((target) => openTarget(target).name));
  return targets.filter((target) => !isCopy(target) || !originals.has(basename(target.path)));
}
