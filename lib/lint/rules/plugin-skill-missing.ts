import { closest, didYouMean } from "../../core/suggest.ts";
import { linesAbove } from "../content/surroundings.ts";
import { withManifest, withSkill } from "../plugin/findings.ts";
import { readOfferedNames } from "../plugin/names.ts";
import type { Finding, PlacedRule, PlacedSkill } from "../rule.ts";

const PLUGIN = { ...withManifest(), ...withSkill("demo", "", "Then use the kitchen:oven skill.\n") };

/** A whole word of the form `a:b`, and no part of a path, an address, a pattern or a longer name. */
const QUALIFIED = /(?<![\w:/.@$=<-])(\/?)([\w-]+):([a-z][a-z\d-]*)(?![\w:/*<{[=@-]|\.\w)/g;
/** The same form is used for labels, image tags and the scripts of task runners. */
const OTHER_USE = /\b(?:npm|pnpm|yarn|bun|rake|rails|mise|artisan|composer|gradlew?|docker|image|labels?|tags?)\b/i;
const INVOKES = /\b(?:skills?|subagent_type|agents?)\b|技能|\b(?:use|run|invoke|see|call|load) +(?:the +)?[`*]*$/i;
/** Modules of JavaScript runtimes are named in the same form. */
const RUNTIME = /^(?:bun|node|deno|npm|jsr|cloudflare|astro|virtual)$/;
const FORMER =
  /\b(?:old|former(?:ly)?|previous(?:ly)?|legacy|deprecated|removed|renamed|replace[sd]|retired|no longer)\b|已(?:废弃|移除|改名)/i;
const PLACEHOLDER = /^(?:(?:my|your|some|other)-.*|(?:.*-)?name|skill|command|agent|foo|bar|x+|.*-)$/;
/** How much of the line before and after a name is read for what it is. */
const NEAR = 60;
/** A skill that misses more names than this mostly describes another plugin of the same name. */
const MAX_RENAMED = 2;

const namesItsPlugin = ({ manifest, plugins }: PlacedSkill): boolean =>
  plugins.some(({ name }) => manifest.body.includes(`${name}:`));

export const pluginSkillMissing: PlacedRule = {
  id: "plugin-skill-missing",
  severity: "warn",
  summary: { en: "A `plugin:name` of the skill's own plugin exists", zh: "所引用的本插件的 `plugin:name` 必须存在" },
  explanation: {
    en: "The agent is sent to a skill, command or agent that the plugin does not have, usually since it was renamed. Names of other plugins are not checked, and many missing names are an info, since two plugins may share a name.",
    zh: "智能体被指向了插件中并不存在的技能、命令或智能体，通常是因为它已改名。其他插件的名称不在检查之列；缺失的名称很多时只给出提示，因为两个插件可能同名。",
  },
  examples: { bad: PLUGIN, good: { ...PLUGIN, ...withSkill("oven") } },
  readsNamesFor: namesItsPlugin,
  *checkPlaced(skill) {
    if (!namesItsPlugin(skill)) return;
    const {
      manifest: { body, bodyStart },
      plugins,
    } = skill;
    const findings: Finding[] = [];
    const reported = new Set<string>();
    for (const { 0: written, 1: slash, 2: prefix, 3: name = "", index } of body.matchAll(QUALIFIED)) {
      const named = plugins.filter((plugin) => plugin.name === prefix);
      if (named.length === 0 || reported.has(name) || PLACEHOLDER.test(name)) continue;
      if (named.some((plugin) => plugin.manifest?.fault || readOfferedNames(plugin).has(name))) continue;
      const end = index + written.length;
      const before =
        body
          .slice(Math.max(0, index - NEAR), index)
          .split("\n")
          .at(-1) ?? "";
      const [after = ""] = body.slice(end, end + NEAR).split("\n");
      const isInvoked = [before, after, name].some((text) => INVOKES.test(text));
      if (!slash && (!isInvoked || OTHER_USE.test(before + after) || RUNTIME.test(prefix ?? ""))) continue;
      const heading = linesAbove(body, index).find((line) => line.startsWith("#")) ?? "";
      if (FORMER.test(`${heading} ${before} ${after}`)) continue;
      reported.add(name);
      const meant = closest(
        name,
        named.flatMap((plugin) => [...readOfferedNames(plugin)]),
      );
      findings.push({
        range: [bodyStart + index, bodyStart + end],
        message: {
          en: `The plugin ${prefix} has no skill, command or agent "${name}".`,
          zh: `插件 ${prefix} 中没有名为“${name}”的技能、命令或智能体。`,
        },
        hint: meant ? didYouMean(meant) : { en: "Correct the name, or remove it.", zh: "请更正或删除该名称。" },
      });
    }
    for (const finding of findings) yield findings.length > MAX_RENAMED ? { ...finding, severity: "info" } : finding;
  },
};
