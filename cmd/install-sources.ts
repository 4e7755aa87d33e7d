import { basename, dirname, join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { buildSkill } from "../lib/build/build.ts";
import { readSkill } from "../lib/compat/clarvis/parse.ts";
import type { Diagnostic } from "../lib/core/diagnostic.ts";
import { isFile } from "../lib/core/disk.ts";
import { receiptPath } from "../lib/place/receipt.ts";
import type { LeftOut } from "../lib/skill/shipping.ts";
import type { Skill } from "../lib/skill/skill.ts";
import { type StagedSkill, stage } from "../lib/skill/stage.ts";
import { openTarget } from "../lib/source/open.ts";
import { resolveTargets, type Target } from "../lib/source/targets.ts";
import { SKILLS_FOLDER } from "../lib/source/workspace.ts";
import { stageStored } from "../lib/store/export.ts";
import type { Context } from "./cli/command.ts";
import { withStore } from "./store.ts";

/** A skill on its way to being installed. */
export interface Source {
  /** As reports name it. */
  readonly label: string;
  /** Of its folder or archive. */
  readonly path?: string;
  readonly name: string;
  readonly leftOut: readonly LeftOut[];
  /** Undefined where `diagnostics` says why it cannot be installed. */
  readonly staged: StagedSkill | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

const STORED = "store:";

/** Builds one skill at a time and hands it to `use`. A word that leads to none is refused before the first. */
export async function mapSources<T>(
  context: Context,
  words: readonly string[],
  options: { readonly lint: boolean; readonly store: string | undefined; readonly signal: AbortSignal },
  use: (source: Source) => T,
): Promise<T[]> {
  const stored = [...new Set(words.filter((word) => word.startsWith(STORED)))];
  const paths = words.filter((word) => !word.startsWith(STORED));
  const targets = paths.length > 0 ? withoutRenamedCopies(resolveTargets(paths, context.cwd)) : [];
  return withStore(context, options.store, async (store) => {
    const results = stored
      .map((label) => ({ label, staged: stageStored(store, label.slice(STORED.length)) }))
      .map(({ label, staged }) => use({ label, name: staged.name, leftOut: [], staged, diagnostics: [] }));
    for (const target of targets) {
      const source = await build(target, context.showPath(target.path), options.lint);
      // Signals are heard only here, so Ctrl-C never falls in the middle of a swap.
      await setImmediate();
      options.signal.throwIfAborted();
      results.push(use(source));
    }
    return results;
  });
}

async function build(target: Target, label: string, lint: boolean): Promise<Source> {
  const { path, workspace } = target;
  const isOwn = workspace !== undefined && dirname(path) === join(workspace, SKILLS_FOLDER);
  const { skill, staged, diagnostics } = await buildSkill(target, { lint: lint && isOwn });
  const result = staged || isOwn || skill.hasBundle ? { staged, diagnostics } : stageAsItIs(skill);
  return { label, path, name: skill.name, leftOut: skill.leftOut, ...result };
}

/** Someone else's skill is not the user's to mend: if a tolerant host could use it, it is installed. */
function stageAsItIs(skill: Skill): Pick<Source, "staged" | "diagnostics"> {
  const { parsed, findings } = readSkill(skill, skill.manifest?.file ?? "");
  if (!parsed) return { staged: undefined, diagnostics: skill.manifest ? findings : skill.problems };
  const { staged, problems } = stage(skill);
  return { staged, diagnostics: problems };
}

/** A walk knows an installed copy by its source's folder name. Install names a copy by the frontmatter, which may differ. */
function withoutRenamedCopies(targets: readonly Target[]): readonly Target[] {
  const isCopy = ({ path, searched }: Target): boolean => searched !== undefined && isFile(receiptPath(path));
  if (!targets.some(isCopy)) return targets;
  const originals = new Set(targets.filter((target) => !isCopy(target)).map((target) => openTarget(target).name));
  return targets.filter((target) => !isCopy(target) || !originals.has(basename(target.path)));
}
