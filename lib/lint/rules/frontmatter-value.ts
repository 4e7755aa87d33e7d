import { shorten } from "../../core/escape.ts";
import { joinMessages } from "../../core/locale.ts";
import { closest, didYouMean } from "../../core/suggest.ts";
import { isFields } from "../../hosts/construct.ts";
import { HOSTS } from "../../hosts/table.ts";
import type { Field } from "../../skill/frontmatter.ts";
import type { RuleContext } from "../context.ts";
import { distinctFields, rangeInField, withFields } from "../manifest/fields.ts";
import type { Finding, Rule } from "../rule.ts";

const MODEL_ALIASES = ["sonnet", "opus", "haiku", "fable", "mythos", "best", "opusplan", "inherit", "default"];
/** The values of Node's `process.platform`. */
const PLATFORMS = ["darwin", "linux", "win32", "aix", "android", "freebsd", "netbsd", "openbsd", "sunos"];
const PLATFORM_NAMES: readonly (readonly [RegExp, string])[] = [
  [/^(?:mac|os ?x)/i, "darwin"],
  [/^win/i, "win32"],
];

export const frontmatterValue: Rule = {
  id: "frontmatter-value",
  scope: "manifest",
  severity: "warn",
  summary: { en: "Each value is one that its host knows", zh: "每个值都应是宿主认识的值" },
  explanation: {
    en: "`context`, `effort` and `shell` take a few fixed words. `model` takes any id, so only a near miss of an alias such as `sonnet` is reported. OpenClaw compares `metadata.openclaw.os` with `darwin`, `linux` and `win32`, and does not offer the skill where none matches.",
    zh: "`context`、`effort` 和 `shell` 只接受几个固定的词。`model` 可以是任意 id，因此只报告与 `sonnet` 等别名相近的拼写。OpenClaw 会把 `metadata.openclaw.os` 与 `darwin`、`linux`、`win32` 比较，都不匹配时不会提供该技能。",
  },
  examples: { bad: withFields("model: sonet"), good: withFields("model: sonnet") },
  *check(context) {
    for (const field of distinctFields(context.manifest)) {
      if (field.key === "metadata") yield* [...unknownPlatforms(context, field), ...misspeltGates(context, field)];
      else if (typeof field.value === "string" && !field.recovered) yield* unknownWord(context, field, field.value);
    }
  },
};

function* unknownWord({ hosts }: RuleContext, { key, valueRange }: Field, value: string): Generator<Finding> {
  const type = hosts.map((host) => HOSTS[host].extraKeys[key]).find(Boolean);
  const isModel = key === "model" && type !== undefined;
  const choices = isModel ? MODEL_ALIASES : typeof type === "object" ? type.oneOf : undefined;
  if (!choices) return;
  const word = key === "context" ? value : value.toLowerCase().replace(/\[1m\]$/, "");
  // Claude Code also takes a number for the effort, and `inline`, the default, for the context.
  if (choices.includes(word) || (key === "effort" ? /^\d+$/.test(word) : key === "context" && word === "inline"))
    return;
  const meant = closest(word, choices);
  if (isModel && meant === undefined && !/^\w+ \w/.test(word)) return;
  const known = joinMessages(choices);
  const shown = shorten(value, 40);
  yield {
    range: valueRange,
    // Whoever writes `context: inherit` wants no fork, and gets none.
    severity: key === "context" && meant === undefined && !/fork|agent|isolat/i.test(word) ? "info" : "warn",
    message: { en: `"${shown}" is not a known value of ${key}.`, zh: `“${shown}”不是 ${key} 的已知取值。` },
    hint: meant ? didYouMean(meant) : { en: `It takes: ${known.en}.`, zh: `可用的值：${known.zh}。` },
  };
}

/** A gate that OpenClaw does not know keeps the skill from nobody. */
function* misspeltGates({ manifest, hosts }: RuleContext, field: Field): Generator<Finding> {
  const settings = isFields(field.value) ? field.value.openclaw : undefined;
  if (!isFields(settings) || !hosts.includes("openclaw")) return;
  const levels = [
    [settings, ["requires", "primaryEnv"]],
    [settings.requires, ["bins", "anyBins", "env", "config"]],
  ] as const;
  for (const [fields, known] of levels) {
    for (const key of isFields(fields) ? Object.keys(fields) : []) {
      const meant = closest(key, known);
      if (meant === undefined || (known as readonly string[]).includes(key)) continue;
      const message = { en: `OpenClaw ignores the key "${key}".`, zh: `OpenClaw 会忽略键“${key}”。` };
      yield { range: rangeInField(manifest, field, key), concerns: ["openclaw"], message, hint: didYouMean(meant) };
    }
  }
}

function* unknownPlatforms({ manifest, hosts }: RuleContext, field: Field): Generator<Finding> {
  const settings = isFields(field.value) ? field.value.openclaw : undefined;
  if (!isFields(settings) || !hosts.includes("openclaw")) return;
  const listed = [settings.os].flat().flatMap((os) => (typeof os === "string" ? os.split(/ *, */) : []));
  for (const os of listed.filter((name) => name !== "" && !PLATFORMS.includes(name))) {
    const meant = PLATFORM_NAMES.find(([pattern]) => pattern.test(os))?.[1] ?? closest(os, PLATFORMS);
    if (meant !== undefined && listed.includes(meant)) continue;
    yield {
      range: rangeInField(manifest, field, os),
      concerns: ["openclaw"],
      message: {
        en: `"${os}" matches no system, so OpenClaw does not offer the skill there.`,
        zh: `“${os}”不匹配任何系统，因此 OpenClaw 不会在该系统上提供该技能。`,
      },
      hint: meant ? didYouMean(meant) : { en: "Write darwin, linux or win32.", zh: "请写 darwin、linux 或 win32。" },
    };
  }
}
