import { basename, dirname, resolve } from "node:path";
import { isFolder, listEntries, statIfExists } from "../../core/disk.ts";
import { joinSentences, type Message } from "../../core/locale.ts";
import { isWithin } from "../../core/paths.ts";
import { closest, didYouMean } from "../../core/suggest.ts";
import { type ComponentKind, DEFAULT_COMPONENTS } from "../../plugins/formats.ts";
import type { MarketplaceEntry } from "../../plugins/marketplace.ts";
import { declaredPaths, definitionsOf, type Plugin, type PluginFinder } from "../../plugins/plugin.ts";
import { atValue, withManifest, withSkill } from "../plugin/findings.ts";
import type { FileFinding, PluginRule } from "../rule.ts";

type PathFault = Pick<FileFinding, "message" | "hint" | "severity">;

export const pluginPath: PluginRule = {
  id: "plugin-path",
  severity: "error",
  summary: {
    en: "Each path in a manifest leads to something in the plugin",
    zh: "清单中的每个路径都必须指向插件内的内容",
  },
  explanation: {
    en: "A `source` starts from the marketplace's root, and a path under `skills`, `commands`, `agents`, `hooks` or `mcpServers` from the plugin's: the folder above `.claude-plugin`. Each starts with `./`, stays inside and exists. `skills` takes folders, and `agents` files.",
    zh: "`source` 从市场的根目录算起；`skills`、`commands`、`agents`、`hooks` 和 `mcpServers` 下的路径从插件的根目录（即 `.claude-plugin` 的上一级）算起。每个路径都必须以 `./` 开头、不越出根目录并且存在。`skills` 填文件夹，`agents` 填文件。",
  },
  examples: {
    bad: { ...withManifest({ skills: ["./skills/oven"] }), ...withSkill("demo") },
    good: { ...withManifest({ skills: ["./skills/demo"] }), ...withSkill("demo") },
  },
  *checkFolder({ plugins, marketplaces, finder }) {
    for (const { entries } of marketplaces) {
      const faults = entries.flatMap((entry) => {
        const fault = findSourceFault(entry, finder);
        return fault && entry.source ? { ...atValue(entry.file, entry.source.at), ...fault } : [];
      });
      const [first] = faults;
      // So many have one cause, such as a manifest that was moved.
      if (!first || faults.length <= MAX_SEPARATE) yield* faults;
      else yield { ...first, message: joinSentences(first.message, andOthers(faults.length - 1)) };
    }
    for (const plugin of plugins) {
      // The components of a missing plugin are all missing, for one cause.
      if (!["claude", "codex"].includes(plugin.format) || !isFolder(plugin.root)) continue;
      const kinds: ComponentKind[] = ["skills", "hooks", "mcpServers"];
      if (plugin.format === "claude") kinds.push("commands", "agents");
      for (const definition of definitionsOf(plugin)) {
        for (const kind of kinds) {
          for (const { written, at } of declaredPaths(definition, kind)) {
            const fault = findComponentFault(plugin, kind, written);
            if (fault) yield { ...atValue(definition.file, at), ...fault };
          }
        }
      }
    }
  },
};

const MAX_SEPARATE = 10;
const andOthers = (count: number): Message => ({
  en: `${count} more entries have a source that fails.`,
  zh: `另有 ${count} 个条目的 source 也有问题。`,
});

function findSourceFault(
  { source, marketplaceRoot, format }: MarketplaceEntry,
  finder: PluginFinder,
): PathFault | undefined {
  if (!source) return undefined;
  const { written, folder } = source;
  const fault = findPathFault(marketplaceRoot, written);
  if (fault) return fault;
  if (!isFolder(folder)) return { message: notFolder(written), hint: NAME_FOLDER };
  const hasManifest = finder.pluginsAt(folder).some(({ manifest, format: own }) => manifest && own !== "gemini");
  if (format === "claude" || hasManifest || listEntries(folder).length === 0) return undefined;
  return {
    message: {
      en: `${written} has no manifest, without which Codex does not install it.`,
      zh: `${written} 没有清单，Codex 不会安装它。`,
    },
    hint: { en: "Add .codex-plugin/plugin.json.", zh: "请添加 .codex-plugin/plugin.json。" },
  };
}

const NAME_FOLDER: Message = { en: "Name the folder that holds it.", zh: "请填写它所在的文件夹。" };
const notFolder = (path: string): Message => ({ en: `${path} is not a folder.`, zh: `${path} 不是文件夹。` });

function findComponentFault({ root, format }: Plugin, kind: ComponentKind, written: string): PathFault | undefined {
  if (kind === "mcpServers" && /^https?:/.test(written)) return undefined;
  const path = resolve(root, written);
  const fault = findPathFault(root, written);
  // Codex passes over a path that it does not like, and looks in the usual place. That may be where it led.
  const isUsual = path === resolve(root, DEFAULT_COMPONENTS[kind]);
  if (format === "codex" && isUsual && kind === "skills") return undefined;
  if (fault) return format === "codex" && isUsual ? { ...fault, severity: "info" } : fault;
  if (kind === "skills" && !isFolder(path)) return { message: notFolder(written), hint: NAME_FOLDER };
  if (kind !== "agents" || written.endsWith(".md")) return undefined;
  return {
    message: {
      en: `${written} is not a .md file, so Claude Code refuses the plugin.`,
      zh: `${written} 不是 .md 文件，Claude Code 会拒绝该插件。`,
    },
    hint: {
      en: "List each file, or remove the key: agents/ is read without it.",
      zh: "请逐个列出文件，或删除该键：agents/ 本来就会被读取。",
    },
  };
}

function findPathFault(root: string, written: string): PathFault | undefined {
  const path = resolve(root, written);
  if (!isWithin(root, path)) {
    return {
      message: {
        en: `${written} leads out of the root, which hosts refuse.`,
        zh: `${written} 越出了根目录，宿主不接受。`,
      },
      hint: {
        en: "Paths start from the root, and not from the manifest's own folder.",
        zh: "路径从根目录算起，而不是从清单所在的文件夹算起。",
      },
    };
  }
  if (written !== "." && !written.startsWith("./")) {
    const wanted = `./${written.replaceAll("\\", "/").replace(/^\.\//, "")}`;
    return {
      message: { en: `"${written}" does not start with ./`, zh: `“${written}”没有以 ./ 开头。` },
      hint: { en: `Write "${wanted}".`, zh: `请写成“${wanted}”。` },
    };
  }
  if (!written.includes("\0") && statIfExists(path)) return undefined;
  const names = listEntries(dirname(path)).map(({ name }) => name);
  const meant = closest(basename(path), names);
  return {
    message: { en: `${written} does not exist.`, zh: `${written} 不存在。` },
    hint: meant ? didYouMean(meant) : { en: "Correct the path, or remove it.", zh: "请更正或删除该路径。" },
  };
}
