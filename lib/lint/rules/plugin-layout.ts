import { join } from "node:path";
import { isFile, listEntries, statIfExists } from "../../core/disk.ts";
import { isWithin } from "../../core/paths.ts";
import { DEFAULT_COMPONENTS } from "../../plugins/formats.ts";
import { definitionsOf } from "../../plugins/plugin.ts";
import { withManifest } from "../plugin/findings.ts";
import type { PluginRule } from "../rule.ts";

const COMMAND = "Rescale the recipe.\n";
const HIDDEN = ".claude-plugin";

/** By the name that each has when it is misplaced. */
const PROPER_PLACES = new Map<string, string>([
  ...Object.values(DEFAULT_COMPONENTS).map((path): [string, string] => [path.replace(/\/.*/, ""), path]),
  ["hooks.json", DEFAULT_COMPONENTS.hooks],
]);

export const pluginLayout: PluginRule = {
  id: "plugin-layout",
  severity: "warn",
  summary: { en: "A plugin's components lie at its root", zh: "插件的组件应位于其根目录" },
  explanation: {
    en: "Only the manifests belong in `.claude-plugin`. Skills, commands, agents and hooks in there are not loaded, unless a manifest gives their path.",
    zh: "`.claude-plugin` 中只应放清单。放在其中的技能、命令、智能体和钩子不会被加载，除非清单写明了它们的路径。",
  },
  examples: {
    bad: { ...withManifest(), ".claude-plugin/commands/scale.md": COMMAND },
    good: { ...withManifest(), "commands/scale.md": COMMAND },
  },
  *checkFolder({ root, plugins, marketplaces }) {
    const claudes = plugins.filter(({ format }) => format === "claude");
    const definitions = claudes.flatMap(definitionsOf);
    const source = definitions[0]?.file;
    if (!source || source.fault) return;
    const entries = marketplaces.flatMap((marketplace) => marketplace.entries);
    for (const { name } of listEntries(join(root, HIDDEN))) {
      const proper = PROPER_PLACES.get(name);
      const misplaced = `${HIDDEN}/${name}`;
      if (proper === undefined || isCopyOf(join(root, misplaced), join(root, proper))) continue;
      if (definitions.some(({ file }) => file.text.includes(misplaced))) continue;
      if (entries.some((entry) => entry.source && isWithin(join(root, misplaced), entry.source.folder))) continue;
      yield {
        source,
        message: { en: `Claude Code does not look at ${misplaced}.`, zh: `Claude Code 不会读取 ${misplaced}。` },
        hint: { en: `It belongs at ${proper}, beside ${HIDDEN}.`, zh: `它应位于 ${HIDDEN} 旁边的 ${proper}。` },
      };
    }
  },
};

/** Nothing is lost where the proper place has all the same names. */
function isCopyOf(misplaced: string, proper: string): boolean {
  if (!statIfExists(proper)) return false;
  return isFile(proper) || listEntries(misplaced).every(({ name }) => statIfExists(join(proper, name)));
}
