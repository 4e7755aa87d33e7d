import { droppedFor } from "../manifest/hosts.ts";
import type { Rule } from "../rule.ts";

const TEXT = "---\nname: demo\ndescription: Rescales recipes.\n---\n";

export const bom: Rule = {
  id: "bom",
  scope: "manifest",
  severity: "error",
  summary: { en: "SKILL.md has no byte order mark", zh: "SKILL.md 不能带字节顺序标记（BOM）" },
  explanation: {
    en: "Some Windows editors put three invisible bytes before the first `---`. Codex then finds no frontmatter. `--fix` removes them.",
    zh: "某些 Windows 编辑器会在第一个 `---` 之前加上三个不可见的字节，Codex 因此找不到 frontmatter。`--fix` 会删除它们。",
  },
  examples: { bad: { "SKILL.md": `\ufeff${TEXT}` }, good: { "SKILL.md": TEXT } },
  *check(context) {
    const { bytes } = context.manifest;
    if (bytes[0] !== 0xef || bytes[1] !== 0xbb || bytes[2] !== 0xbf) return;
    yield {
      range: [0, 0],
      severity: "warn",
      drops: droppedFor(context, ["bom"]),
      message: { en: "The file starts with a byte order mark (BOM).", zh: "文件以字节顺序标记（BOM）开头。" },
      hint: { en: "Save it as UTF-8 without a BOM.", zh: "请以不带 BOM 的 UTF-8 编码保存。" },
      fix: { edits: [], recodeFrom: "utf-8" },
    };
  },
};
