import type { Message } from "../core/locale.ts";
import { type Fields, isFields } from "./construct.ts";
import { type Dropped, drop, type Verdict } from "./verdict.ts";

export interface Expectation {
  readonly accepts: (value: unknown) => boolean;
  readonly wording: Message;
}

const isString = (value: unknown): value is string => typeof value === "string";
const isEmpty = (value: unknown): value is null | undefined => value === null || value === undefined;

export const TEXT: Expectation = { accepts: isString, wording: { en: "text", zh: "文本" } };
export const BOOLEAN: Expectation = {
  accepts: (value) => typeof value === "boolean",
  wording: { en: "true or false, unquoted", zh: "不加引号的 true 或 false" },
};
export const TEXT_OR_TEXTS: Expectation = {
  accepts: (value) => isString(value) || (Array.isArray(value) && value.every(isString)),
  wording: { en: "text or a list of texts", zh: "文本或文本列表" },
};
export const MAP: Expectation = { accepts: isFields, wording: { en: "a map of keys and values", zh: "键值映射" } };

export function orEmpty({ accepts, wording }: Expectation): Expectation {
  return { accepts: (value) => value === null || accepts(value), wording };
}

export interface Length {
  readonly max: number;
  readonly unit: "code-points" | "utf-16";
}

export interface NameRule {
  /** What happens to a name that is absent, or not text. */
  readonly absent: "folder" | "drop";
  /** What happens to a blank one, if not the same. */
  readonly blank?: "keep" | "drop";
  readonly length?: Length;
  readonly pattern?: { readonly test: RegExp; readonly wording: Message };
  readonly equalsFolder?: true;
  readonly reservedWords?: readonly string[];
  /** The host turns these characters into `-`. */
  readonly hyphenates?: RegExp;
}

export interface DescriptionRule {
  /** `hide` loads the skill but keeps it from the model. A function takes the description from the body. */
  readonly absent: "drop" | "hide" | ((body: string) => string);
  readonly refusesBlank?: true;
  readonly length?: Length;
  readonly refusesTags?: true;
}

/** What a host asks of the parsed frontmatter. */
export interface FieldRules {
  /** A key that is present, given by its path, drops the skill unless it has this type. */
  readonly types: readonly (readonly [path: readonly string[], Expectation])[];
  /** Any other key drops the skill. */
  readonly onlyKeys?: readonly string[];
  readonly name: NameRule;
  readonly description: DescriptionRule;
  /** What the host does to the blanks in the name and the description. */
  readonly blanks?: "trim" | "collapse";
  /** Matches the values of `disable-model-invocation` that hide the skill. Absent, only the boolean does. */
  readonly truthy?: RegExp;
}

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

function wrongType(path: readonly string[], value: unknown, { wording }: Expectation): Dropped {
  const key = path.join(".");
  if (value === null && wording === TEXT.wording) return drop("type", emptyReason(key), path[0]);
  const kind = kindOf(value);
  const reason = {
    en: `${key} must be ${wording.en}, but YAML reads it as ${kind.en}`,
    zh: `${key} 必须是${wording.zh}，但 YAML 把它解析为${kind.zh}`,
  };
  return drop("type", reason, path[0]);
}

function checkKeys(fields: Fields, { types, onlyKeys }: FieldRules): Dropped | undefined {
  for (const [path, expectation] of types) {
    let value: unknown = fields;
    for (const key of path) value = isFields(value) ? value[key] : undefined;
    if (value !== undefined && !expectation.accepts(value)) return wrongType(path, value, expectation);
  }
  const key = onlyKeys && Object.keys(fields).find((written) => !onlyKeys.includes(written));
  if (key === undefined) return undefined;
  return drop("unknown-key", { en: `${key} is not a key of the spec`, zh: `${key} 不是规范定义的键` }, key);
}

function checkLength(key: "name" | "description", text: string, length: Length | undefined): Dropped | undefined {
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
  return drop(`${key}-too-long`, reason, key);
}

function missing(key: "name" | "description", value: unknown): Dropped {
  if (!isEmpty(value) && !isString(value)) return wrongType([key], value, TEXT);
  const reason = value === undefined ? { en: `there is no ${key}`, zh: `缺少 ${key}` } : emptyReason(key);
  return drop(`${key}-missing`, reason, key);
}

function tidy(value: unknown, { blanks }: FieldRules): string | undefined {
  if (!isString(value)) return undefined;
  if (blanks === "collapse") return value.replace(/\s{2,}|[^\S ]/g, " ").trim();
  return blanks === "trim" ? value.trim() : value;
}

function readName(value: unknown, folderName: string, rules: FieldRules): string | Dropped {
  const rule = rules.name;
  const written = tidy(value, rules)?.trim();
  const handling = written ? "keep" : (written === "" && rule.blank) || rule.absent;
  if (handling === "drop") return missing("name", value);
  const name = handling === "folder" ? folderName : (written ?? "");
  const tooLong = checkLength("name", name, rule.length);
  if (tooLong) return tooLong;
  if (rule.pattern && !rule.pattern.test.test(name)) {
    const { en, zh } = rule.pattern.wording;
    return drop("name-invalid", { en: `name may hold only ${en}`, zh: `name 只能包含${zh}` }, "name");
  }
  const word = rule.reservedWords?.find((reserved) => name.includes(reserved));
  if (word) return drop("name-reserved", { en: `name may not hold "${word}"`, zh: `name 不能包含“${word}”` }, "name");
  if (rule.equalsFolder && name !== folderName) {
    return drop("name-mismatch", { en: "name differs from the folder's name", zh: "name 与文件夹名不一致" }, "name");
  }
  return rule.hyphenates ? name.replace(rule.hyphenates, "-") : name;
}

function readDescription(value: unknown, body: string, rules: FieldRules): string | Dropped {
  const rule = rules.description;
  const description = tidy(value, rules);
  if (description === undefined && rule.absent !== "drop") return rule.absent === "hide" ? "" : rule.absent(body);
  if (description === undefined || (rule.refusesBlank && description.trim() === ""))
    return missing("description", value);
  if (rule.refusesTags && /<\/?[A-Za-z][^<>]*>/.test(description)) {
    const reason = { en: "description holds an XML tag", zh: "description 含有 XML 标签" };
    return drop("description-markup", reason, "description");
  }
  return checkLength("description", description, rule.length) ?? description.trim();
}

export interface Surroundings {
  readonly folderName: string;
  readonly body: string;
  readonly honoursDisableModelInvocation: boolean;
}

export function judgeFields(fields: Fields, rules: FieldRules, around: Surroundings): Verdict {
  const refused = checkKeys(fields, rules);
  if (refused) return refused;
  const name = readName(fields.name, around.folderName, rules);
  if (!isString(name)) return name;
  const description = readDescription(fields.description, around.body, rules);
  if (!isString(description)) return description;
  const flag = around.honoursDisableModelInvocation && fields["disable-model-invocation"];
  const disabled = flag === true || (typeof flag !== "object" && rules.truthy?.test(String(flag)));
  const hidden = disabled || (rules.description.absent === "hide" && fields.description === undefined);
  return hidden ? { loads: true, name, description, hidden: true } : { loads: true, name, description };
}
