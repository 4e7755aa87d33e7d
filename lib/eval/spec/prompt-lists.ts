import type { Diagnostic, Position } from "../../core/diagnostic.ts";
import { isRecord } from "../../core/json.ts";
import { closest } from "../../core/suggest.ts";
import { type DataFile, type DataKeys, unknownKeyProblems } from "./data-file.ts";
import { keysOf, triggeringSchema } from "./schema.ts";

/** What an author may say of a prompt beside its label. */
export interface PromptMarks {
  /** It is run and scored, but fails nothing. */
  readonly knownFailure?: boolean | undefined;
  /** A model drafted it. */
  readonly modelWritten?: boolean | undefined;
}

/** A prompt as a file labels it. */
export interface PromptEntry extends PromptMarks {
  /** Relative to the skill. */
  readonly file: string;
  readonly start: Position;
  readonly prompt: string;
  readonly expected: boolean;
  /** The skill that the label is about, in a file that several skills share. */
  readonly about?: string;
}

export type EntryOrProblem = PromptEntry | Diagnostic;
export const isPromptEntry = (found: EntryOrProblem): found is PromptEntry => "prompt" in found;

const POSITIVE = /^should[-_]?(?:trigger|activate)$/i;
const NEGATIVE = /^should[-_]?not[-_]?(?:trigger|activate)$|^near[-_]neighbou?rs?$/i;
const OWNER = /^expect(?:ed)?_skill$/;
const PROMPT_KEYS = ["query", "prompt", "text"];
const MARKS = { known_failure: "knownFailure", model_written: "modelWritten" } as const;
const DEEPEST_LIST = 3;

const keyIn = (record: object, pattern: RegExp): string | undefined =>
  Object.keys(record).find((key) => pattern.test(key));

/** As in `- close issue #12`, which YAML reads as `close issue`. */
export function losesHash(source: DataFile, keys: DataKeys, prompt: string): boolean {
  if (/\.json$/i.test(source.file)) return false;
  const [, before] = /^(.*?)\s#[^\s#]/.exec(source.written(keys).slice(0, prompt.length + 32)) ?? [];
  return before?.trimEnd().endsWith(prompt) ?? false;
}

function labelled(source: DataFile, keys: DataKeys, prompt: unknown, expected: boolean): EntryOrProblem {
  if (typeof prompt === "string" && prompt.trim()) {
    if (!losesHash(source, keys, prompt))
      return { file: source.file, start: source.locate(keys), prompt: prompt.trim(), expected };
    return source.problem(
      keys,
      {
        en: "The # in this prompt starts a comment, so the rest is lost.",
        zh: "这条提示词中的 # 会开始一段注释，其后的内容会丢失。",
      },
      {
        en: "Put quotes around the prompt, or a space after a # that is meant as a comment.",
        zh: "请给提示词加上引号；如果确实是注释，请在 # 后加一个空格。",
      },
    );
  }
  if (prompt === null || typeof prompt === "string") {
    return source.problem(keys, { en: "This prompt is empty.", zh: "这条提示词是空的。" });
  }
  return source.problem(
    keys,
    { en: "A prompt must be text.", zh: "提示词必须是文本。" },
    {
      en: "Put quotes around it. Without them, a colon, a bracket or a number means something else.",
      zh: "请给它加上引号，否则冒号、括号或数字会被当作其他含义。",
    },
  );
}

/** Adds the marks among `fields`, the map that holds the prompt. */
function marked(
  source: DataFile,
  keys: DataKeys,
  fields: Record<string, unknown>,
  found: EntryOrProblem,
): EntryOrProblem {
  let entry = found;
  for (const [key, mark] of Object.entries(MARKS)) {
    if (!isPromptEntry(entry) || !(key in fields)) continue;
    const truth = truthOf(fields[key]);
    if (truth === undefined) return notTrueOrFalse(source, keys, key);
    entry = { ...entry, [mark]: truth };
  }
  return entry;
}

function notTrueOrFalse(source: DataFile, keys: DataKeys, key: string): Diagnostic {
  return source.problem([...keys, key], { en: `${key} must be true or false.`, zh: `${key} 必须是 true 或 false。` });
}

/** A list whose key gives the label. */
function labelledList(source: DataFile, keys: DataKeys, list: unknown, expected: boolean): EntryOrProblem[] {
  if (list === null || list === undefined) return [];
  if (!Array.isArray(list)) {
    const name = keys.at(-1);
    const message = { en: `${name} must be a list of prompts.`, zh: `${name} 必须是提示词列表。` };
    const hint = { en: 'Start each prompt on its own line with "- ".', zh: "每条提示词各占一行，并以“- ”开头。" };
    return [source.problem(keys, message, hint)];
  }
  return list.map((item, index) => {
    const key = isRecord(item) ? PROMPT_KEYS.find((name) => name in item) : undefined;
    const entry = labelled(source, [...keys, index], key ? item[key] : item, expected);
    return key ? marked(source, [...keys, index], item, entry) : entry;
  });
}

