import * as v from "valibot";
import { SEVERITIES } from "../core/diagnostic.ts";
import type { Message } from "../core/locale.ts";
import { CONFIGURABLE_RULE_IDS, RULE_IDS } from "../core/rule-ids.ts";
import { described } from "../core/schema-parts.ts";
import { closest, didYouMean } from "../core/suggest.ts";
import { DEFAULT_HOSTS, HOST_IDS } from "../hosts/table.ts";

const count = v.pipe(v.number(), v.integer(), v.minValue(0));

/** `authoring` holds a skill to all advice. `recommended` fails only on what does not work. */
const LINT_PRESETS = ["authoring", "recommended"] as const;
export type LintPreset = (typeof LINT_PRESETS)[number];

/** The `lint` key of .skillkitrc.json. */
export const lintSettingsSchema = v.strictObject({
  preset: v.optional(
    described(
      v.picklist(LINT_PRESETS),
      "recommended fails only on what does not work. authoring holds a skill to all advice.",
    ),
  ),
  hosts: v.optional(
    described(v.pipe(v.array(v.picklist(HOST_IDS)), v.minLength(1)), "The hosts that the skills are meant for."),
    () => [...DEFAULT_HOSTS],
  ),
  triggerHints: v.optional(
    described(v.array(v.string()), "Phrases by which a description says when to use the skill."),
  ),
  negativeHints: v.optional(described(v.array(v.string()), "Phrases by which it says when not to.")),
  descriptionMinChars: v.optional(described(count, "The shortest description that description-length takes."), 80),
  bodyLinesWarn: v.optional(described(count, "The lines of a body, for body-line-soft."), 400),
  bodyLinesFail: v.optional(described(count, "The lines of a body, for body-line-limit."), 500),
  rules: v.optional(
    described(v.record(v.string(), v.picklist([...SEVERITIES, "off"])), "A level for each rule id."),
    {},
  ),
  ignore: v.optional(
    described(v.array(v.pipe(v.string(), v.nonEmpty())), "Skills and files to pass over, as in .gitignore."),
    [],
  ),
});

export type LintConfig = v.InferOutput<typeof lintSettingsSchema>;

/** What the rules see. Where the configuration names no preset, the skill's place has decided it. */
export type LintSettings = LintConfig & { readonly preset: LintPreset };

export const DEFAULT_LINT_SETTINGS: LintSettings = { ...v.parse(lintSettingsSchema, {}), preset: "authoring" };

/** For an id that is none of `known`. By default those are the ids that a configuration or a comment may name. */
export function unknownRule(
  id: string,
  known: readonly string[] = CONFIGURABLE_RULE_IDS,
): { message: Message; hint: Message } {
  const listed = { en: "skillz rules lists them all.", zh: "运行 skillz rules 可查看全部规则。" };
  if (RULE_IDS.some((other) => other === id)) {
    return {
      message: {
        en: `"${id}" is not a lint rule, so it has no level to set.`,
        zh: `“${id}”不是检查规则，无法设置级别。`,
      },
      hint: listed,
    };
  }
  const meant = closest(id, known) ?? known.find((other) => other.startsWith(id) || id.startsWith(other));
  return {
    message: { en: `There is no rule "${id}".`, zh: `没有名为“${id}”的规则。` },
    hint: meant ? didYouMean(meant) : listed,
  };
}
