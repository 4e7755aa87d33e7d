import { UsageError } from "../../lib/core/errors.ts";
import { translate } from "../../lib/core/locale.ts";
import { parseHostIds } from "../../lib/hosts/table.ts";
import { ALL_RULES, RULE_IDS } from "../../lib/lint/all-rules.ts";
import type { ListedRule } from "../../lib/lint/rule.ts";
import { unknownRule } from "../../lib/lint/settings.ts";
import { columns } from "../../lib/report/columns.ts";
import { RULE_MANUAL, ruleMarkdown } from "../../lib/report/rule-manual.ts";
import { configFinder } from "../../lib/source/config.ts";
import { defineCommand } from "../cli/command.ts";

export default defineCommand({
  listed: ["verify", 3],
  summary: { en: "List the lint rules, or explain one", zh: "列出检查规则，或解释其中一条" },
  usage: "[id]",
  flags: {
    host: {
      value: "ID",
      repeatable: true,
      description: { en: "Show as off the rules that are for other hosts", zh: "把只针对其他宿主的规则显示为 off" },
    },
  },
  examples: ["skillz rules", "skillz rules description-cut", "skillz rules --host claude-ai --json"],
  run({ cwd, json, locale, terminal }, [id], flags) {
    const rules = id === undefined ? ALL_RULES : RULE_MANUAL.filter((rule) => rule.id === id.toLowerCase());
    if (rules.length === 0) {
      const { message, hint } = unknownRule(id ?? "", RULE_IDS);
      throw new UsageError("unknown_rule", message, { hint });
    }
    const settings = configFinder(RULE_IDS)(cwd).lint;
    const chosen = parseHostIds(flags.host);
    const hosts = chosen.length > 0 ? chosen : settings.hosts;
    const levelOf = ({ id, severity, onlyFor }: ListedRule): string =>
      onlyFor && !hosts.includes(onlyFor) ? "off" : (settings.rules[id] ?? severity);
    if (json) {
      const entries = rules.map((rule) => ({
        id: rule.id,
        severity: rule.severity,
        level: levelOf(rule),
        summary: translate(rule.summary, locale),
        explanation: translate(rule.explanation, locale),
        examples: id === undefined ? undefined : rule.examples,
      }));
      terminal.json({ rules: entries });
    } else if (id === undefined) {
      terminal.print(
        columns(rules.map((rule) => [terminal.paint.bold(rule.id), levelOf(rule), terminal.say(rule.summary)])),
      );
    } else for (const rule of rules) terminal.print(ruleMarkdown(rule, locale));
    return true;
  },
});
