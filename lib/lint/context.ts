import { locator, type Position } from "../core/diagnostic.ts";
import { textOf } from "../core/files.ts";
import { LIMITS } from "../core/limits.ts";
import { compareHosts, type HostResult } from "../hosts/compare.ts";
import type { HostId } from "../hosts/table.ts";
import type { Manifest } from "../skill/manifest.ts";
import { fileAt, type Skill } from "../skill/skill.ts";
import type { LintSettings } from "../source/lint-settings.ts";
import type { WordFinder } from "./content/word-finder.ts";

/** What the rules look at. It is made for one skill, and nothing of it outlives that skill's linting. */
export interface RuleContext {
  readonly skill: Skill;
  readonly manifest: Manifest;
  readonly settings: LintSettings;
  /** The hosts that the skill is meant for. */
  readonly hosts: readonly HostId[];
  /** What each of them makes of it. */
  readonly hostResults: readonly HostResult[];
  /** Finds the cues of all the rules that run, in one pass. */
  readonly cueFinder: WordFinder;
  /** The results of `sharedAnalysis` so far. */
  readonly analyses: Map<unknown, unknown>;
}

export function createRuleContext(
  skill: Skill,
  manifest: Manifest,
  settings: LintSettings,
  cueFinder: WordFinder,
): RuleContext {
  const { hosts } = settings;
  return { skill, manifest, settings, hosts, hostResults: compareHosts(hosts, skill), cueFinder, analyses: new Map() };
}

/** Work that several rules need. Whichever asks first runs it, and the context keeps the result for the others. */
export function sharedAnalysis<Result>(analyse: (context: RuleContext) => Result): (context: RuleContext) => Result {
  return (context) => {
    if (!context.analyses.has(analyse)) context.analyses.set(analyse, analyse(context));
    return context.analyses.get(analyse) as Result;
  };
}

/** The texts of a skill's files, each read at most once. A file that is absent, huge or unreadable is empty. */
export interface SkillTexts {
  textAt(path: string): string;
  locate(path: string, offset: number): Position;
}

export function skillTexts(skill: Skill): SkillTexts {
  const opened = new Map<string, Pick<Manifest, "text" | "locate">>();
  if (skill.manifest) opened.set(skill.manifest.file, skill.manifest);
  const open = (path: string): Pick<Manifest, "text" | "locate"> => {
    const known = opened.get(path);
    if (known) return known;
    const text = readTextAt(skill, path);
    const file = { text, locate: locator(text) };
    opened.set(path, file);
    return file;
  };
  return { textAt: (path) => open(path).text, locate: (path, offset) => open(path).locate(offset) };
}

function readTextAt(skill: Skill, path: string): string {
  const file = fileAt(skill, path);
  try {
    return file && file.size <= LIMITS.entryBytes ? textOf(file) : "";
  } catch {
    // Whatever ships the file reports why it cannot be read.
    return "";
  }
}
