import * as v from "valibot";
import { SEVERITIES } from "../core/diagnostic.ts";
import type { Message } from "../core/locale.ts";
import { CONFIGURABLE_RULE_IDS, RULE_IDS } from "../core/rule-ids.ts";
import { closest, didYouMean } from "../core/suggest.ts";
import { DEFAULT_HOSTS, HOST_IDS } from "../hosts/table.ts";

const count = v.pipe(v.number(), v.integer(), v.minValue(0));

/** The `lint` key of .skillkitrc.json. */
export const lintSettingsSchema = v.strictObject({
  hosts: v.optional(v.pipe(v.array(v.picklist(HOST_IDS)), v.minLength(1)), () => [...DEFAULT_HOSTS]),
  triggerHints: v.optional(v.array(v.string())),
  negativeHints: v.optional(v.array(v.string())),
  descriptionMinChars: v.optional(count, 80),
  bodyLinesWarn: v.optional(count, 400),
  bodyLinesFail: v.optional(count, 500),
  rules: v.optional(v.record(v.string(), v.picklist([...SEVERITIES, "off"])), {}),
  ignore: v.optional(v.array(v.pipe(v.string(), v.nonEmpty())), []),
});

export type LintSettings = v.InferOutput<typeof lintSettingsSchema>;

export const DEFAULT_LINT_SETTINGS: LintSettings = v.parse(lintSettingsSchema, {});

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
