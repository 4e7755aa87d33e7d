import type { Message } from "../core/locale.ts";
import { type Fields, isFields } from "./construct.ts";
import { cleanDescription, STAND_INS } from "./description.ts";
import { whyHiddenIn } from "./hiding.ts";
import type { FieldRules, LengthLimit } from "./loader-traits.ts";
import { HOSTS, type HostId } from "./table.ts";
import { type DropCause, type Dropped, drop, hide, type Verdict } from "./verdict.ts";

export interface ExpectedType {
  readonly accepts: (value: unknown) => boolean;
  readonly wording: Message;
}

const isString = (value: unknown): value is string => typeof value === "string";
const isEmpty = (value: unknown): value is null | undefined => value === null || value === undefined;

export const TEXT: ExpectedType = { accepts: isString, wording: { en: "text", zh: "文本" } };
export const BOOLEAN: ExpectedType = {
  accepts: (value) => typeof value === "boolean",
  wording: { en: "true or false, unquoted", zh: "不加引号的 true 或 false" },
};
export const TEXT_OR_TEXTS: ExpectedType = {
  accepts: (value) => isString(value) || (Array.isArray(value) && value.every(isString)),
  wording: { en: "text or a list of texts", zh: "文本或文本列表" },
};
export const MAP: ExpectedType = { accepts: isFields, wording: { en: "a map of keys and values", zh: "键值映射" } };

function orEmpty({ accepts, wording }: ExpectedType): ExpectedType {
  return { accepts: (value) => value === null || accepts(value), wording };
}

const FIELD_TYPES = {
  text: TEXT,
  "text-or-empty": orEmpty(TEXT),
  "text-or-texts": TEXT_OR_TEXTS,
  "map-or-empty": orEmpty(MAP),
  boolean: BOOLEAN,
} as const;
export type FieldType = keyof typeof FIELD_TYPES;

/** A drop whose reason starts with the name of a key. */
const dropAtKey = (cause: DropCause, reason: Message, key: string | undefined): Dropped => ({
  ...drop(cause, reason, key),
  startsWithName: true,
});

export function kindOf(value: unknown): Message {
  if (value === null) return { en: "empty", zh: "空值" };
  if (value instanceof Date) return { en: "a date", zh: "日期" };
  if (Array.isArray(value)) {
    return value.every(isString)
      ? { en: "a list", zh: "列表" }
      : { en: "a list of other values", zh: "含其他类型的列表" };
  }
  if (isFields(value)) return { en: "a map", zh: "映射" };
  if (isString(value)) return TEXT.wording;
  return typeof value === "boolean" ? { en: "a boolean", zh: "布尔值" } : { en: "a number", zh: "数字" };
}

const emptyReason = (key: string): Message => ({ en: `${key} is empty`, zh: `${key} 为空` });

function wrongType(path: readonly string[], value: unknown, { wording }: ExpectedType): Dropped {
  const key = path.join(".");
  if (value === null && wording === TEXT.wording) return dropAtKey("type", emptyReason(key), path[0]);
  const kind = kindOf(value);
  const reason = {
    en: `${key} must be ${wording.en}, but YAML reads it as ${kind.en}`,
    zh: `${key} 必须是${wording.zh}，但 YAML 把它解析为${kind.zh}`,
  };
  return dropAtKey("type", reason, path[0]);
}

function checkKeys(fields: Fields, { types, onlyKeys }: FieldRules): Dropped | undefined {
  for (const [path, type] of types) {
    const expectation = FIELD_TYPES[type];
    let value: unknown = fields;
    for (const key of path) value = isFields(value) ? value[key] : undefined;
    if (value !== undefined && !expectation.accepts(value)) return wrongType(path, value, expectation);
  }
  const key = onlyKeys && Object.keys(fields).find((written) => !onlyKeys.includes(written));
  if (key === undefined) return undefined;
  return dropAtKey("unknown-key", { en: `${key} is not a key of the spec`, zh: `${key} 不是规范定义的键` }, key);
}

