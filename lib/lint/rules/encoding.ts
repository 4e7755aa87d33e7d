import { droppedFor } from "../manifest/hosts.ts";
import type { Rule } from "../rule.ts";

const TEXT = "---\nname: demo\ndescription: Rescales recipes.\n---\n";

export const encoding: Rule = {
  id: "encoding",
  scope: "manifest",
  severity: "error",
  essential: true,
  summary: { en: "SKILL.md is UTF-8", zh: "SKILL.md 必须是 UTF-8 编码" },
  explanation: {
    en: "One byte of Latin-1 or GBK makes Codex drop the skill, and the other hosts show a replacement character. Only Gemini CLI reads UTF-16, which Windows PowerShell writes by default. `--fix` converts UTF-16. It leaves other encodings alone, as their bytes do not say which one they are.",
    zh: "只要有一个 Latin-1 或 GBK 字节，Codex 就会丢弃该技能，其他宿主则显示替换字符。Windows PowerShell 默认写出的 UTF-16 只有 Gemini CLI 能读。`--fix` 会转换 UTF-16；其他编码无法仅凭字节判断，因此不做改动。",
  },
  examples: { bad: { "SKILL.md": TEXT.replace(/./gs, "$&\0") }, good: { "SKILL.md": TEXT } },
  *check(context) {
    const { problems, frontmatter } = context.manifest;
    const problem = problems.find(({ rule }) => rule === "encoding");
    if (!problem) return;
    const { range, message, hint, fix } = problem;
    const drops = droppedFor(context, frontmatter ? ["encoding"] : ["encoding", "frontmatter-missing"]);
    yield { range, message, hint, fix, drops, severity: frontmatter || fix ? "warn" : "error" };
  },
};
