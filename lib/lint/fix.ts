import type { Diagnostic, Fix } from "../core/diagnostic.ts";
import { fileOf, filesOf } from "../core/files.ts";
import { type Skill, skillOf } from "../skill/skill.ts";
import { IGNORES_NOTHING, type IgnoreTest } from "../source/lint-ignore.ts";
import type { LintSettings } from "../source/lint-settings.ts";
import { lint } from "./lint.ts";
import { harmlessFixes, repaired } from "./repair.ts";

export interface FileChange {
  readonly path: string;
  /** The same as `path`, unless the file is renamed. */
  readonly newPath: string;
  readonly before: Uint8Array;
  readonly after: Uint8Array;
}

export interface FixedSkill {
  readonly skill: Skill;
  readonly changes: readonly FileChange[];
  /** The rule of each finding that was repaired. */
  readonly rules: readonly string[];
}

/** One repair can uncover another: UTF-16, then a fence, then the YAML. Real files need three or four. */
const MAX_PASSES = 12;

type Fixable = Diagnostic & { readonly fix: Fix };

/** Repairs a skill in memory, until nothing that has one meaning is left. Writes nothing. */
export function fixSkill(original: Skill, settings: LintSettings, isIgnored: IgnoreTest = IGNORES_NOTHING): FixedSkill {
  let skill = original;
  let diagnostics = lint(skill, settings, { isIgnored });
  const changes = new Map<string, FileChange>();
  const rules: string[] = [];
  for (let pass = 0; pass < MAX_PASSES; pass++) {
    const fixable = diagnostics.filter((found): found is Fixable => found.fix !== undefined);
    const files = new Map(skill.files);
    const repairedBefore = rules.length;
    for (const path of new Set(fixable.map(({ file }) => file))) {
      const file = files.get(path);
      const chosen = compatibleFixes(skill, path, fixable);
      if (!file || chosen.length === 0) continue;
      const before = path === skill.manifest?.file ? skill.manifest.bytes : file.read();
      const after = repaired(before, fixesOf(chosen));
      if (!after) continue;
      const newPath = chosen.find(({ fix }) => fix.renameTo)?.fix.renameTo ?? path;
      const first = changes.get(path) ?? { path, before };
      changes.delete(path);
      changes.set(newPath, { path: first.path, before: first.before, newPath, after });
      files.delete(path);
      files.set(newPath, fileOf(after, file.executable));
      for (const { rule } of chosen) rules.push(rule);
    }
    if (rules.length === repairedBefore) break;
    skill = skillOf(filesOf(files), skill);
    diagnostics = lint(skill, settings, { isIgnored });
  }
  return { skill, changes: [...changes.values()], rules };
}

const fixesOf = (found: readonly Fixable[]): Fix[] => found.map(({ fix }) => fix);

/** The fixes to one file that can go in together. Those that touch another wait for the next pass. */
function compatibleFixes({ manifest, folderName }: Skill, path: string, fixable: readonly Fixable[]): Fixable[] {
  let free = 0;
  const chosen = fixable.filter(({ file, fix: { edits } }) => {
    if (file !== path || edits.some(({ range }) => range[0] < free)) return false;
    free = edits.reduce((end, { range }) => Math.max(end, range[1] + 1), free);
    return true;
  });
  if (path !== manifest?.file) return chosen;
  const areHarmless = harmlessFixes(folderName, manifest);
  if (areHarmless(fixesOf(chosen))) return chosen;
  // Each may be harmless alone, and yet not all together.
  const alone = chosen.slice(0, MAX_PASSES).find(({ fix }) => areHarmless([fix]));
  return alone ? [alone] : [];
}
