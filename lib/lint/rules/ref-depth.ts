import type { Message } from "../../core/locale.ts";
import { nameOf } from "../../core/paths.ts";
import { isEntryName } from "../../skill/manifest.ts";
import type { Travel } from "../../skill/outside.ts";
import { groupedBy, withCount } from "../commands/counted.ts";
import { isBackground, mayComeWithCollection } from "../content/background.ts";
import { withBody } from "../content/example.ts";
import { inventoryOf } from "../content/inventory.ts";
import { entryLinksOf } from "../content/links.ts";
import { pathsOf } from "../content/paths.ts";
import { type BrokenReference, brokenReferencesOf, leadsIntoUnknown } from "../content/references.ts";
import type { RuleContext } from "../context.ts";
import type { Rule } from "../rule.ts";

export const refDepth: Rule = {
  id: "ref-depth",
  scope: "content",
  severity: "error",
  recommended: "warn",
  summary: { en: "What the skill refers to travels with it", zh: "技能引用的文件必须与它一同分发" },
  explanation: {
    en: "A link or a path may lead anywhere in the skill's plugin, or in the project that uses the skill in place. Any other skill is installed alone, and loses what lies outside its folder. A build, a zip and an install take every skill alone. Until then, under `recommended`, only a file that SKILL.md needs is a warning: a pointer to another skill, and a path in another page, are infos. A link in SKILL.md that is more than one folder deep works, but departs from the spec's advice: it is a warning under the `authoring` preset, and otherwise an info.",
    zh: "链接或路径可以指向技能所属插件中的任何位置，或就地使用该技能的项目中的任何位置。其他技能是单独安装的，其文件夹之外的内容会丢失。构建、打包和安装总是单独处理每个技能。在此之前，`recommended` 预设只对 SKILL.md 所需的文件给出警告；指向另一个技能的链接和其他页面中的路径只给出提示。SKILL.md 中超过一层目录的链接可以使用，但不符合规范的建议：在 `authoring` 预设下是警告，否则是提示。",
  },
  examples: {
    bad: withBody("See [the units](../shared/units.md)."),
    good: withBody("See [the units](references/units.md).", { "references/units.md": "Grams.\n" }),
  },
  *check(context) {
    const isAuthoring = context.settings.preset === "authoring";
    const leaving = brokenReferencesOf(context)
      .filter(({ target }) => target.state === "stays-behind" || leadsIntoUnknown(context, target))
      .map((found) =>
        isBackground(context, found.file, found.range[0], found.target.path) || isAside(context, found)
          ? { ...found, severity: "info" as const }
          : found,
      );
    // Those beyond SKILL.md have one cause: the skill was written to lie among others.
    const causeOf = ({ file, range, severity }: BrokenReference): string =>
      isAuthoring || file === context.manifest.file ? `${file} ${range}` : severity;
    for (const group of groupedBy(leaving, causeOf)) {
      const [{ file, range, written, severity }] = group;
      yield {
        file,
        range,
        severity,
        message: withCount(staysBehind(written, pathsOf(context).travel), group.length),
        hint: {
          en: "Copy the file into the skill, or put a symbolic link to it there. For another skill, give its name instead, or publish both as one plugin.",
          zh: "请把该文件复制到技能内，或在技能内放一个指向它的符号链接。若要指向另一个技能，请写出它的名称，或把两者作为同一个插件发布。",
        },
      };
    }
    for (const { path, written, pathRange } of entryLinksOf(context)) {
      const depth = path.split("/").length - 1;
      if (depth < 2 || !inventoryOf(context).has(path)) continue;
      yield {
        range: pathRange,
        severity: isAuthoring ? "warn" : "info",
        message: { en: `${written} is ${depth} folders deep.`, zh: `${written} 位于第 ${depth} 层目录。` },
        hint: {
          en: "Keep linked files one folder deep, as in references/api.md.",
          zh: "请把链接的文件放在一层目录内，如 references/api.md。",
        },
      };
    }
  },
};

/** Whether it only points to another skill, which an agent loads by name, or stands in a page that may never be opened. */
function isAside(context: RuleContext, { file, target: { state, path } }: BrokenReference): boolean {
  if (state !== "stays-behind" || !mayComeWithCollection(context)) return false;
  if (file !== context.manifest.file || isEntryName(nameOf(path))) return true;
  return pathsOf(context).resolve(`${path}/SKILL.md`).state !== "missing";
}

function staysBehind(written: string, { kind }: Travel): Message {
  return kind === "plugin"
    ? {
        en: `${written} leaves the plugin, so it is not there once the plugin is installed.`,
        zh: `${written} 位于插件之外，安装插件后它不会在那里。`,
      }
    : {
        en: `${written} leaves the skill, so it is not there when the skill is installed alone.`,
        zh: `${written} 位于技能之外，单独安装该技能时它不会在那里。`,
      };
}
