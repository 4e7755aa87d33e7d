import { withFields } from "../manifest/fields.ts";
import { yamlFindings } from "../manifest/yaml-findings.ts";
import type { Rule } from "../rule.ts";

export const frontmatterDuplicateKey: Rule = {
  id: "frontmatter-duplicate-key",
  scope: "manifest",
  severity: "error",
  essential: true,
  summary: { en: "No key appears twice", zh: "同一个键不能出现两次" },
  explanation: {
    en: "YAML forbids it, and most hosts drop the skill. `--fix` removes the second entry only where it is an exact copy of the first.",
    zh: "YAML 不允许重复的键，多数宿主会因此丢弃该技能。只有第二项与第一项完全相同时，`--fix` 才会删除它。",
  },
  examples: { bad: withFields("license: MIT\nlicense: MIT"), good: withFields("license: MIT") },
  check: (context) => yamlFindings(context, "frontmatter-duplicate-key"),
};
