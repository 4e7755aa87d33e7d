import { withFields } from "../manifest/fields.ts";
import { yamlFindings } from "../manifest/yaml-findings.ts";
import type { Rule } from "../rule.ts";

export const frontmatterYaml: Rule = {
  id: "frontmatter-yaml",
  scope: "manifest",
  severity: "error",
  essential: true,
  summary: { en: "The frontmatter is valid YAML", zh: "frontmatter 必须是有效的 YAML" },
  explanation: {
    en: "Some hosts repair invalid YAML and others drop the skill, so it can work for its author and for nobody else. The commonest cause is `: ` in an unquoted description. `--fix` quotes the value, escapes a quote or a backslash inside quotes, indents a wrapped line and turns tabs into spaces.",
    zh: "有的宿主会修补无效的 YAML，有的则直接丢弃技能，所以它可能只在作者自己那里能用。最常见的原因是未加引号的 description 中含有 `: `。`--fix` 会给值加引号、转义引号内的引号或反斜杠、给折行加缩进，并把制表符换成空格。",
  },
  examples: {
    bad: withFields("description: Recipe helper: converts units."),
    good: withFields('description: "Recipe helper: converts units."'),
  },
  check: (context) => yamlFindings(context, "frontmatter-yaml"),
};
