import { posix } from "node:path";
import { oneLine } from "../../core/escape.ts";
import { fileOf } from "../../core/files.ts";
import { isRecord } from "../spec/data-file.ts";
import type { Entry } from "./entry.ts";
import { type Home, type Placed, readInput, readInputs, readPath } from "./inputs.ts";
import { type Check, DEFAULT_LIMITS, nameFrom, type Task } from "./task.ts";

/** The cases of an evals/evals.json. Other tools write this file too, so keys that we do not know are left alone. */
export function evalsTasks(root: Entry, home: Home): Task[] {
  const list = Array.isArray(root.value) ? root : root.at("evals");
  if (root.given && !list.given && !JSON.stringify(root.value).includes("should_trigger")) {
    root.warn({
      en: 'The file has no "evals" list, so it gives no task.',
      zh: "文件中没有“evals”列表，因此不包含任务。",
    });
  }
  return list.items().flatMap((entry) => readCase(entry, home) ?? []);
}

function readCase(entry: Entry, home: Home): Task | undefined {
  const stated = ["assertions", "expectations"].flatMap((key) => entry.at(key).items());
  const output = entry.at("expected_output");
  const expected = typeof output.value === "string" && output.value.trim() ? output.value : undefined;
  const criteria = stated.length > 0 ? stated : expected ? [output] : [];
  // Trigger prompts are often kept in the same list.
  if (criteria.length === 0 && entry.at("should_trigger").given) return undefined;
  if (criteria.length === 0) {
    return entry.warn(
      {
        en: "This case is left out, since nothing says when it passes.",
        zh: "该用例没有说明怎样才算通过，因此被略过。",
      },
      { en: 'Give it "assertions" or an "expected_output".', zh: "请为它添加“assertions”或“expected_output”。" },
    );
  }
  const prompt = entry.at(entry.at("query").given && !entry.at("prompt").given ? "query" : "prompt").text() ?? "";
  const name = ["name", "eval_name", "id"].map((key) => entry.at(key).value).find((value) => typeof value === "string");
  return {
    ...DEFAULT_LIMITS,
    name: name?.trim() || nameFrom(prompt),
    file: entry.source.file,
    line: entry.line,
    prompt,
    expected,
    inputs: readInputs(entry.at("files"), (item) => readFile(item, home)),
    checks: criteria.map(readCriterion),
  };
}

/** Prompts in this format name a file by its whole path, so it keeps that. */
function readFile(item: Entry, home: Home): Placed[] {
  const { value: content } = item.at("content");
  if (typeof content !== "string")
    return readInput(item, home, (from) => (/^(\.\.)?\//.test(from) ? posix.basename(from) : from));
  const path = readPath(item.at("path"));
  return path ? [[path, fileOf(content)]] : [];
}

function readCriterion(entry: Entry): Check {
  const criterion = isRecord(entry.value) ? describe(entry.value) : (entry.text() ?? "");
  return { kind: "rubric", criterion, negated: false, label: oneLine(criterion), line: entry.line };
}

/** Authors also write objects, in no agreed form. The grader gets all of one that says more than a sentence. */
function describe({ id: _id, ...assertion }: Readonly<Record<string, unknown>>): string {
  const { name: _name, text, description, ...rest } = assertion;
  const sentence = text ?? description;
  return typeof sentence === "string" && Object.keys(rest).length === 0 ? sentence : JSON.stringify(assertion);
}
