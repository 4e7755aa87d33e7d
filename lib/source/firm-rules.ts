// The rules that cannot be turned off: whatever their level, a skill with such an error cannot be copied whole or safely.
import type { Diagnostic } from "../core/diagnostic.ts";
import { joinSentences, type Message } from "../core/locale.ts";
import type { RuleId } from "../core/rule-ids.ts";
import type { LintConfig } from "./lint-settings.ts";

export const FIRM_RULES: readonly RuleId[] = [
  "entry-missing",
  "unreadable",
  "limit",
  "symlink-outside",
  "symlink-broken",
  "private-key",
];

export const firmRuleNote = (id: string): Message => ({
  en: `${id} cannot be turned off: a lower level quiets lint, but the skill is still not built or installed.`,
  zh: `${id} 无法关闭：降低级别只影响 lint，技能仍然不会被构建或安装。`,
});

const isLowered = (id: string, { rules }: LintConfig): boolean => (rules[id] ?? "error") !== "error";

/** Those of the rules that one of the configurations tries to lower. */
export function loweredFirmRules(targets: readonly { readonly config: { readonly lint: LintConfig } }[]): RuleId[] {
  return FIRM_RULES.filter((id) => targets.some(({ config }) => isLowered(id, config.lint)));
}

/** For a problem that stops a skill from shipping. Where the author has lowered its rule, the hint says so. */
export function withFirmRuleNote(problem: Diagnostic, config: LintConfig): Diagnostic {
  const { rule, severity, hint } = problem;
  return severity === "error" && isLowered(rule, config)
    ? { ...problem, hint: joinSentences(hint, firmRuleNote(rule)) }
    : problem;
}
