// Lints many skills: opens each, repairs it if asked, and then holds them against each other.
import { dirname, sep } from "node:path";
import type { Diagnostic } from "../core/diagnostic.ts";
import { ReadLog } from "../core/read-log.ts";
import type { SourceLines } from "../core/source-lines.ts";
import type { HostId } from "../hosts/table.ts";
import { pluginFinder } from "../plugins/plugin.ts";
import { loweredFirmRules } from "../source/firm-rules.ts";
import { ignoreTestFor, withoutIgnored } from "../source/lint-ignore.ts";
import { lintSettingsOf } from "../source/lint-preset.ts";
import { type CacheOptions, openResultCache, type ResultCache } from "../source/result-cache.ts";
import type { SkippedSkill, Target } from "../source/targets.ts";
import { applyToRootFindings, lintRoot, type SkillDigest } from "./across.ts";
import { BUNDLE_RULES } from "./bundle-rules.ts";
import {
  filesWithoutKnown,
  findKnownFindings,
  type KnownOptions,
  type KnownSummary,
  withoutKnown,
} from "./known/known.ts";
import { type FindingOwner, fileOwner, skillOwner } from "./known/owner.ts";
import { inTextOrder } from "./lint.ts";
import { type FixMode, lintSkillOf, type Repairs, type SkillLint } from "./one-skill.ts";
import { findLintScope, type LintedFile, type LintScope, lintPluginFiles } from "./plugin/run.ts";
import { rootPlaceOf } from "./roots.ts";
import type { SiblingSkill } from "./rule.ts";

export interface LintRunOptions {
  /** In place of each skill's configured hosts, unless it is empty. */
  readonly hosts?: readonly HostId[] | undefined;
  readonly fix?: FixMode | undefined;
  /** Without it, every skill is linted anew. */
  readonly cache?: CacheOptions | undefined;
  /** For messages that name another skill's folder. */
  showPath(path: string): string;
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

/** A skill of a root, with the way back to its result. */
interface RootEntry extends SiblingSkill, SkillDigest {
  readonly result: LintedSkill & { diagnostics: readonly Diagnostic[]; sourceLines: SourceLines };
}

/** Lints skills one by one, and then side by side. Those that `lint.ignore` covers are left out. */
function lintTargets(targets: readonly Target[], options: LintRunOptions): LintedSkill[] {
  const linted: LintedSkill[] = [];
  const finder = pluginFinder();
  const cache = options.cache && openResultCache(options.cache);
  const roots = new Map<string, { path: string; skills: RootEntry[] }>();
  for (const target of targets) {
    const isIgnored = ignoreTestFor(target);
    if (isIgnored(".")) continue;
    const configured = lintSettingsOf(target);
    const settings = options.hosts?.length ? { ...configured, hosts: [...options.hosts] } : configured;
    const { digest, ...own } = lintSkillOf({ target, settings, isIgnored, finder, fix: options.fix, cache });
    const result = { target, ...own };
    linted.push(result);
    if (target.kind === "archive" || !digest) continue;
    const parent = dirname(target.path);
    const root = rootPlaceOf(target);
    const skills = roots.get(root.key)?.skills ?? [];
    const { hosts, preset } = settings;
    skills.push({ ...digest, shownPath: options.showPath(target.path), parent, hosts, preset, result });
    roots.set(root.key, { path: root.path, skills });
  }
  for (const { path, skills } of roots.values()) {
    for (const [index, diagnostic] of lintSideBySide(path.split(sep).join("/"), skills, cache))
      addToResult(skills[index] as RootEntry, diagnostic);
  }
  cache?.save();
  return linted;
}

/** Each diagnostic with the index of its skill. These rules read no file, so the key is all that they see. */
function lintSideBySide(
  path: string,
  skills: readonly RootEntry[],
  cache: ResultCache | undefined,
): [number, Diagnostic][] {
  if (skills.length < 2) return [];
  const siblings = skills.map(({ result, ...sibling }, index) => ({ ...sibling, index }));
  const slot = cache?.slot<[number, Diagnostic][]>(() => ["root", path, siblings]);
  if (slot?.result) return slot.result;
  const found = Array.from(lintRoot({ path, skills: siblings }), ([{ index }, diagnostic]): [number, Diagnostic] => [
    index,
    diagnostic,
  ]);
  slot?.keep(found, new ReadLog());
  return found;
}

function addToResult(entry: RootEntry, diagnostic: Diagnostic): void {
  const { result, fieldLines } = entry;
  const shown = applyToRootFindings(result.target, entry, [diagnostic]);
  result.diagnostics = inTextOrder([...result.diagnostics, ...shown], diagnostic.file);
  result.sourceLines = { ...result.sourceLines, ...fieldLines };
}
