// Lints many skills: opens each, repairs it if asked, and then holds them against each other.
import { dirname, join, sep } from "node:path";
import type { Diagnostic } from "../core/diagnostic.ts";
import { type SkillzError, toSkillzError } from "../core/errors.ts";
import { type SourceLines, sourceLinesOf } from "../core/source-lines.ts";
import type { HostId } from "../hosts/table.ts";
import { editFile } from "../place/file.ts";
import { pluginFinder } from "../plugins/plugin.ts";
import type { Skill } from "../skill/skill.ts";
import { loweredFirmRules } from "../source/firm-rules.ts";
import { type IgnoreTest, ignoreTestFor, withoutIgnored } from "../source/lint-ignore.ts";
import { lintSettingsOf } from "../source/lint-preset.ts";
import type { LintSettings } from "../source/lint-settings.ts";
import { openTarget } from "../source/open.ts";
import type { SkippedSkill, Target } from "../source/targets.ts";
import { digestSkill, lintRoot, type SkillDigest } from "./across.ts";
import { applyAuthorSettings } from "./author-settings.ts";
import { BUNDLE_RULES } from "./bundle-rules.ts";
import { skillTexts } from "./context.ts";
import { type FileChange, fixSkill } from "./fix.ts";
import {
  filesWithoutKnown,
  findKnownFindings,
  type KnownOptions,
  type KnownSummary,
  withoutKnown,
} from "./known/known.ts";
import { type FindingOwner, fileOwner, skillOwner } from "./known/owner.ts";
import { inTextOrder, lint } from "./lint.ts";
import { lintInPlace, type SkillOnDisk } from "./plugin/placed.ts";
import { findLintScope, type LintedFile, type LintScope, lintPluginFiles } from "./plugin/run.ts";
import { rootPlaceOf } from "./roots.ts";
import type { SiblingSkill } from "./rule.ts";

export interface LintRunOptions {
  /** In place of each skill's configured hosts, unless it is empty. */
  readonly hosts?: readonly HostId[] | undefined;
  /** `preview` works out the repairs, but writes none and reports the skills as they are. */
  readonly fix?: "write" | "preview" | undefined;
  /** For messages that name another skill's folder. */
  showPath(path: string): string;
}

/** All that is kept of one skill once it is linted. It is plain data, and holds none of the skill's files. */
export interface SkillLint {
  readonly name: string;
  readonly diagnostics: readonly Diagnostic[];
  readonly sourceLines: SourceLines;
  readonly digest: SkillDigest | undefined;
}

interface Repairs {
  /** Those that were written, or that would be. */
  readonly changes: readonly FileChange[];
  /** The rule of each finding that they repair. */
  readonly fixed: readonly string[];
  /** Why they could not be written. */
  readonly failure?: SkillzError | undefined;
}

export interface LintedSkill extends Omit<SkillLint, "digest">, Repairs {
  readonly target: Target;
}

export interface LintedRepository {
  readonly skills: readonly LintedSkill[];
  /** Those around the skills, such as a plugin's manifest, that have findings. */
  readonly files: readonly LintedFile[];
}

/** The options that `lint` and `check` share. */
export interface FindingOptions extends KnownOptions, Pick<LintRunOptions, "hosts"> {
  /** Whether warnings fail too. */
  readonly strict: boolean;
  /** Whether text and Markdown show everything. */
  readonly verbose: boolean;
}

/** What the reports of `lint` and `check` share. Their diagnostics are only those that count. */
export interface FindingsReport extends Pick<FindingOptions, "strict" | "verbose"> {
  readonly files: readonly LintedFile[];
  readonly known: KnownSummary | undefined;
  /** The rules that a configuration lowers, though they cannot be turned off. */
  readonly loweredInVain: readonly string[];
}

export interface LintReport extends LintedRepository, FindingsReport {
  readonly skipped: readonly SkippedSkill[];
  readonly fix: LintRunOptions["fix"];
  /** Whether the repairs are wanted as a patch. */
  readonly diff: boolean;
}

/** What only `check` and `build` look for. */
const BEYOND_LINT = BUNDLE_RULES.map(({ id }) => id);

/** `skillz lint`. Throws a UsageError for a word that leads to no skill, and for invalid configuration. */
export async function runLint(
  words: readonly string[],
  options: LintRunOptions & FindingOptions & Pick<LintReport, "diff">,
): Promise<LintReport> {
  const { cwd, hosts, fix, strict, verbose, diff, showPath } = options;
  const scope = findLintScope(words, cwd);
  const { targets, skipped } = withoutIgnored(scope);
  const linted = lintRepository(scope, options);
  const judge = (earlier: LintScope) => ownersOf(lintRepository(earlier, { hosts, showPath }));
  const run = { owners: ownersOf(linted), scope, hasOtherHosts: Boolean(hosts?.length), judge };
  const known = await findKnownFindings(run, options);
  return {
    skills: linted.skills.map((skill) => withoutKnown(skill, known)),
    files: filesWithoutKnown(linted.files, known),
    known: known?.summary,
    loweredInVain: loweredFirmRules(targets),
    skipped,
    fix,
    strict,
    verbose,
    diff,
  };
}

