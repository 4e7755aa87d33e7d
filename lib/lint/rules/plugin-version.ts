import { relativePosix } from "../../core/paths.ts";
import { definitionsOf } from "../../plugins/plugin.ts";
import { atValue, withEntry, withManifest } from "../plugin/findings.ts";
import type { PluginRule } from "../rule.ts";

const released = withManifest({ version: "1.1.0" });

export const pluginVersion: PluginRule = {
  id: "plugin-version",
  severity: "warn",
  summary: { en: "A plugin has one version", zh: "一个插件只应有一个版本号" },
  explanation: {
    en: "Claude Code goes by the version in `plugin.json`, and offers no update until that changes. A newer version in the marketplace's entry is therefore a release that reaches nobody. An older one there, or another version in another host's manifest, is an info.",
    zh: "Claude Code 以 `plugin.json` 中的版本号为准，在它改变之前不会提供更新。因此市场条目中更新的版本号不会到达任何用户。条目中的版本号较旧，或其他宿主的清单中版本号不同，则只是提示。",
  },
  examples: {
    bad: { ...withEntry({ source: "./", version: "1.2.0" }), ...released },
    good: { ...withEntry({ source: "./" }), ...released },
  },
  *checkFolder({ root, plugins }) {
    const main = plugins.find(({ manifest }) => typeof manifest?.data.version === "string");
    if (!main?.manifest) return;
    const wanted = String(main.manifest.data.version);
    const where = relativePosix(root, main.manifest.path);
    for (const { file, at, data } of plugins.filter(({ name }) => name === main.name).flatMap(definitionsOf)) {
      const { version } = data;
      if (typeof version !== "string" || version === wanted) continue;
      const isEntry = at.length > 0 && main.format === "claude";
      yield {
        ...atValue(file, [...at, "version"]),
        severity: isEntry && version.localeCompare(wanted, "en", { numeric: true }) > 0 ? "warn" : "info",
        message: {
          en: `The version is ${version} here, but ${wanted} in the plugin's ${where}.`,
          zh: `此处的版本号是 ${version}，但插件的 ${where} 中是 ${wanted}。`,
        },
        hint: isEntry
          ? {
              en: "Claude Code goes by plugin.json. Keep the version only there.",
              zh: "Claude Code 以 plugin.json 为准。请只在那里写版本号。",
            }
          : { en: "Make them the same.", zh: "请让两者保持一致。" },
      };
    }
  },
};
