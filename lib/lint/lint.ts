import { type Diagnostic, locator, type Position } from "../core/diagnostic.ts";
import { textOf } from "../core/files.ts";
import type { Skill } from "../skill/skill.ts";
import { CONTENT_RULES } from "./content-rules.ts";
import { MANIFEST_RULES } from "./manifest-rules.ts";
import type { Rule } from "./rule.ts";
import type { LintSettings } from "./settings.ts";

export const RULES: readonly Rule[] = [...MANIFEST_RULES, ...CONTENT_RULES];

/** Everything that is wrong with a skill, the problems of reading it included. Never throws. */
export function lint(skill: Skill, settings: LintSettings): Diagnostic[] {
  return applyRules(skill, settings, RULES);
}

/** Only what must hold for the output to be a skill at all. */
export function lintEssentials(skill: Skill, settings: LintSettings): Diagnostic[] {
  return applyRules(
    skill,
    settings,
    RULES.filter((rule) => rule.essential),
  );
}

function applyRules(skill: Skill, settings: LintSettings, rules: readonly Rule[]): Diagnostic[] {
  const { manifest } = skill;
  if (!manifest) return [...skill.problems];
  const diagnostics = [...skill.problems, ...manifest.problems];
  const locators = new Map([[manifest.file, manifest.locate]]);
  const locate = (path: string, offset: number): Position => {
    const file = skill.files.get(path);
    const known = locators.get(path) ?? locator(file ? textOf(file) : "");
    locators.set(path, known);
    return known(offset);
  };
  const subject = { skill, manifest, settings, hosts: settings.hosts };
  for (const rule of rules) {
    const level = settings.rules[rule.id];
    if (level === "off") continue;
    for (const { range, file = manifest.file, severity, ...finding } of rule.check(subject)) {
      const [start, end] = range?.map((offset) => locate(file, offset)) ?? [];
      diagnostics.push({ ...finding, rule: rule.id, severity: level ?? severity ?? rule.severity, file, start, end });
    }
  }
  return diagnostics;
}
