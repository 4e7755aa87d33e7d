// Lints one skill of a run: takes its result from the cache, or opens it, repairs it if asked, and runs the rules.
import { join } from "node:path";
import type { Diagnostic } from "../core/diagnostic.ts";
import { type SkillzError, toSkillzError } from "../core/errors.ts";
import { ReadLog } from "../core/read-log.ts";
import { type SourceLines, sourceLinesOf } from "../core/source-lines.ts";
import { editFile } from "../place/file.ts";
import type { PluginFinder } from "../plugins/plugin.ts";
import type { Skill } from "../skill/skill.ts";
import type { IgnoreTest } from "../source/lint-ignore.ts";
import type { LintSettings } from "../source/lint-settings.ts";
import { openTarget } from "../source/open.ts";
import { type ResultCache, targetKey } from "../source/result-cache.ts";
import type { Target } from "../source/targets.ts";
import { digestSkill, type SkillDigest } from "./across.ts";
import { skillTexts } from "./context.ts";
import { type FileChange, fixSkill } from "./fix.ts";
import { inTextOrder, lint } from "./lint.ts";
import { lintInPlace, pluginsKey, type SkillOnDisk } from "./plugin/placed.ts";

/** All that is kept of one skill once it is linted. It is plain data, and holds none of the skill's files. */
export interface SkillLint {
  readonly name: string;
  readonly diagnostics: readonly Diagnostic[];
  readonly sourceLines: SourceLines;
  readonly digest: SkillDigest | undefined;
}

export interface Repairs {
  /** Those that were written, or that would be. */
  readonly changes: readonly FileChange[];
  /** The rule of each finding that they repair. */
  readonly fixed: readonly string[];
  /** Why they could not be written. */
  readonly failure?: SkillzError | undefined;
}

/** `preview` works out the repairs, but writes none and reports the skills as they are. */
export type FixMode = "write" | "preview";

export interface SkillLintRequest {
  readonly target: Target;
  readonly settings: LintSettings;
  readonly isIgnored: IgnoreTest;
  readonly finder: PluginFinder;
  readonly fix: FixMode | undefined;
  readonly cache: ResultCache | undefined;
}

const NO_REPAIRS: Repairs = { changes: [], fixed: [] };

export function lintSkillOf(request: SkillLintRequest): SkillLint & Repairs {
  const { target, settings, isIgnored, finder, fix, cache } = request;
  if (target.kind === "archive") {
    const result = lintOne(openTarget(target), settings, isIgnored);
    // An archive is never rewritten, so none of its findings is fixable.
    return { ...result, diagnostics: result.diagnostics.map((found) => ({ ...found, fix: undefined })), ...NO_REPAIRS };
  }
  const onDisk = { folder: target.realPath, finder };
  if (fix) {
    const { skill, repairs } = openAndRepair(request);
    return { ...lintOne(skill, settings, isIgnored, onDisk), ...repairs };
  }
  const work = (): SkillLint => lintOne(openTarget(target), settings, isIgnored, onDisk);
  const slot = cache?.slot<SkillLint>(() => ["lint", targetKey(target), settings.hosts, pluginsKey(onDisk)]);
  if (!slot || slot.result) return { ...(slot?.result ?? work()), ...NO_REPAIRS };
  const log = new ReadLog();
  const result = log.record(work);
  if (!result.diagnostics.some(({ rule }) => rule === "unreadable")) slot.keep(result, log);
  return { ...result, ...NO_REPAIRS };
}

/**
 * The result is a deep copy, just as the cache gives it. A value cut from a file's text keeps that whole text in
 * memory, so without the copy, thousands of results would keep thousands of files.
 */
export function lintOne(skill: Skill, settings: LintSettings, isIgnored: IgnoreTest, onDisk?: SkillOnDisk): SkillLint {
  const texts = skillTexts(skill);
  const own = lint(skill, settings, { isIgnored, texts });
  const placed = onDisk ? lintInPlace(skill, onDisk, settings, isIgnored) : [];
  const diagnostics = placed.length > 0 ? inTextOrder([...own, ...placed], skill.manifest?.file) : own;
  const sourceLines = sourceLinesOf(diagnostics, texts.textAt);
  return JSON.parse(JSON.stringify({ name: skill.name, diagnostics, sourceLines, digest: digestSkill(skill) }));
}

/** The skill as it is on disk afterwards. */
function openAndRepair({ target, settings, isIgnored, fix }: SkillLintRequest): { skill: Skill; repairs: Repairs } {
  const skill = openTarget(target);
  try {
    const { changes, rules: fixed } = fixSkill(skill, settings, isIgnored);
    if (fix === "preview" || changes.length === 0) return { skill, repairs: { changes, fixed } };
    for (const change of changes) {
      editFile({ ...change, path: join(target.path, change.path), newPath: join(target.path, change.newPath) });
    }
    return { skill: openTarget(target), repairs: { changes, fixed } };
  } catch (error) {
    return { skill: openTarget(target), repairs: { ...NO_REPAIRS, failure: toSkillzError(error) } };
  }
}
