import { droppedFor, dropsOf, misreadBy } from "../manifest/hosts.ts";
import type { Rule } from "../rule.ts";

const TEXT = "---\nname: demo\ndescription: Rescales recipes.\n---\n";

export const frontmatterFence: Rule = {
  id: "frontmatter-fence",
  scope: "manifest",
  severity: "error",
  essential: true,
  summary: {
    en: "The file starts with frontmatter between two --- lines",
    zh: "文件必须以两行 --- 之间的 frontmatter 开头",
  },
  explanation: {
    en: "A blank line or a comment above the opening `---` makes Claude Code lose the frontmatter, and every other measured host drop the skill. `--fix` moves what stands there below the frontmatter, and mends a mistyped or missing fence where it is plain where the entries end. A file with no frontmatter needs its author to write a description.",
    zh: "开头的 `---` 之前哪怕只有一个空行或一条注释，Claude Code 就会读不到 frontmatter，其他实测的宿主都会丢弃该技能。`--fix` 会把这些内容移到 frontmatter 之后；如果能明确判断各项在哪里结束，也会补上或改正分隔线。完全没有 frontmatter 的文件需要作者自己写 description。",
  },
  examples: { bad: { "SKILL.md": `<!-- Draft -->\n${TEXT}` }, good: { "SKILL.md": `${TEXT}<!-- Draft -->\n` } },
  *check(context) {
    const { problems, frontmatter } = context.manifest;
    const problem = problems.find(({ rule }) => rule === "frontmatter-fence");
    if (!problem) return;
    const { range, message, hint, fix } = problem;
    if (frontmatter) {
      const drops = droppedFor(context, ["frontmatter-missing", "frontmatter-unclosed"]);
      yield { range, message, hint, fix, drops, cuts: misreadBy(context), severity: "warn" };
    } else {
      // Hosts that find other fences than ours fail on what lies between them.
      const drops = dropsOf(context).filter(({ cause }) => !["entry-name", "encoding", "bom"].includes(cause));
      yield { range, message, hint, fix, drops: drops.map(({ host }) => host) };
    }
  },
};
