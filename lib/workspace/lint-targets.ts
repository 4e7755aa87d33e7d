import { lstatSync, readFileSync, realpathSync, renameSync } from "node:fs";
import { basename, dirname, join, sep } from "node:path";
import type { Diagnostic } from "../core/diagnostic.ts";
import { ancestorsOf, writeAtomic } from "../core/disk.ts";
import { SkillzError, toSkillzError } from "../core/errors.ts";
import type { HostId } from "../hosts/table.ts";
import { lintRoot, type Neighbour, neighbourOf } from "../lint/across.ts";
import { type FileChange, fixSkill } from "../lint/fix.ts";
import { isIgnored } from "../lint/ignore.ts";
import { inTextOrder, lint } from "../lint/lint.ts";
import { ABOUT_MANIFEST } from "../lint/manifest-rules.ts";
import type { LintSettings } from "../lint/settings.ts";
import type { SkillFindings } from "../report/findings.ts";
import type { Skill } from "../skill/skill.ts";
import { openTarget, type Target } from "./targets.ts";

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
  readonly failure?: SkillzError;
}

/** Lints skills one by one, and then side by side. Those that `lint.ignore` covers are left out. Never throws. */
export function lintTargets(targets: readonly Target[], options: LintOptions): LintedSkill[] {
  const linted: LintedSkill[] = [];
  const roots = new Map<string, (Neighbour & { readonly result: LintedSkill })[]>();
  for (const target of targets) {
    const settings = options.hosts?.length ? { ...target.config.lint, hosts: [...options.hosts] } : target.config.lint;
    if (isIgnored(settings)) continue;
    const { skill, ...outcome } = examine(target, settings, options.fix);
    const [path, isArchive] = [options.showPath(target.path), target.kind === "archive"];
    const neighbour = isArchive
      ? undefined
      : neighbourOf(skill, settings, { shownPath: path, parent: dirname(target.path) });
    const result = { ...outcome, target, path, name: skill.name, isArchive, ...lasting(skill, outcome.diagnostics) };
    linted.push(result);
    if (!neighbour) continue;
    const root = rootOf(target);
    const members = roots.get(root) ?? [];
    members.push({ ...neighbour, result });
    roots.set(root, members);
  }
  for (const [root, members] of roots) {
    for (const [{ result }, diagnostic] of lintRoot(root.split(sep).join("/"), members)) {
      result.diagnostics = inTextOrder([...result.diagnostics, diagnostic], diagnostic.file);
    }
  }
  return linted;
}

/** What a report needs of a skill, and no more: thousands are held until the end. */
function lasting({ files, manifest }: Skill, found: readonly Diagnostic[]): Pick<LintedSkill, "files" | "diagnostics"> {
  const paths = new Set([manifest?.file, ...found.map(({ file }) => file)]);
  // A message that quotes the body holds a slice of it, and so the whole text. Its copy does not.
  const diagnostics = found.map((one) => (ABOUT_MANIFEST.has(one.rule) ? one : structuredClone(one)));
  return { files: new Map([...files].filter(([path]) => paths.has(path))), diagnostics };
}

/** The nearest folder with a name such as `skills` or `team-skills`, else the one that was searched, else the parent. */
function rootOf({ path, searched = dirname(path) }: Target): string {
  for (const folder of ancestorsOf(dirname(path))) {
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
    for (const change of changes) writeChange(target.path, change);
    return { ...asItIs(openTarget(target)), changes, fixed };
  } catch (error) {
    return { ...asItIs(openTarget(target)), failure: toSkillzError(error) };
  }
}

function writeChange(folder: string, { path, newPath, before, after }: FileChange): void {
  const [from, to] = [join(folder, path), join(folder, newPath)];
  // A link stays a link.
  const real = realpathSync(from);
  const current = readFileSync(real);
  if (!current.equals(after)) {
    if (!current.equals(before)) {
      throw new SkillzError("conflict", {
        en: `${from} changed while it was being fixed, and is left as it is.`,
        zh: `${from} 在修复期间被修改过，因此未作改动。`,
      });
    }
    writeAtomic(real, after);
  }
  if (from === to) return;
  // Where letter case is ignored, the new name finds the same file.
  const inTheWay = lstatSync(to, { throwIfNoEntry: false });
  if (inTheWay && inTheWay.ino !== lstatSync(from).ino) {
    throw new SkillzError("conflict", { en: `${to} exists already.`, zh: `${to} 已存在。` });
  }
  renameSync(from, to);
}
