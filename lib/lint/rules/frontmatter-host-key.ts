import { HOST_IDS, HOSTS, type HostId, SPEC_KEYS } from "../../hosts/table.ts";
import { distinctFields, KNOWN_KEYS, withFields } from "../manifest/fields.ts";
import type { Rule } from "../rule.ts";

export const frontmatterHostKey: Rule = {
  id: "frontmatter-host-key",
  scope: "manifest",
  severity: "info",
  summary: { en: "A key that only some hosts define", zh: "只有部分宿主定义的键" },
  explanation: {
    en: "Other hosts ignore it: Codex, Gemini CLI and OpenCode offer a skill to the model in spite of `disable-model-invocation`. Claude.ai refuses any key beyond the spec's six, so where that host is chosen this is an error. A key that every chosen host defines is not reported.",
    zh: "其他宿主会忽略它：即使写了 `disable-model-invocation`，Codex、Gemini CLI 和 OpenCode 仍会把技能提供给模型。Claude.ai 拒绝规范六个键之外的任何键，因此选用该宿主时这是错误。所有所选宿主都定义的键不会被报告。",
  },
  examples: {
    bad: withFields("disable-model-invocation: true"),
    good: withFields("license: MIT"),
    hosts: ["claude-ai"],
  },
  *check({ manifest, hosts }) {
    for (const { key, keyRange } of distinctFields(manifest)) {
      const defines = (host: HostId): boolean => key in HOSTS[host].extraKeys;
      if (!KNOWN_KEYS.has(key) || SPEC_KEYS.includes(key) || hosts.every(defines)) continue;
      const owners = HOST_IDS.filter(defines);
      const drops = hosts.filter((host) => HOSTS[host].loader.onlyKeys?.includes(key) === false);
      yield {
        range: keyRange,
        drops,
        message: {
          en: `The key "${key}" is not in the spec, and works only in ${owners.join(", ")}.`,
          zh: `键“${key}”不在规范中，只在 ${owners.join("、")} 中生效。`,
        },
        hint:
          drops.length > 0
            ? { en: "Remove it before you upload the skill.", zh: "上传技能之前请将它删除。" }
            : undefined,
      };
    }
  },
};
