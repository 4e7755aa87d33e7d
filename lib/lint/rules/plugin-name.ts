import type { MarketplaceEntry } from "../../plugins/marketplace.ts";
import type { PluginFinder } from "../../plugins/plugin.ts";
import { atValue, withEntry, withManifest } from "../plugin/findings.ts";
import type { FileFinding, PluginRule } from "../rule.ts";

const entry = { name: "kitchen", source: "./" };
const twice = { name: "home", owner: { name: "Cook" }, plugins: [entry, entry] };

export const pluginName: PluginRule = {
  id: "plugin-name",
  severity: "error",
  summary: {
    en: "Each entry of a marketplace has its plugin's own name",
    zh: "市场的每个条目都应使用其插件自己的名称",
  },
  explanation: {
    en: "Of two entries with one name, only one can be installed. Codex refuses a plugin whose manifest has another name than its entry; Claude Code installs it, so in Claude's marketplace that is an info.",
    zh: "两个条目同名时，只有一个能被安装。清单中的名称与条目不一致时，Codex 会拒绝该插件；Claude Code 仍会安装，所以在 Claude 的市场中这只是提示。",
  },
  examples: {
    bad: { ".claude-plugin/marketplace.json": `${JSON.stringify(twice)}\n` },
    good: { ...withEntry(entry), ...withManifest() },
  },
  *checkFolder({ marketplaces, finder }) {
    for (const { entries, file } of marketplaces) {
      const seen = new Set<string>();
      for (const entry of entries) {
        const { name } = entry.data;
        if (typeof name !== "string") continue;
        if (seen.has(name)) {
          yield {
            ...atValue(file, [...entry.at, "name"]),
            message: { en: `An earlier entry is named "${name}" too.`, zh: `前面已有名为“${name}”的条目。` },
            hint: { en: "Rename or remove one of them.", zh: "请重命名或删除其中一个。" },
          };
        } else yield* otherName(entry, name, finder);
        seen.add(name);
      }
    }
  },
};

function* otherName(
  { source, file, at, format }: MarketplaceEntry,
  name: string,
  finder: PluginFinder,
): Generator<FileFinding> {
  const plugins = source ? finder.pluginsAt(source.folder) : [];
  // The order in which Codex looks for a manifest.
  const own = ["agent-plugins", "codex", "claude"]
    .flatMap((wanted) => plugins.find((plugin) => plugin.format === wanted)?.manifest ?? [])
    .at(0)?.data.name;
  if (typeof own !== "string" || own === name) return;
  yield {
    ...atValue(file, [...at, "name"]),
    severity: format === "claude" ? "info" : "error",
    concerns: ["codex"],
    message: {
      en: `The plugin's manifest names it "${own}", so Codex refuses to install it as "${name}".`,
      zh: `插件的清单把它命名为“${own}”，因此 Codex 拒绝以“${name}”安装它。`,
    },
    hint: { en: "Use one name in both.", zh: "请在两处使用同一个名称。" },
  };
}
