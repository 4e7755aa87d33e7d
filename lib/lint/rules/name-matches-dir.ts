import { fieldOf } from "../../skill/manifest.ts";
import { toValidName } from "../../skill/name.ts";
import type { RuleContext } from "../context.ts";
import { textField } from "../manifest/fields.ts";
import { droppedFor } from "../manifest/hosts.ts";
import type { Rule } from "../rule.ts";

export const nameMatchesDir: Rule = {
  id: "name-matches-dir",
  scope: "manifest",
  severity: "error",
  summary: { en: "The name is the folder's name", zh: "name 必须与文件夹同名" },
  explanation: {
    en: "The spec requires it. VS Code drops a skill whose name differs from its folder, and Claude.ai refuses the upload. Under `recommended` it is an info where the folder is a plugin's `skills` itself, the root of a repository, or inside another skill.",
    zh: "这是规范的要求。名称与文件夹不一致时，VS Code 会丢弃该技能，Claude.ai 会拒绝上传。在 `recommended` 预设下，如果该文件夹就是插件的 `skills` 目录、仓库的根目录，或位于另一个技能之内，则只给出提示。",
  },
  examples: {
    bad: { "SKILL.md": "---\nname: recipes\ndescription: Rescales recipes.\n---\n" },
    good: { "SKILL.md": "---\nname: demo\ndescription: Rescales recipes.\n---\n" },
  },
  *check(context) {
    const { manifest } = context;
    const { folderName } = context.skill;
    const name = textField(manifest, "name");
    if (name === undefined || name.normalize("NFKC") === folderName.normalize("NFKC")) return;
    const drops = droppedFor(context, ["name-mismatch"]);
    const isMild = context.settings.preset === "recommended" && drops.length === 0 && isNamedByOthers(context);
    yield {
      severity: isMild ? "info" : "error",
      // `Daily Report` in daily-report/ is one mistake, not two.
      symptomOf: toValidName(name) === folderName ? "name-spelling" : undefined,
      drops,
      range: fieldOf(manifest, "name")?.valueRange,
      message: {
        en: `The name is "${name}", but the folder is "${folderName}".`,
        zh: `name 是“${name}”，但文件夹名是“${folderName}”。`,
      },
      hint: { en: "Rename one to match the other.", zh: "请重命名其中之一，使两者一致。" },
    };
  },
};

/** Whether the folder's name comes from the layout of a plugin or an outer skill, or from whoever cloned the repository. */
function isNamedByOthers({ skill }: RuleContext): boolean {
  const { kind, repository } = skill.outside.travel();
  return repository === "." || kind === "nested" || (kind === "plugin" && skill.folderName === "skills");
}
