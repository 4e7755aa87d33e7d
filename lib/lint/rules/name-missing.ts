import { stringify } from "yaml";
import { fieldOf } from "../../skill/manifest.ts";
import { nameProblem } from "../../skill/name.ts";
import { lineEndOf, replacing } from "../../skill/yaml-text.ts";
import { isLacking } from "../manifest/fields.ts";
import { droppedFor } from "../manifest/hosts.ts";
import type { Rule } from "../rule.ts";

export const nameMissing: Rule = {
  id: "name-missing",
  scope: "manifest",
  severity: "error",
  essential: true,
  summary: { en: "The frontmatter has a name", zh: "frontmatter 必须有 name" },
  explanation: {
    en: "The spec requires it. Some hosts fall back on the folder's name; Gemini CLI and OpenCode drop the skill. `--fix` writes the folder's name, if that is a valid one.",
    zh: "这是规范的要求。有的宿主会改用文件夹名，Gemini CLI 和 OpenCode 则会丢弃该技能。如果文件夹名是有效的名称，`--fix` 会把它写进去。",
  },
  examples: {
    bad: { "SKILL.md": "---\ndescription: Rescales recipes.\n---\n" },
    good: { "SKILL.md": "---\nname: demo\ndescription: Rescales recipes.\n---\n" },
  },
  *check(context) {
    if (!isLacking(context.manifest, "name")) return;
    const { manifest, skill } = context;
    const field = fieldOf(manifest, "name");
    const [start = 0] = manifest.frontmatter?.range ?? [];
    // Under YAML 1.1 more words need quotes, and some hosts read that.
    const line = `name: ${stringify(skill.folderName, { version: "1.1" }).trim()}`;
    const fix = field
      ? replacing(
          [field.keyRange[0], field.valueRange[1]],
          manifest.text[field.valueRange[1]] === "#" ? `${line} ` : line,
        )
      : replacing([start, start], line + lineEndOf(manifest.text));
    yield {
      symptomOf: "no-name",
      range: field?.keyRange ?? [0, 3],
      drops: droppedFor(context, ["name-missing", "type"], "name"),
      message: field
        ? { en: "The name is empty.", zh: "name 为空。" }
        : { en: "The frontmatter has no name.", zh: "frontmatter 缺少 name。" },
      hint: { en: "Add one, the same as the folder's.", zh: "请添加 name，并与文件夹同名。" },
      fix: nameProblem(skill.folderName) ? undefined : fix,
    };
  },
};
