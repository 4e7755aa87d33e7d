import type { Fix } from "../../core/diagnostic.ts";
import type { Message } from "../../core/locale.ts";
import { isFields } from "../../hosts/construct.ts";
import { BOOLEAN, type ExpectedType, kindOf, MAP, TEXT, TEXT_OR_TEXTS } from "../../hosts/fields.ts";
import { HOSTS, type HostId, SPEC_KEYS } from "../../hosts/table.ts";
import type { KeyType } from "../../hosts/traits.ts";
import type { Field } from "../../skill/frontmatter.ts";
import { quoted, replacing, TEXT_KEY } from "../../skill/yaml-text.ts";
import type { RuleContext } from "../context.ts";
import { distinctFields, KNOWN_KEYS, withFields } from "../manifest/fields.ts";
import { dropsForEntry } from "../manifest/hosts.ts";
import type { Finding, Rule } from "../rule.ts";

export const frontmatterType: Rule = {
  id: "frontmatter-type",
  scope: "manifest",
  severity: "error",
  essential: true,
  summary: { en: "Each value has the type that its key needs", zh: "每个值的类型必须符合键的要求" },
  explanation: {
    en: 'To YAML `[servings]` is a list, `2048` a number and `yes` a word, and strict hosts drop a skill for each. Where every chosen host accepts the value, as they do a list for `allowed-tools`, this is a warning, and under the `recommended` preset an info; a value of `metadata` that is not text is an info. `--fix` quotes what was meant as text, and writes `true` or `false` for `yes` or `"false"`.',
    zh: '在 YAML 中，`[servings]` 是列表，`2048` 是数字，`yes` 只是一个单词，严格的宿主会因此丢弃技能。如果所有所选宿主都能接受该值（例如 `allowed-tools` 写成列表），则只是警告，在 `recommended` 预设下只是提示；`metadata` 中不是文本的值只是提示。`--fix` 会给本应是文本的值加引号，并把 `yes`、`"false"` 之类改成 `true` 或 `false`。',
  },
  examples: { bad: withFields("argument-hint: [servings]"), good: withFields('argument-hint: "[servings]"') },
  *check(context) {
    for (const field of distinctFields(context.manifest)) {
      if (field.recovered || !KNOWN_KEYS.has(field.key)) continue;
      const finding = wrongType(context, field) ?? looseMetadata(field);
      if (finding) yield finding;
    }
  },
};

const EXPECTATIONS = { string: TEXT, boolean: BOOLEAN, strings: TEXT_OR_TEXTS, map: MAP } as const;

function expectationOf(key: string, type: KeyType): ExpectedType {
  if (typeof type === "string") return EXPECTATIONS[type];
  return {
    // Whether a word is among the choices is for frontmatter-value.
    accepts: (value) => typeof value === "string" || (key === "effort" && typeof value === "number"),
    wording: { en: type.oneOf.join(" or "), zh: ` ${type.oneOf.join(" 或 ")}` },
  };
}

/** A host's own key matters only where that host is chosen. */
function expectedOf(key: string, hosts: readonly HostId[]): ExpectedType | undefined {
  if (SPEC_KEYS.includes(key)) return key === "metadata" ? MAP : TEXT;
  const type = hosts.map((host) => HOSTS[host].extraKeys[key]).find(Boolean);
  return type && expectationOf(key, type);
}

function wrongType(context: RuleContext, field: Field): Finding | undefined {
  const { key, value, keyRange, valueRange } = field;
  const isRequired = key === "name" || key === "description";
  if (isRequired && value === null) return undefined;
  const expected = expectedOf(key, context.hosts);
  const drops = dropsForEntry(context, [keyRange[0], valueRange[1]]).filter(({ cause }) => cause === "type");
  // A host's YAML library may see a date or a number where ours sees text.
  const cause = expected && !expected.accepts(value) ? mismatch(field, expected) : drops[0]?.reason;
  if (!cause) return undefined;
  const written = context.manifest.text.slice(...valueRange);
  const isAccepted = drops.length === 0 && !isRequired && SPEC_KEYS.includes(key);
  const isHarmless = isAccepted && context.settings.preset === "recommended";
  const fix = repair(field, written, expected);
  const wanted = fix?.edits[0]?.text ?? (key === "allowed-tools" ? "Read Grep" : undefined);
  return {
    range: written ? valueRange : keyRange,
    severity: isRequired && typeof value === "object" ? "error" : isHarmless ? "info" : "warn",
    essential: isRequired,
    drops: drops.map(({ host }) => host),
    message: isAccepted
      ? { en: `By the spec, ${cause.en}.`, zh: `按照规范，${cause.zh}。` }
      : { en: `${cause.en}.`, zh: `${cause.zh}。` },
    hint:
      value !== null && wanted && wanted.length < 80
        ? { en: `Write it like this: ${key}: ${wanted}`, zh: `请写成：${key}: ${wanted}` }
        : isRequired
          ? { en: "Write it as one text, in quotes.", zh: "请把它写成一段文本，并加上引号。" }
          : { en: "Correct the value, or remove the key.", zh: "请改正该值，或删除该键。" },
    fix,
  };
}

function mismatch({ key, value }: Field, { wording }: ExpectedType): Message {
  const found =
    typeof value === "string" && value.length < 40
      ? { en: `the text "${value}"`, zh: `文本“${value}”` }
      : kindOf(value);
  return {
    en: `${key} should be ${wording.en}, but YAML reads it as ${found.en}`,
    zh: `${key} 应为${wording.zh}，但 YAML 把它解析为${found.zh}`,
  };
}

function repair(
  { key, value, valueRange }: Field,
  written: string,
  expected: ExpectedType | undefined,
): Fix | undefined {
  if (expected === BOOLEAN) {
    const [word, yes] =
      /^(?:(true|yes|on|1)|false|no|off|0)$/i.exec(typeof value === "object" ? "" : String(value)) ?? [];
    return word ? replacing(valueRange, String(yes !== undefined)) : undefined;
  }
  if (expected !== TEXT || value === null || /^["'|>*]|\n/.test(written)) return undefined;
  // `license: [MIT, ISC]` is a real list, and so is one of quoted items. Brackets in a hint or a sentence are text.
  const isProse =
    TEXT_KEY.test(key) && !/^(?:name|license|compatibility)$/.test(key) && /^[[{](?!\s*["'])/.test(written);
  return typeof value !== "object" || isProse ? replacing(valueRange, quoted(written)) : undefined;
}

function looseMetadata({ key, value, keyRange }: Field): Finding | undefined {
  if (key !== "metadata" || !isFields(value)) return undefined;
  const loose = Object.keys(value).filter((name) => typeof value[name] !== "string" && name !== "openclaw");
  if (loose.length === 0) return undefined;
  const names = loose.slice(0, 5);
  return {
    range: keyRange,
    severity: "info",
    message: {
      en: `The spec wants only text in metadata, and these are not: ${names.join(", ")}.`,
      zh: `规范要求 metadata 的值都是文本，以下各项不是：${names.join("、")}。`,
    },
    hint: {
      en: "Quote a number such as 1.10, which otherwise reads as 1.1.",
      zh: "像 1.10 这样的数字请加引号，否则会被读成 1.1。",
    },
  };
}
