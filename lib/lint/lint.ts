import type { Diagnostic } from "../core/diagnostic.ts";
import { compareText } from "../core/paths.ts";
import { isConfigurableRule } from "../core/rule-ids.ts";
import type { Skill } from "../skill/skill.ts";
import { IGNORES_NOTHING, type IgnoreTest, ignoreTestFor } from "../source/lint-ignore.ts";
import { lintSettingsOf } from "../source/lint-preset.ts";
import { type LintConfig, type LintSettings, unknownRule } from "../source/lint-settings.ts";
import type { Target } from "../source/targets.ts";
import { SKILL_RULES } from "./all-rules.ts";
import { type AuthorSettings, applyAuthorSettings, commentReader } from "./author-settings.ts";
import { type SkillTexts, skillTexts } from "./context.ts";
import { type RuleSet, ruleSet, runRules } from "./engine.ts";
import { toDiagnostic } from "./rule.ts";
import { suppressionUnknownRule } from "./rules/suppression-unknown-rule.ts";

const EVERY_RULE = ruleSet(SKILL_RULES);
const ESSENTIAL_RULES = ruleSet(
  SKILL_RULES.filter(({ essential }) => essential).map((rule) => ({
    ...rule,
    check: (context) => [...rule.check(context)].filter(({ essential = true }) => essential),
  })),
);
const MAX_UNKNOWN_IDS = 20;

export interface LintOptions {
  /** Which of the skill's files `lint.ignore` covers. By default none. */
  readonly isIgnored?: IgnoreTest;
  /** By default every rule. */
  readonly rules?: RuleSet;
  /** For a caller that reads the same files afterwards. */
  readonly texts?: SkillTexts;
}

/** Everything that is wrong with a skill, the problems of reading it included, in the order of the text. Never throws. */
export function lint(skill: Skill, settings: LintSettings, options: LintOptions = {}): Diagnostic[] {
  const { isIgnored = IGNORES_NOTHING, rules = EVERY_RULE, texts = skillTexts(skill) } = options;
  const entry = skill.manifest?.file;
  const found = runRules(skill, settings, rules, texts);
  const commentsIn = commentReader(texts.textAt);
  const files = new Set(entry ? [entry] : []);
  for (const { file } of found) files.add(file);
  const all = found.concat(unknownIdsIn(files, commentsIn));
  return inTextOrder(
    applyAuthorSettings(all, { levels: settings.rules, preset: settings.preset, isIgnored, commentsIn }),
    entry,
  );
}

/** Lints the skill of a target as its configuration says. */
export function lintTarget(target: Target, skill: Skill): Diagnostic[] {
  return lint(skill, lintSettingsOf(target), { isIgnored: ignoreTestFor(target) });
}

/** Only what must hold for the output to be a skill at all. */
export function lintEssentials(skill: Skill, config: LintConfig): Diagnostic[] {
  // A drop for a reason of one host's own leaves the output a skill.
  const withoutDrops: LintSettings = {
    ...config,
    preset: "authoring",
    rules: { ...config.rules, "host-drops": "off" },
  };
  return lint(skill, withoutDrops, { rules: ESSENTIAL_RULES }).filter(({ severity }) => severity === "error");
}

function unknownIdsIn(files: Iterable<string>, commentsIn: AuthorSettings["commentsIn"]): Diagnostic[] {
  const found: Diagnostic[] = [];
  for (const file of files) {
    for (const { rules, start } of commentsIn(file)) {
      for (const id of rules) {
        if (found.length === MAX_UNKNOWN_IDS || isConfigurableRule(id)) continue;
        found.push(toDiagnostic(suppressionUnknownRule, unknownRule(id), { file, start }));
      }
    }
  }
  return found;
}

/** Sorts in place. The entry file comes first. */
export function inTextOrder(diagnostics: Diagnostic[], entry: string | undefined): Diagnostic[] {
  return diagnostics.sort(
    (a, b) =>
      Number(b.file === entry) - Number(a.file === entry) ||
      compareText(a.file, b.file) ||
      (a.start?.line ?? 0) - (b.start?.line ?? 0) ||
      (a.start?.column ?? 0) - (b.start?.column ?? 0),
  );
}
