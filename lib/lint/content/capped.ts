import type { Rule } from "../rule.ts";

const MOST_FINDINGS = 1000;

/** The same rule, but one that stops, and says so, where a file holds more findings than anyone would read. */
export function capped(rule: Rule): Rule {
  return {
    ...rule,
    *check(subject) {
      let count = 0;
      for (const finding of rule.check(subject)) {
        if (++count > MOST_FINDINGS) {
          yield {
            severity: finding.severity,
            message: {
              en: `This rule has more than ${MOST_FINDINGS} findings, and the rest are not listed.`,
              zh: `此规则的结果超过 ${MOST_FINDINGS} 条，其余的不再列出。`,
            },
          };
          return;
        }
        yield finding;
      }
    },
  };
}
