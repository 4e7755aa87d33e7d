import { dirname, join } from "node:path";
import { ancestorsOf, isFolder } from "../../core/disk.ts";
import { joinMessages, plural } from "../../core/locale.ts";
import { isWithin, relativePosix } from "../../core/paths.ts";
import { DEFAULT_COMPONENTS } from "../../plugins/formats.ts";
import { declaredPaths, definitionsOf } from "../../plugins/plugin.ts";
import { atValue, withEntry, withSkill } from "../plugin/findings.ts";
import type { PluginRule } from "../rule.ts";

const SKILLS = { ...withSkill("demo"), ...withSkill("oven") };
const MAX_NAMED = 5;

export const pluginSkillUnlisted: PluginRule = {
  id: "plugin-skill-unlisted",
  severity: "warn",
  summary: { en: "A plugin loads the skills that it holds", zh: "插件应加载它所包含的技能" },
  explanation: {
    en: "Claude Code loads the folders directly in `skills/` and those that a manifest lists. An entry whose source is the marketplace's own root gets only what it lists. This is a warning where most of a skill's neighbours are loaded, or no skill is. Otherwise the folder is likely left out on purpose, and it is an info.",
    zh: "Claude Code 加载直接位于 `skills/` 下的文件夹，以及清单列出的文件夹。source 为市场根目录的条目只会得到它列出的技能。如果同一文件夹中的多数技能已被加载，或者没有任何技能被加载，则是警告；否则多半是有意排除，只是提示。",
  },
  examples: {
    bad: { ...withEntry({ source: "./", skills: ["./skills/demo"] }), ...SKILLS },
    good: { ...withEntry({ source: "./", skills: ["./skills/demo", "./skills/oven"] }), ...SKILLS },
  },
  *checkFolder({ root, plugins, skillFolders }) {
    const claudes = plugins.filter(({ format }) => format === "claude");
    const definitions = claudes.flatMap(definitionsOf);
    const listing = definitions.find((definition) => declaredPaths(definition, "skills").length > 0) ?? definitions[0];
    if (!listing || definitions.some(({ file }) => file.fault)) return;
    const listed = new Set(claudes.flatMap(({ skillPaths }) => skillPaths));
    const usual = join(root, DEFAULT_COMPONENTS.skills);
    // A path that leads to no folder was probably meant for the skill, and is reported itself.
    if ([...listed].some((path) => path !== usual && !isFolder(path))) return;
    const isLoaded = (folder: string): boolean => listed.has(folder) || listed.has(dirname(folder));
    const homes = new Set([...listed].map(dirname));
    const skills = new Set(skillFolders);
    const byParent = new Map<string, string[]>();
    for (const folder of skillFolders) {
      const parent = dirname(folder);
      const isInner = [...ancestorsOf(parent)].some((outer) => outer !== root && skills.has(outer));
      if (isInner || folder === root || !(isWithin(usual, folder) || homes.has(parent))) continue;
      if (!byParent.get(parent)?.push(folder)) byParent.set(parent, [folder]);
    }
    const loadsNone = !skillFolders.some(isLoaded);
    for (const neighbours of byParent.values()) {
      const left = neighbours.filter((folder) => !isLoaded(folder)).map((folder) => relativePosix(root, folder));
      if (left.length === 0) continue;
      const names = joinMessages([...left.slice(0, MAX_NAMED), ...(left.length > MAX_NAMED ? ["…"] : [])]);
      yield {
        ...atValue(listing.file, [...listing.at, "skills"]),
        severity: loadsNone || left.length * 2 <= neighbours.length ? "warn" : "info",
        message: {
          en: `No plugin gives Claude Code ${plural(left.length, "skill")}: ${names.en}.`,
          zh: `有 ${left.length} 个技能不会通过任何插件提供给 Claude Code：${names.zh}。`,
        },
        hint: { en: `Add "./${left[0]}" to "skills".`, zh: `请把 "./${left[0]}" 加入 "skills"。` },
      };
    }
  },
};
