import { posix } from "node:path";
import { oneLine } from "../../core/escape.ts";
import { fileOf } from "../../core/files.ts";
import { isRecord } from "../../core/json.ts";
import { pathProblem } from "../../core/paths.ts";
import type { DataNode } from "../spec/data-node.ts";
import { type InputFile, readInput, readInputs, readPath, type SkillLocation } from "./inputs.ts";
import { compilePattern } from "./pattern.ts";
import { DEFAULT_LIMITS, promptTitle, type Task, type TaskCheck } from "./task.ts";

/** The cases of an evals/evals.json. Other tools write this file too, so keys that we do not know are left alone. */
export function evalsTasks(root: DataNode, location: SkillLocation): Task[] {
  const list = Array.isArray(root.value) ? root : root.at("evals");
  if (root.given && !list.given && !JSON.stringify(root.value).includes("should_trigger")) {
    root.warn({
      en: 'The file has no "evals" list, so it gives no task.',
      zh: "文件中没有“evals”列表，因此不包含任务。",
    });
  }
  return list.items().flatMap((node) => readCase(node, location) ?? []);
}

function readCase(node: DataNode, location: SkillLocation): Task | undefined {
  const stated = ["assertions", "expectations"].flatMap((key) => node.at(key).items());
  const output = node.at("expected_output");
  const expected = typeof output.value === "string" && output.value.trim() ? output.value : undefined;
  const criteria = stated.length > 0 ? stated : expected ? [output] : [];
  // Trigger prompts are often kept in the same list.
  if (criteria.length === 0 && node.at("should_trigger").given) return undefined;
  if (criteria.length === 0) {
    return node.warn(
      {
        en: "This case is left out, since nothing says when it passes.",
        zh: "该用例没有说明怎样才算通过，因此被略过。",
      },
      { en: 'Give it "assertions" or an "expected_output".', zh: "请为它添加“assertions”或“expected_output”。" },
    );
  }
  const prompt = node.at(node.at("query").given && !node.at("prompt").given ? "query" : "prompt").text() ?? "";
  const name = ["name", "eval_name", "id"].map((key) => node.at(key).value).find((value) => typeof value === "string");
  return {
    ...DEFAULT_LIMITS,
    name: name?.trim() || promptTitle(prompt),
    file: node.source.file,
    line: node.line,
    prompt,
    expected,
    inputs: readInputs(node.at("files"), (item) => readFile(item, location)),
    checks: criteria.map(readCriterion),
  };
}

/** Prompts in this format name a file by its whole path, so it keeps that. */
function readFile(item: DataNode, location: SkillLocation): InputFile[] {
  const { value: content } = item.at("content");
  if (typeof content !== "string")
    return readInput(item, location, (from) => (/^(\.\.)?\//.test(from) ? posix.basename(from) : from));
  const path = readPath(item.at("path"));
  return path ? [[path, fileOf(content)]] : [];
}

const REGEX_TYPE = /^(?:not[_-]?)?(?:regex(?:[_-]?match)?|regexp|matches)$|^regex[_-](?:not|absent)/i;
const REPLY = /^(?:output|response|reply|stdout|final|final_message|last_message)$/i;

/** Undefined for any other assertion, and for a regex about something that only the grader sees. */
function readRegexAssertion(node: DataNode): TaskCheck | undefined {
  const rule = [node, node.at("check"), node.at("rule")].find((one) => REGEX_TYPE.test(String(one.at("type").value)));
  const textAt = (...keys: string[]): string | undefined =>
    keys.map((key) => rule?.at(key).value).find((value) => typeof value === "string");
  const [typed, path, target] = [textAt("pattern", "regex", "value"), textAt("file", "path"), textAt("target")];
  if (!rule || !typed || (!path && target && !REPLY.test(target)) || (path && pathProblem(path))) return undefined;
  const ignoresCase = rule.at("case_sensitive").value === false || rule.at("ignore_case").value === true;
  const pattern = compilePattern(typed, (textAt("flags") ?? "") + (ignoresCase ? "i" : ""));
  if (typeof pattern === "string") {
    return rule.warn({
      en: `The grader judges this assertion, since its pattern is not valid in JavaScript: ${pattern}.`,
      zh: `该断言的正则表达式在 JavaScript 中无效（${pattern}），因此交由评分模型判断。`,
    });
  }
  const isInverted = node.at("expected").value === false || rule.at("negate").value === true;
  const negated = /not|absent/i.test(textAt("type") ?? "") !== isInverted;
  const label = oneLine(`${negated ? "not " : ""}regex: ${path ? `${path}: ` : ""}${typed}`);
  return { ...(path ? { kind: "file", path } : { kind: "reply" }), pattern, negated, label, line: node.line };
}

function readCriterion(node: DataNode): TaskCheck {
  const regex = readRegexAssertion(node);
  if (regex) return regex;
  const criterion = isRecord(node.value) ? describe(node.value) : (node.text() ?? "");
  return { kind: "rubric", criterion, negated: false, label: oneLine(criterion), line: node.line };
}

/** An expectation may be an object, in no agreed form. One that holds more than a sentence goes to the grader whole. */
function describe({ id: _id, ...assertion }: Readonly<Record<string, unknown>>): string {
  const { name: _name, text, description, ...rest } = assertion;
  const sentence = text ?? description;
  return typeof sentence === "string" && Object.keys(rest).length === 0 ? sentence : JSON.stringify(assertion);
}
