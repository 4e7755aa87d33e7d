import type { Range } from "../../core/diagnostic.ts";
import type { HostId } from "../../hosts/table.ts";
import { fieldOf, type Manifest } from "../../skill/manifest.ts";
import { withFields } from "../manifest/fields.ts";
import { type Drop, dropsOf } from "../manifest/hosts.ts";
import type { Rule } from "../rule.ts";

/** Runs last, on the hosts whose drop no other finding has explained. */
export const hostDrops: Rule = {
  id: "host-drops",
  severity: "error",
  summary: { en: "No targeted host drops the skill for a reason of its own", zh: "目标宿主不应因自身的限制而丢弃技能" },
  explanation: {
    en: "Hosts have limits that the spec lacks. OpenClaw drops a SKILL.md over 256,000 bytes, Copilot CLI counts an emoji as two characters, and Claude.ai refuses an XML tag in the description, `claude` in the name or more than 200 files. This rule reports each drop that no other rule explains. `skillz hosts` shows every host's verdict.",
    zh: "宿主有一些规范之外的限制：OpenClaw 会丢弃超过 256000 字节的 SKILL.md，Copilot CLI 把一个 emoji 算作两个字符，Claude.ai 拒绝 description 中的 XML 标签、name 中的 `claude` 以及超过 200 个文件的技能。凡是其他规则没有解释的丢弃，都由此规则报告。`skillz hosts` 可查看每个宿主的结论。",
  },
  examples: {
    bad: withFields("description: Rescales the <recipe> element."),
    good: withFields("description: Rescales the recipe element."),
    hosts: ["claude-ai"],
  },
  *check(subject) {
    const byReason = new Map<string, { drop: Drop; drops: HostId[] }>();
    for (const drop of dropsOf(subject)) {
      const group = byReason.get(drop.reason.en) ?? { drop, drops: [] };
      group.drops.push(drop.host);
      byReason.set(drop.reason.en, group);
    }
    for (const { drop, drops } of byReason.values()) {
      const { en, zh } = drop.reason;
      yield {
        range: rangeOf(subject.manifest, drop),
        drops,
        message: {
          en: `${en.replace(/^(?:the|there|invalid|no) /, (word) => word.charAt(0).toUpperCase() + word.slice(1))}.`,
          zh: `${zh}。`,
        },
        hint: {
          en: "If the skill is not meant for that host, leave it out of lint.hosts.",
          zh: "如果技能不面向该宿主，请把它从 lint.hosts 中去掉。",
        },
      };
    }
  },
};

function rangeOf(manifest: Manifest, { key, line }: Drop): Range | undefined {
  if (line === undefined) return key === undefined ? undefined : fieldOf(manifest, key)?.valueRange;
  const lines = manifest.text.split("\n", line);
  const end = lines.join("\n").length;
  return [end - (lines.at(-1)?.length ?? 0), end];
}
