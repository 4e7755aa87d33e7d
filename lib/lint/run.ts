import { basename, dirname, join, sep } from "node:path";
import type { Diagnostic } from "../core/diagnostic.ts";
import { ancestorsOf } from "../core/disk.ts";
import { type SkillzError, toSkillzError } from "../core/errors.ts";
import type { Files, SkillFile } from "../core/files.ts";
import type { HostId } from "../hosts/table.ts";
import { editFile } from "../place/file.ts";
import type { SkillFindings } from "../report/findings.ts";
import { fileAt, type Skill } from "../skill/skill.ts";
import { nestedTargets } from "../source/nested-targets.ts";
import { openTarget } from "../source/open.ts";
import type { Target } from "../source/targets.ts";
import { detached, lintRoot, type Neighbour, neighbourOf } from "./across.ts";
import { type FileChange, fixSkill } from "./fix.ts";
import { isIgnored } from "./ignore.ts";
import { inTextOrder, lint } from "./lint.ts";
import type { LintSettings } from "./settings.ts";

interface LintOptions {
  /** In place of each skill's configured hosts, unless it is empty. */
  readonly hosts?: readonly HostId[] | undefined;
  /** `preview` works out the repairs, but writes none and reports the skills as they are. */
  readonly fix?: "write" | "preview" | undefined;
  showPath(path: string): string;
}

export interface LintedSkill extends SkillFindings {
  readonly target: Target;
  diagnostics: readonly Diagnostic[];
  /** The repairs that were written, or that would be. */
  readonly changes: readonly FileChange[];
  /** The rule of each finding that they repair. */
  readonly fixed: readonly string[];
  /** Why the repairs could not be written. */
  readonly failure?: SkillzError | undefined;
}

/**
 * Lints skills one by one, those nested in them last, and then side by side. Those that `lint.ignore` covers are left
 * out. Throws only for a nested skill's invalid configuration.
 */
export function lintTargets(targets: readonly Target[], options: LintOptions): LintedSkill[] {
  const linted: LintedSkill[] = [];
  const roots = new Map<string, Map<Neighbour, LintedSkill>>();
  const queue = new Map(targets.map((target) => [target.path, target]));
  for (const target of queue.values()) {
    const settings = options.hosts?.length ? { ...target.config.lint, hosts: [...options.hosts] } : target.config.lint;
    if (isIgnored(settings)) continue;
    const { skill, diagnostics, changes, fixed, failure } = examine(target, settings, options.fix);
    diagnostics.forEach(letGoOfText);
    const path = options.showPath(target.path);
    const isArchive = target.kind === "archive";
    const files = filesToShow(skill, diagnostics);
    const result = { target, path, name: detached(skill.name), isArchive, files, diagnostics, changes, fixed, failure };
    linted.push(result);
    for (const nested of nestedTargets(target, skill)) if (!queue.has(nested.path)) queue.set(nested.path, nested);
    const parent = dirname(target.path);
    const neighbour = !isArchive && neighbourOf(skill, settings, { shownPath: path, parent });
    if (!neighbour) continue;
    const root = rootOf(parent, target.searched);
    const members = roots.get(root) ?? new Map();
    roots.set(root, members.set(neighbour, result));
  }
  for (const [root, members] of roots) {
    for (const [member, diagnostic] of lintRoot(root.split(sep).join("/"), [...members.keys()])) {
      const result = members.get(member);
      if (result) result.diagnostics = inTextOrder([...result.diagnostics, diagnostic], diagnostic.file);
    }
  }
  return linted;
}

/** What a report needs of a skill, and no more: thousands are held until the end. */
function filesToShow(skill: Skill, found: readonly Diagnostic[]): Files {
  const shown = new Map<string, SkillFile>();
  for (const path of [skill.manifest?.file ?? "", ...found.map(({ file }) => file)]) {
    const file = fileAt(skill, path);
    if (file) shown.set(path, file);
  }
  return shown;
}

/** Until a joined string is first read it holds its parts, and a part that is a slice holds the skill's whole text. */
function letGoOfText({ message, hint }: Diagnostic): void {
  for (const text of [message.en, message.zh, hint?.en, hint?.zh]) text?.trim();
}

/** The nearest folder with a name such as `skills` or `team-skills`, else the one that was searched, else the parent. */
function rootOf(parent: string, searched = parent): string {
  for (const folder of ancestorsOf(parent)) {
    if (folder.length <= searched.length || /skills$/i.test(basename(folder))) return folder;
  }
  return searched;
}

type Examined = Pick<LintedSkill, "diagnostics" | "changes" | "fixed" | "failure"> & { readonly skill: Skill };

function examine(target: Target, settings: LintSettings, fix: LintOptions["fix"]): Examined {
  const asItIs = (skill: Skill): Examined => ({ skill, diagnostics: lint(skill, settings), changes: [], fixed: [] });
  const skill = openTarget(target);
  if (target.kind === "archive") {
    const examined = asItIs(skill);
    return { ...examined, diagnostics: examined.diagnostics.map((found) => ({ ...found, fix: undefined })) };
  }
  if (!fix) return asItIs(skill);
  try {
    const { changes, rules: fixed, diagnostics } = fixSkill(skill, settings);
    if (changes.length === 0) return { skill, diagnostics, changes, fixed };
    if (fix === "preview") return { ...asItIs(skill), changes, fixed };
    for (const change of changes)
      editFile({ ...change, path: join(target.path, change.path), newPath: join(target.path, change.newPath) });
    return { ...asItIs(openTarget(target)), changes, fixed };
  } catch (error) {
    return { ...asItIs(openTarget(target)), failure: toSkillzError(error) };
  }
}
