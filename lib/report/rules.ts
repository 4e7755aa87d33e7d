import { UsageError } from "../core/errors.ts";
import { translate } from "../core/locale.ts";
import { CONFIGURABLE_RULE_IDS, RULE_IDS } from "../core/rule-ids.ts";
import type { HostId } from "../hosts/table.ts";
import { ALL_RULES } from "../lint/all-rules.ts";
import type { ListedRule } from "../lint/rule.ts";
import { configFinder } from "../source/config.ts";
import { type LintSettings, unknownRule } from "../source/lint-settings.ts";
import { columns } from "./columns.ts";
import { line, type Reporter } from "./reporter.ts";
import { RULE_MANUAL, ruleMarkdown } from "./rule-manual.ts";

export interface RulesReport {
  /** Each with the level that it has in this folder, for these hosts. */
  readonly rules: readonly (ListedRule & { readonly level: LintSettings["rules"][string] })[];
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
  const levelOf = ({ id, severity, onlyFor }: ListedRule): LintSettings["rules"][string] =>
    onlyFor && !hosts.includes(onlyFor) ? "off" : (settings.rules[id] ?? severity);
  return { rules: rules.map((rule) => ({ ...rule, level: levelOf(rule) })), explains: id !== undefined };
}

export const rulesReporter: Reporter<RulesReport> = {
  text({ rules, explains }, { locale, paint, say }) {
    if (explains) return rules.map((rule) => line.result(ruleMarkdown(rule, locale)));
    return [line.result(columns(rules.map(({ id, level, summary }) => [paint.bold(id), level, say(summary)])))];
  },
  json: ({ rules, explains }, { locale }) => ({
    rules: rules.map(({ id, severity, level, summary, explanation, examples }) => ({
      id,
      severity,
      level,
      summary: translate(summary, locale),
      explanation: translate(explanation, locale),
      examples: explains ? examples : undefined,
    })),
  }),
};
