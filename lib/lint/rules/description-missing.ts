import { fieldOf } from "../../skill/manifest.ts";
import { isLacking, withFields } from "../manifest/fields.ts";
import { droppedFor } from "../manifest/hosts.ts";
import type { Rule } from "../rule.ts";

export const descriptionMissing: Rule = {
  id: "description-missing",
  scope: "manifest",
  severity: "error",
  essential: true,
  summary: { en: "The frontmatter has a description", zh: "frontmatter 必须有 description" },
  explanation: {
    en: "The description is all that the model knows of a skill when it chooses one. Without it most hosts drop the skill, and OpenCode hides it.",
    zh: "模型挑选技能时只能看到 description。缺少它时，多数宿主会丢弃该技能，OpenCode 会把它隐藏。",
  },
  examples: { bad: { "SKILL.md": "---\nname: demo\n---\n" }, good: withFields("name: demo") },
  *check(context) {
    if (!isLacking(context.manifest, "description")) return;
    const field = fieldOf(context.manifest, "description");
    yield {
      symptomOf: "no-description",
      range: field?.keyRange ?? [0, 3],
      drops: droppedFor(context, ["description-missing", "type"], "description"),
      message: field
        ? { en: "The description is empty.", zh: "description 为空。" }
        : { en: "The frontmatter has no description.", zh: "frontmatter 缺少 description。" },
      hint: { en: "Say what the skill does, and when to use it.", zh: "请说明技能做什么、何时使用。" },
    };
  },
};