/** The `triggering` of a SKILL.test.yaml. Its keys are ours, so an unknown one is a mistake. */
export function entriesOfSpec(source: DataFile, triggering: unknown): EntryOrProblem[] {
  if (triggering === undefined) return [];
  if (!isRecord(triggering)) {
    const message = {
      en: "triggering must hold the lists should_activate and should_not_activate.",
      zh: "triggering 下应是 should_activate 和 should_not_activate 两个列表。",
    };
    const hint = {
      en: "Indent both keys under it, each ending in a plain colon (:).",
      zh: "请把这两个键缩进写在它下面，并以半角冒号（:）结尾。",
    };
    return [source.problem(["triggering"], message, hint)];
  }
  const list = (key: string, expected: boolean): EntryOrProblem[] =>
    labelledList(source, ["triggering", key], triggering[key], expected);
  return [
    ...unknownKeyProblems(source, ["triggering"], triggering, keysOf(triggeringSchema)),
    ...list("should_activate", true),
    ...list("should_not_activate", false),
  ];
}

/**
 * The prompts in another tool's file, found by their shape, since authors wrap them in keys of their own. In a
 * `dedicated` file, one whose name says that it holds trigger prompts, a query with no label is a mistake.
 */
export function entriesOfEvals(source: DataFile, dedicated: boolean): EntryOrProblem[] {
  function visit(value: unknown, keys: DataKeys): EntryOrProblem[] {
    if (Array.isArray(value)) return recordList(source, keys, value, dedicated);
    if (!isRecord(value) || keys.length >= DEEPEST_LIST) return [];
    return Object.entries(value).flatMap(([key, child]) =>
      Array.isArray(child) && (POSITIVE.test(key) || NEGATIVE.test(key))
        ? labelledList(source, [...keys, key], child, POSITIVE.test(key))
        : visit(child, [...keys, key]),
    );
  }
  return visit(source.data, []);
}

const isLabelled = (item: unknown): boolean => isRecord(item) && !!(keyIn(item, POSITIVE) ?? keyIn(item, OWNER));

function recordList(source: DataFile, keys: DataKeys, list: readonly unknown[], dedicated: boolean): EntryOrProblem[] {
  const holds = (key: string): boolean => list.some((item) => isRecord(item) && key in item);
  // skill-creator saves its results in the shape of its input.
  if (holds("trigger_rate")) return [];
  if (!list.some(isLabelled) && !(dedicated && holds("query"))) return [];
  // An evals.json may label only some of its tasks.
  const optional = !dedicated && !holds("query");
  return list.flatMap((item, index) => (optional && !isLabelled(item) ? [] : record(source, [...keys, index], item)));
}

function record(source: DataFile, keys: DataKeys, item: unknown): EntryOrProblem[] {
  const fields = isRecord(item) ? item : {};
  const promptKey = PROMPT_KEYS.find((key) => key in fields);
  if (!promptKey || !isLabelled(fields)) return [missing(source, keys, fields, promptKey ? "should_trigger" : "query")];
  const labelKey = keyIn(fields, POSITIVE);
  const owner = fields[keyIn(fields, OWNER) ?? ""];
  const expected = labelKey ? truthOf(fields[labelKey]) : typeof owner === "string";
  if (expected === undefined) return [notTrueOrFalse(source, keys, labelKey ?? "")];
  const entry = marked(source, keys, fields, labelled(source, [...keys, promptKey], fields[promptKey], expected));
  if (!isPromptEntry(entry)) return [entry];
  const barred = Array.isArray(fields.expected_not_skills) ? fields.expected_not_skills : [];
  return [
    expected && typeof owner === "string" ? { ...entry, about: owner } : entry,
    ...barred.map((name) => ({ ...entry, expected: false, about: String(name) })),
  ];
}

function truthOf(value: unknown): boolean | undefined {
  const word = typeof value === "object" ? "" : String(value).trim();
  return /^(?:true|yes|1)$/i.test(word) ? true : /^(?:false|no|0)$/i.test(word) ? false : undefined;
}

function missing(source: DataFile, keys: DataKeys, fields: object, key: string): Diagnostic {
  const slip = closest(key, Object.keys(fields));
  const example = '{"query": "…", "should_trigger": true}';
  return source.problem(
    slip ? [...keys, slip] : keys,
    { en: `This entry has no "${key}".`, zh: `该条目缺少“${key}”。` },
    slip
      ? { en: `Rename "${slip}" to "${key}".`, zh: `请把“${slip}”改为“${key}”。` }
      : { en: `Write it as ${example}.`, zh: `请写成 ${example}。` },
  );
}
