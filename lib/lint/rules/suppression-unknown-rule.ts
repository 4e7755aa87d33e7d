import type { ListedRule } from "../rule.ts";

const skill = (rule: string): string =>
  `---\nname: demo\n# skillz-disable-next-line ${rule}\ndescription: Rescales recipes.\n---\n`;

export const suppressionUnknownRule: ListedRule = {
  id: "suppression-unknown-rule",
  severity: "warn",
  summary: { en: "A comment disables a rule that exists", zh: "注释中禁用的规则必须存在" },
  explanation: {
    en: "A `skillz-disable` comment with a misspelt id disables nothing. Put a reason after ` -- `, so that it is not read as an id.",
    zh: "`skillz-disable` 注释中的规则名拼错时，不会禁用任何规则。说明文字请写在 ` -- ` 之后，以免被当作规则名。",
  },
  examples: { bad: { "SKILL.md": skill("description-lenght") }, good: { "SKILL.md": skill("description-length") } },
};