function ownersOf({ skills, files }: LintedRepository): FindingOwner[] {
  return [
    ...skills.map(({ target, diagnostics }) => skillOwner({ target, diagnostics, unjudged: BEYOND_LINT })),
    ...files.map(fileOwner),
  ];
}

/** The skills, and the files around them. */
export function lintRepository(scope: LintScope, options: LintRunOptions): LintedRepository {
  return { skills: lintTargets(scope.targets, options), files: lintPluginFiles(scope.folders, withoutIgnored(scope)) };
}

/**
 * The result is a deep copy, as a cache or another thread would hold it. A value cut from a file's text keeps that
 * whole text in memory, so without the copy, thousands of results would keep thousands of files. JSON makes
 * the copy more quickly than `structuredClone`.
 */
export function lintOne(skill: Skill, settings: LintSettings, isIgnored: IgnoreTest, onDisk?: SkillOnDisk): SkillLint {
  const texts = skillTexts(skill);
  const own = lint(skill, settings, { isIgnored, texts });
  const placed = onDisk ? lintInPlace(skill, onDisk, settings, isIgnored) : [];
  const diagnostics = placed.length > 0 ? inTextOrder([...own, ...placed], skill.manifest?.file) : own;
  const sourceLines = sourceLinesOf(diagnostics, texts.textAt);
  return JSON.parse(JSON.stringify({ name: skill.name, diagnostics, sourceLines, digest: digestSkill(skill) }));
}

/** A skill of a root, with the way back to its result. */
interface RootEntry extends SiblingSkill, SkillDigest {
  readonly result: LintedSkill & { diagnostics: readonly Diagnostic[]; sourceLines: SourceLines };
}

/** Lints skills one by one, and then side by side. Those that `lint.ignore` covers are left out. */
export function lintTargets(targets: readonly Target[], options: LintRunOptions): LintedSkill[] {
  const linted: LintedSkill[] = [];
  const finder = pluginFinder();
  const roots = new Map<string, { path: string; skills: RootEntry[] }>();
  for (const target of targets) {
    const isIgnored = ignoreTestFor(target);
    if (isIgnored(".")) continue;
    const configured = lintSettingsOf(target);
    const settings = options.hosts?.length ? { ...configured, hosts: [...options.hosts] } : configured;
    const { skill, repairs } = openAndRepair(target, settings, isIgnored, options.fix);
    const isArchive = target.kind === "archive";
    const onDisk = isArchive ? undefined : { folder: target.realPath, finder };
    const { name, diagnostics, sourceLines, digest } = lintOne(skill, settings, isIgnored, onDisk);
    // An archive is never rewritten, so none of its findings is fixable.
    const shown = isArchive ? diagnostics.map((found) => ({ ...found, fix: undefined })) : diagnostics;
    const result = { target, name, diagnostics: shown, sourceLines, ...repairs };
    linted.push(result);
    if (isArchive || !digest) continue;
    const parent = dirname(target.path);
    const root = rootPlaceOf(target);
    const skills = roots.get(root.key)?.skills ?? [];
    skills.push({ ...digest, shownPath: options.showPath(target.path), parent, hosts: settings.hosts, result });
    roots.set(root.key, { path: root.path, skills });
  }
  for (const { path, skills } of roots.values()) {
    for (const [entry, diagnostic] of lintRoot({ path: path.split(sep).join("/"), skills }))
      addToResult(entry, diagnostic);
  }
  return linted;
}

function addToResult({ result, comments, fieldLines }: RootEntry, diagnostic: Diagnostic): void {
  const { target } = result;
  const { rules: levels, preset } = lintSettingsOf(target);
  const author = { levels, preset, isIgnored: ignoreTestFor(target), commentsIn: () => comments };
  result.diagnostics = inTextOrder(
    [...result.diagnostics, ...applyAuthorSettings([diagnostic], author)],
    diagnostic.file,
  );
  result.sourceLines = { ...result.sourceLines, ...fieldLines };
}

const NO_REPAIRS: Repairs = { changes: [], fixed: [] };

/** The skill as it is on disk afterwards. */
function openAndRepair(
  target: Target,
  settings: LintSettings,
  isIgnored: IgnoreTest,
  fix: LintRunOptions["fix"],
): { skill: Skill; repairs: Repairs } {
  const skill = openTarget(target);
  if (!fix || target.kind === "archive") return { skill, repairs: NO_REPAIRS };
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
