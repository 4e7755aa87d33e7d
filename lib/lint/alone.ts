import type { Diagnostic } from "../core/diagnostic.ts";
import { travellingAlone } from "../skill/outside.ts";
import type { Skill } from "../skill/skill.ts";
import { ignoreTestFor } from "../source/lint-ignore.ts";
import { lintSettingsOf } from "../source/lint-preset.ts";
import type { Target } from "../source/targets.ts";
import { SKILL_RULES } from "./all-rules.ts";
import { ruleSet } from "./engine.ts";
import { lint } from "./lint.ts";

/** The rules that report a file which exists, but which a copy of the skill alone lacks. */
const IDS: ReadonlySet<string> = new Set([
  "ref-depth",
  "ref-not-shipped",
  "command-target",
  "python-import-outside",
  "script-import",
]);
const RULES = ruleSet(SKILL_RULES.filter(({ id }) => IDS.has(id)));

/** Warnings of what breaks when the skill is taken from its place. It is for commands that do not lint in full. */
export function findWhatBreaksAlone(target: Target, skill: Skill): Diagnostic[] {
  const settings = { ...lintSettingsOf(target), preset: "recommended" } as const;
  return lint(travellingAlone(skill), settings, { isIgnored: ignoreTestFor(target), rules: RULES })
    .filter(({ rule, severity }) => IDS.has(rule) && severity !== "info")
    .map((found) => ({ ...found, severity: "warn" }));
}
