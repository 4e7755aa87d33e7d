import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { ancestorsOf, listEntries, resolveRealPath } from "../../core/disk.ts";
import { joinMessages, plural } from "../../core/locale.ts";
import { isWithin, relativePosix } from "../../core/paths.ts";
import { DEFAULT_COMPONENTS } from "../../plugins/formats.ts";
import { declaredPaths, definitionsOf } from "../../plugins/plugin.ts";
import { atValue, withEntry, withSkill } from "../plugin/findings.ts";
import type { FileFinding, PluginFolder, PluginRule } from "../rule.ts";

const SKILLS = { ...withSkill("demo"), ...withSkill("oven") };
const MAX_NAMED = 5;

export const pluginSkillUnlisted: PluginRule = {
  id: "plugin-skill-unlisted",
  severity: "warn",
  summary: { en: "A plugin loads the skills that it holds", zh: "插件应加载它所包含的技能" },
  explanation: {
    en: "Claude Code loads the folders directly in `skills/` and those that a manifest lists. An entry whose source is the marketplace's own root gets only what it lists. This is a warning where at least half of the skills in its folder are loaded, or no skill is. Otherwise the folder is likely left out on purpose, and it is an info.",
    zh: "Claude Code 加载直接位于 `skills/` 下的文件夹，以及清单列出的文件夹。source 为市场根目录的条目只会得到它列出的技能。如果同一文件夹中至少一半的技能已被加载，或者没有任何技能被加载，则是警告；否则多半是有意排除，只是提示。",
  },
  examples: {
    bad: { ...withEntry({ source: "./", skills: ["./skills/demo"] }), ...SKILLS },
    good: { ...withEntry({ source: "./", skills: ["./skills/demo", "./skills/oven"] }), ...SKILLS },
  },
  *checkFolder(folder) {
    const { root, skillFolders } = folder;
    const listing = readListing(folder);
    if (!listing) return;
    const { paths, isLoaded } = listing;
    const homes = new Set([...paths].map(dirname));
    const usual = join(root, DEFAULT_COMPONENTS.skills);
    const isPlugin = folder.plugins.some(({ format }) => format === "claude");
    const skills = new Set(skillFolders);
    const leftOut = new Map<string, string[]>();
    for (const skill of skillFolders) {
      const parent = dirname(skill);
      if (skill === root || isLoaded(skill) || !(homes.has(parent) || (isPlugin && isWithin(usual, skill)))) continue;
      if ([...ancestorsOf(parent)].some((outer) => outer !== root && skills.has(outer))) continue;
      const others = leftOut.get(parent);
      if (others) others.push(relativePosix(root, skill));
      else leftOut.set(parent, [relativePosix(root, skill)]);
    }
    const loadsNone = isPlugin && !skillFolders.some(isLoaded);
    for (const [parent, left] of leftOut) {
      const loaded = listEntries(parent).filter(({ name }) => paths.has(join(parent, name))).length;
      const names = joinMessages([...left.slice(0, MAX_NAMED), ...(left.length > MAX_NAMED ? ["…"] : [])]);
      yield {
        ...listing.place(),
        severity: loadsNone || left.length <= loaded ? "warn" : "info",
        message: {
          en: `No manifest lists ${plural(left.length, "skill")}, which Claude Code therefore does not load: ${names.en}.`,
          zh: `有 ${left.length} 个技能未被任何清单列出，Claude Code 不会加载：${names.zh}。`,
        },
        hint: { en: `List "./${left[0]}" here.`, zh: `请在此处列出 "./${left[0]}"。` },
      };
    }
  },
};

interface Listing {
  /** The skills and folders of skills that the manifests name. */
  readonly paths: ReadonlySet<string>;
  isLoaded(skillFolder: string): boolean;
  /** Where one more would be named. */
  place(): Pick<FileFinding, "source" | "range">;
}

/** Undefined where nothing lists skills, or where another finding has to be mended before the list can be trusted. */
function readListing({ root, plugins, marketplaces }: PluginFolder): Listing | undefined {
  const claudes = plugins.filter(({ format }) => format === "claude");
  const definitions = claudes.flatMap(definitionsOf);
  const marketplace = marketplaces.find(({ format }) => format === "claude");
  const own = definitions.find((definition) => declaredPaths(definition, "skills").length > 0) ?? definitions[0];
  const file = own?.file ?? marketplace?.file;
  if (!file || marketplace?.file.fault || definitions.some((definition) => definition.file.fault)) return undefined;
  // A marketplace may also give each skill an entry of its own.
  const sources = (marketplace?.entries ?? []).flatMap(({ source }) => source?.folder ?? []);
  const named = [...claudes.flatMap(({ skillPaths }) => skillPaths), ...sources.filter((path) => path !== root)];
  const paths = new Set(named.filter((path) => isWithin(root, path)));
  if ([...paths].some((path) => path !== join(root, DEFAULT_COMPONENTS.skills) && !existsSync(path))) return undefined;
  // Skills that are sorted into categories are often linked into the folder that is loaded.
  const linked = new Set(
    [...paths].flatMap((path) => {
      const links = listEntries(path).filter((entry) => entry.isSymbolicLink());
      return [path, ...links.map(({ name }) => join(path, name))].map(resolveRealPath);
    }),
  );
  return {
    paths,
    isLoaded: (skill) => paths.has(skill) || paths.has(dirname(skill)) || linked.has(resolveRealPath(skill)),
    place: () => atValue(file, own ? [...own.at, "skills"] : ["plugins"]),
  };
}
