// How grave a finding is: the configuration's level for its rule, else its own as far as the preset allows.
import { SEVERITIES, type Severity } from "../core/diagnostic.ts";
import type { LintSettings } from "../source/lint-settings.ts";
import type { ListedRule } from "./rule.ts";

export type RuleLevel = Severity | "off";

export const isGraver = (a: Severity, b: Severity): boolean => SEVERITIES.indexOf(a) < SEVERITIES.indexOf(b);

/** The level of a rule, or of one of its findings that has a `severity` of its own. */
export function ruleLevel(
  rule: Pick<ListedRule, "id" | "severity" | "recommended">,
  { rules, preset }: Pick<LintSettings, "rules" | "preset">,
  severity: Severity = rule.severity,
): RuleLevel {
  const most = preset === "recommended" ? rule.recommended : undefined;
  return rules[rule.id] ?? (most === "off" || (most && isGraver(severity, most)) ? most : severity);
}
