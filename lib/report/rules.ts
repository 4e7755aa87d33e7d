import { UsageError } from "../core/errors.ts";
import { translate } from "../core/locale.ts";
import { CONFIGURABLE_RULE_IDS, RULE_IDS } from "../core/rule-ids.ts";
import type { HostId } from "../hosts/table.ts";
import { ALL_RULES } from "../lint/all-rules.ts";
import { type RuleLevel, ruleLevel } from "../lint/levels.ts";
import type { ListedRule } from "../lint/rule.ts";
import { configFinder } from "../source/config.ts";
import { FIRM_RULES } from "../source/firm-rules.ts";
import { type LintPreset, unknownRule } from "../source/lint-settings.ts";
import { findWorkspace } from "../source/workspace.ts";
import { columns } from "./columns.ts";
import { line, type Reporter } from "./reporter.ts";
import { RULE_MANUAL, ruleMarkdown } from "./rule-manual.ts";

export interface RulesReport {
  /** Each with the level that it has in this folder, for these hosts. */
  readonly rules: readonly (ListedRule & { readonly level: RuleLevel })[];
  /** The configured one, else that of a workspace's own skills, or of a folder outside any. */
  readonly preset: LintPreset;
  /** Whether one rule was asked for. */
  readonly explains: boolean;
}

/** With no id, the rules that a configuration may name. An id may be that of any diagnostic. */
export function lookUpRules(
  id: string | undefined,
  { cwd, hosts: chosen }: { readonly cwd: string; readonly hosts: readonly HostId[] },
): RulesReport {
  const rules = id === undefined ? ALL_RULES : RULE_MANUAL.filter((rule) => rule.id === id.toLowerCase());
  if (id !== undefined && rules.length === 0) {
    const { message, hint } = unknownRule(id, RULE_IDS);
    throw new UsageError("unknown_rule", message, { hint });
  }
  const settings = configFinder(CONFIGURABLE_RULE_IDS)(cwd).lint;
  const hosts = chosen.length > 0 ? chosen : settings.hosts;
  const preset = settings.preset ?? (findWorkspace(cwd) === undefined ? "recommended" : "authoring");
  const levelOf = (rule: ListedRule): RuleLevel =>
    rule.onlyFor && !hosts.includes(rule.onlyFor) ? "off" : ruleLevel(rule, { ...settings, preset });
  return { rules: rules.map((rule) => ({ ...rule, level: levelOf(rule) })), preset, explains: id !== undefined };
}

const FIRM = { en: " (cannot be turned off)", zh: "（无法关闭）" };

export const rulesReporter: Reporter<RulesReport> = {
  text({ rules, preset, explains }, { locale, paint, say }) {
    if (explains) return rules.map((rule) => line.result(ruleMarkdown(rule, locale)));
    const note = {
      en: `These are the levels here, with the ${preset} preset. skillz rules <id> explains a rule.`,
      zh: `以上是此处使用 ${preset} 预设时的级别。运行 skillz rules <id> 可查看某条规则的说明。`,
    };
    const rows = rules.map(({ id, level, summary }) => [
      paint.bold(id),
      level,
      say(summary) + (FIRM_RULES.includes(id) ? paint.dim(say(FIRM)) : ""),
    ]);
    return [line.result(columns(rows)), line.note(say(note))];
  },
  json: ({ rules, preset, explains }, { locale }) => ({
    preset,
    rules: rules.map(({ id, severity, recommended = severity, level, summary, explanation, examples }) => ({
      id,
      severity,
      recommended,
      level,
      summary: translate(summary, locale),
      explanation: translate(explanation, locale),
      examples: explains ? examples : undefined,
    })),
  }),
};
