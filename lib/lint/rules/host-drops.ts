import type { Range } from "../../core/diagnostic.ts";
import type { Message } from "../../core/locale.ts";
import type { HostId } from "../../hosts/table.ts";
import { fieldOf, type Manifest } from "../../skill/manifest.ts";
import type { RuleContext } from "../context.ts";
import { withFields } from "../manifest/fields.ts";
import { type Drop, dropsOf } from "../manifest/hosts.ts";
import type { Finding, ListedRule } from "../rule.ts";

export const hostDrops: ListedRule = {
  id: "host-drops",
  severity: "error",
  summary: { en: "No chosen host drops the skill for a reason of its own", zh: "所选宿主不应因自身的限制而丢弃技能" },
  explanation: {
    en: "Hosts have limits that the spec lacks. OpenClaw drops a SKILL.md over 256,000 bytes, Copilot CLI counts an emoji as two characters, and Claude.ai refuses an XML tag in the description, `claude` in the name or more than 200 files. This rule reports each drop that no other rule explains. `skillz hosts` shows every host's verdict.",
    zh: "宿主有一些规范之外的限制：OpenClaw 会丢弃超过 256000 字节的 SKILL.md，Copilot CLI 把一个 emoji 算作两个字符，Claude.ai 拒绝 description 中的 XML 标签、name 中的 `claude` 以及超过 200 个文件的技能。凡是其他规则没有解释的丢弃，都由此规则报告。`skillz hosts` 可查看每个宿主的结论。",
  },
  examples: {
    bad: withFields("description: Rescales the <recipe> element."),
    good: withFields("description: Rescales the recipe element."),
    hosts: ["claude-ai"],
  },
};

/** The engine's step after the rules: a finding for each reason why a host that no rule has named drops the skill. */
export function unexplainedDrops(context: RuleContext, explained: ReadonlySet<HostId>): Finding[] {
  const byReason = new Map<string, { drop: Drop; drops: HostId[] }>();
  for (const drop of dropsOf(context).filter(({ host }) => !explained.has(host))) {
    const group = byReason.get(drop.reason.en) ?? { drop, drops: [] };
    group.drops.push(drop.host);
    byReason.set(drop.reason.en, group);
  }
  return [...byReason.values()].map(({ drop, drops }) => ({
    range: rangeOf(context.manifest, drop),
    drops,
    message: asSentence(drop),
    hint: {
      en: "If the skill is not meant for that host, leave it out of lint.hosts.",
      zh: "如果技能不面向该宿主，请把它从 lint.hosts 中去掉。",
    },
  }));
}

function asSentence({ reason: { en, zh }, startsWithName }: Drop): Message {
  return { en: `${startsWithName ? en : en.charAt(0).toUpperCase() + en.slice(1)}.`, zh: `${zh}。` };
}

function rangeOf(manifest: Manifest, { key, line }: Drop): Range | undefined {
  if (line === undefined) return key === undefined ? undefined : fieldOf(manifest, key)?.valueRange;
  const lines = manifest.text.split("\n", line);
  const end = lines.join("\n").length;
  return [end - (lines.at(-1)?.length ?? 0), end];
}