function checkLength(key: "name" | "description", text: string, length: LengthLimit | undefined): Dropped | undefined {
  if (!length || text.length <= length.max) return undefined;
  const codePoints = [...text].length;
  const count = length.unit === "utf-16" ? text.length : codePoints;
  if (count <= length.max) return undefined;
  const note =
    count > codePoints ? { en: " (an emoji counts as two)", zh: "（一个 emoji 算两个）" } : { en: "", zh: "" };
  const reason = {
    en: `${key} has ${count} characters${note.en}, over the limit of ${length.max}`,
    zh: `${key} 有 ${count} 个字符${note.zh}，超过了 ${length.max} 的上限`,
  };
  return dropAtKey(`${key}-too-long`, reason, key);
}

function missing(key: "name" | "description", value: unknown): Dropped {
  if (!isEmpty(value) && !isString(value)) return wrongType([key], value, TEXT);
  if (value !== undefined) return dropAtKey(`${key}-missing`, emptyReason(key), key);
  return drop(`${key}-missing`, { en: `there is no ${key}`, zh: `缺少 ${key}` }, key);
}

function tidy(value: unknown, { blanks }: FieldRules): string | undefined {
  if (!isString(value)) return undefined;
  if (blanks === "collapse") return value.replace(/\s{2,}|[^\S ]/g, " ").trim();
  return blanks === "trim" ? value.trim() : value;
}

function readName(value: unknown, folderName: string, rules: FieldRules): string | Dropped {
  const rule = rules.name;
  const written = tidy(value, rules)?.trim();
  if (written && rule.reserved?.test(written)) {
    return dropAtKey("name-reserved", { en: `name may not be "${written}"`, zh: `name 不能是“${written}”` }, "name");
  }
  if (rule.alwaysFolder) return folderName;
  const handling = written ? "keep" : (written === "" && rule.blank) || rule.absent;
  if (handling === "drop") return missing("name", value);
  const name = handling === "folder" ? folderName : (written ?? "");
  const tooLong = checkLength("name", name, rule.length);
  if (tooLong) return tooLong;
  if (rule.pattern && !rule.pattern.test.test(name)) {
    const { en, zh } = rule.pattern.wording;
    return dropAtKey("name-invalid", { en: `name may hold only ${en}`, zh: `name 只能包含${zh}` }, "name");
  }
  const word = rule.reservedWords?.find((reserved) => name.includes(reserved));
  if (word)
    return dropAtKey("name-reserved", { en: `name may not hold "${word}"`, zh: `name 不能包含“${word}”` }, "name");
  if (rule.equalsFolder && name !== folderName) {
    return dropAtKey(
      "name-mismatch",
      { en: "name differs from the folder's name", zh: "name 与文件夹名不一致" },
      "name",
    );
  }
  return rule.hyphenates ? name.replace(rule.hyphenates, "-") : name;
}

function readDescription(value: unknown, body: string, rules: FieldRules): string | Dropped {
  const rule = rules.description;
  const isScalar = typeof value === "number" || typeof value === "boolean";
  const description = tidy(rule.takesScalars && isScalar ? String(value) : value, rules);
  const isAbsent = description === undefined || (rule.skipsBlank && description.trim() === "");
  if (isAbsent && rule.absent !== "drop") return cleanDescription(STAND_INS[rule.absent](body), rule);
  if (description === undefined || (rule.refusesBlank && description.trim() === ""))
    return missing("description", value);
  if (rule.refusesTags && /<\/?[A-Za-z][^<>]*>/.test(description)) {
    const reason = { en: "description holds an XML tag", zh: "description 含有 XML 标签" };
    return dropAtKey("description-markup", reason, "description");
  }
  return checkLength("description", description, rule.length) ?? cleanDescription(description.trim(), rule);
}

const NO_DESCRIPTION: Message = { en: "there is no description", zh: "缺少 description" };

export function judgeFields(host: HostId, fields: Fields, folderName: string, body: string): Verdict {
  const rules = HOSTS[host].loader;
  const refused = checkKeys(fields, rules);
  if (refused) return refused;
  const name = readName(fields.name, folderName, rules);
  if (!isString(name)) return name;
  const description = readDescription(fields.description, body, rules);
  if (!isString(description)) return description;
  const isUndescribed = rules.description.skipsBlank ? description === "" : fields.description === undefined;
  const hidden =
    whyHiddenIn(host, { metadata: fields }) ??
    (rules.description.absent === "hide" && isUndescribed ? NO_DESCRIPTION : undefined);
  return hidden ? hide({ loads: true, name, description }, hidden) : { loads: true, name, description };
}
