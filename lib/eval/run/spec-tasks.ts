import { posix } from "node:path";
import { oneLine } from "../../core/escape.ts";
import { fileOf } from "../../core/files.ts";
import { isRecord } from "../../core/json.ts";
import type { DataNode } from "../spec/data-node.ts";
import {
  type conditionSchema,
  inputFileSchema,
  keysOf,
  MAX_TASK_SECONDS,
  MAX_TURNS,
  taskSchema,
} from "../spec/schema.ts";
import { type InputFile, readInput, readInputs, readPath, type SkillLocation } from "./inputs.ts";
import { readPattern, readText } from "./pattern.ts";
import { callsIn } from "./ran.ts";
import { readEnv, readHttp, readSetup } from "./spec-surroundings.ts";
import { type Condition, DEFAULT_LIMITS, promptTitle, type Task, type TaskCheck, type TextPattern } from "./task.ts";

/** The `tasks` of a SKILL.test.yaml. */
export function specTasks(list: DataNode, location: SkillLocation): Task[] {
  return list.items().flatMap((node) => readTask(node, location) ?? []);
}

function readTask(node: DataNode, location: SkillLocation): Task | undefined {
  if (!node.keysAmong(keysOf(taskSchema))) return undefined;
  const optional = <T>(key: string, read: (node: DataNode) => T): T | undefined =>
    node.at(key).given ? read(node.at(key)) : undefined;
  const prompt = node.at("prompt").text() ?? "";
  const checks = node.at("checks");
  if (!checks.given || (Array.isArray(checks.value) && checks.value.length === 0)) {
    checks.refuse(
      { en: "The task has no checks, so it could never fail.", zh: "该任务没有检查项，因此永远不会失败。" },
      {
        en: 'Add one, such as: checks: [{ reply_contains: "done" }]',
        zh: '请添加检查项，例如：checks: [{ reply_contains: "done" }]',
      },
    );
  }
  return {
    name: optional("name", (name) => name.text()) ?? promptTitle(prompt),
    file: node.source.file,
    line: node.line,
    prompt,
    inputs: readInputs(node.at("files"), (item) => readFile(item, location)),
    setup: readSetup(node.at("setup")),
    env: readEnv(node.at("env")),
    http: readHttp(node.at("http"), location),
    checks: checks.items().flatMap((item) => readCheck(item) ?? []),
    knownFailure: optional("known_failure", (mark) => mark.truth()),
    maxTurns: optional("max_turns", (turns) => turns.count(MAX_TURNS)) ?? DEFAULT_LIMITS.maxTurns,
    seconds: optional("timeout_seconds", (seconds) => seconds.count(MAX_TASK_SECONDS)) ?? DEFAULT_LIMITS.seconds,
  };
}

function readFile(item: DataNode, location: SkillLocation): InputFile[] {
  if (!isRecord(item.value)) return readInput(item, location, posix.basename);
  const keys = item.keysAmong(keysOf(inputFileSchema));
  const path = keys && readPath(item.at("path"));
  if (!path) return [];
  if (keys.includes("from") === keys.includes("content")) {
    item.refuse({
      en: 'A file needs either "from" or "content".',
      zh: "文件需要“from”或“content”，且只能有其中一个。",
    });
    return [];
  }
  if (keys.includes("from")) return readInput(item.at("from"), location, () => path);
  const content = item.at("content");
  return [[path, fileOf(typeof content.value === "string" ? content.value : (content.text() ?? ""))]];
}

/** In a SKILL.test.yaml, ^ and $ match at each line. */
const readLinesPattern = (node: DataNode): RegExp | undefined => readPattern(node, "m");

function ranCondition(node: DataNode): Condition | undefined {
  const typed = readText(node);
  if (typed === undefined) return undefined;
  const [command, ...more] = callsIn(typed);
  if (command?.program && more.length === 0) return { kind: "ran", command };
  return node.refuse(
    { en: '"ran" takes one command or script.', zh: "“ran”只接受一条命令或一个脚本。" },
    { en: "Give each its own check, or use ran_matches.", zh: "请为每条命令各写一个检查项，或改用 ran_matches。" },
  );
}

function replyProbe(pattern: TextPattern | undefined): Condition | undefined {
  return pattern ? { kind: "reply", pattern } : undefined;
}

function fileCondition(
  node: DataNode,
  key: string,
  read: (node: DataNode) => TextPattern | undefined,
): Condition | undefined {
  if (!node.keysAmong(["path", key])) return undefined;
  const [path, pattern] = [readPath(node.at("path")), read(node.at(key))];
  return path && pattern ? { kind: "file", path, pattern } : undefined;
}

type ConditionKey = keyof typeof conditionSchema.entries;

// A value that is missing here has been reported, and a file with a mistake runs no task.
const CONDITIONS: Readonly<Record<ConditionKey, (node: DataNode) => Condition | undefined>> = {
  reply_contains: (node) => replyProbe(readText(node)),
  reply_matches: (node) => replyProbe(readLinesPattern(node)),
  file_exists: (node) => ({ kind: "file", path: readPath(node) ?? "" }),
  file_contains: (node) => fileCondition(node, "text", readText),
  file_matches: (node) => fileCondition(node, "pattern", readLinesPattern),
  ran: ranCondition,
  ran_matches(node) {
    const command = readLinesPattern(node);
    return command && { kind: "ran", command };
  },
  command: (node) => ({ kind: "command", command: node.text() ?? "" }),
  rubric: (node) => ({ kind: "rubric", criterion: node.text() ?? "" }),
};

function readCheck(node: DataNode, negated = false): TaskCheck | undefined {
  const keys = node.keysAmong([...Object.keys(CONDITIONS), ...(negated ? [] : ["not"])]);
  if (!keys) return undefined;
  const [key] = keys;
  if (key === undefined || keys.length > 1) {
    return node.refuse(
      { en: "A check has exactly one key.", zh: "每个检查项有且只有一个键。" },
      { en: 'Start each check with its own "- ".', zh: "请让每个检查项都以“- ”开头。" },
    );
  }
  const { value } = node.at(key);
  if (key === "not") return readCheck(node.at(key), true);
  const condition = CONDITIONS[key as ConditionKey](node.at(key));
  if (!condition) return undefined;
  const shown = isRecord(value) ? `${value.path}: ${value.text ?? value.pattern}` : value;
  return { ...condition, negated, label: oneLine(`${negated ? "not " : ""}${key}: ${shown}`), line: node.line };
}
