import * as v from "valibot";
import { SkillzError } from "../core/errors.ts";
import { shorten } from "../core/escape.ts";
import type { Message } from "../core/locale.ts";
import { closest, didYouMean } from "../core/suggest.ts";

/** The schema of an object, which JSON Schema can express. */
export type ObjectSchema = v.GenericSchema<Record<string, unknown>> & { readonly entries: v.ObjectEntries };

/** Checks what a model or a program sent. */
export function parseInput<Input extends ObjectSchema>(schema: Input, input: unknown): v.InferOutput<Input> {
  const given = typeof input === "object" && input !== null ? normalizeInput(schema, input) : (input ?? {});
  const result = v.safeParse(schema, given, { abortEarly: true });
  const known = Object.keys(schema.entries);
  const key = result.success ? misspeltDefault(schema, given) : v.getDotPath(result.issues[0]);
  if (result.success && key === null) return result.output;
  const meant = key === null || known.includes(key) ? undefined : closest(key, known);
  const hint = meant
    ? didYouMean(meant)
    : { en: `The inputs are: ${known.join(", ")}.`, zh: `可用的参数：${known.join("、")}。` };
  throw new SkillzError("invalid_input", inputProblem(result.issues?.[0], key, known), { hint });
}

/** The keys that the schema does not name. Only a strict schema refuses them: some clients add their own to every call. */
export function unknownKeys({ entries }: ObjectSchema, input: unknown): string[] {
  return Object.entries(input ?? {}).flatMap(([key, value]) =>
    value === null || Object.hasOwn(entries, key) ? [] : key,
  );
}

/** Finds an unknown key that was probably meant for a defaulted one: `{q: "pdf"}` is not a search with no query. */
function misspeltDefault(schema: ObjectSchema, given: object): string | null {
  const isDefaulted = Object.entries(schema.entries).some(
    ([key, entry]) => v.getDefault(entry) !== undefined && !(key in given),
  );
  return (isDefaulted && unknownKeys(schema, given)[0]) || null;
}

/** Accepts two habits of models: null or "" for an input that is left out, and a number or boolean in quotes. */
function normalizeInput({ type, entries }: ObjectSchema, input: object): object {
  const meant = Object.entries(input).flatMap(([key, value]) => {
    const entry = Object.hasOwn(entries, key) ? entries[key] : undefined;
    // A strict schema, which every write has, keeps "": to drop an empty `path` would delete the whole skill.
    if (value === null || (value === "" && type !== "strict_object" && entry && isOmissible(entry))) return [];
    const isQuoted = entry && typeof value === "string" && LITERAL.test(value) && !v.is(entry, value);
    return [[key, isQuoted ? JSON.parse(value) : value]];
  });
  return Object.fromEntries(meant);
}

const isOmissible = (entry: v.GenericSchema): boolean => entry.type === "optional" && v.getDefault(entry) === undefined;

const LITERAL = /^(?:0|[1-9]\d{0,14}|true|false)$/;

function inputProblem(issue: v.GenericIssue | undefined, key: string | null, known: readonly string[]): Message {
  if (key === null) return { en: "The input must be an object.", zh: "参数必须是一个对象。" };
  const name = key.slice(0, 80);
  if (!issue || !known.includes(key)) return { en: `There is no input "${name}".`, zh: `不存在参数“${name}”。` };
  if (issue.input === undefined) return { en: `"${name}" is required.`, zh: `缺少参数“${name}”。` };
  if (issue.type === "max_length") {
    return {
      en: `"${name}" is over the limit of ${issue.requirement} characters.`,
      zh: `参数“${name}”超过了 ${issue.requirement} 个字符的上限。`,
    };
  }
  const expected = issue.expected ?? issue.type;
  const received = issue.received.slice(0, 80);
  return {
    en: `"${name}" is not valid: expected ${expected}, but got ${received}.`,
    zh: `参数“${name}”无效：应为 ${expected}，实际是 ${received}。`,
  };
}

export function noSuchTool(name: string, names: readonly string[]): SkillzError {
  const [shown, known] = [shorten(String(name), 100), names.join(", ")];
  return new SkillzError("not_found", {
    en: `There is no tool "${shown}". The tools are: ${known}.`,
    zh: `没有工具“${shown}”。可用的工具：${known}。`,
  });
}

/** A tool's input as a model wrote it. Some models send nothing for a tool that needs nothing. */
export function parseArguments(json: string): Record<string, unknown> {
  try {
    return JSON.parse(json || "{}");
  } catch {
    throw new SkillzError("invalid_input", { en: "The arguments are not valid JSON.", zh: "参数不是有效的 JSON。" });
  }
}
