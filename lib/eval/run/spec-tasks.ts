import { posix } from "node:path";
import { oneLine } from "../../core/escape.ts";
import { fileOf } from "../../core/files.ts";
import { isRecord } from "../spec/data-file.ts";
import type { Entry } from "./entry.ts";
import { type Home, type Placed, readInput, readInputs, readPath } from "./inputs.ts";
import { type Check, DEFAULT_LIMITS, type Needle, nameFrom, type Probe, type Task } from "./task.ts";

/** The `tasks` of a SKILL.test.yaml. */
export function specTasks(list: Entry, home: Home): Task[] {
  return list.items().flatMap((entry) => readTask(entry, home) ?? []);
}

function readTask(entry: Entry, home: Home): Task | undefined {
  if (!entry.keysAmong(["name", "prompt", "files", "checks", "max_turns", "timeout_seconds"])) return undefined;
  const optional = <T>(key: string, read: (entry: Entry) => T): T | undefined =>
    entry.at(key).given ? read(entry.at(key)) : undefined;
  const prompt = entry.at("prompt").text() ?? "";
  const checks = entry.at("checks");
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
    name: optional("name", (name) => name.text()) ?? nameFrom(prompt),
    file: entry.source.file,
    line: entry.line,
    prompt,
    inputs: readInputs(entry.at("files"), (item) => readFile(item, home)),
    checks: checks.items().flatMap((item) => readCheck(item) ?? []),
    maxTurns: optional("max_turns", (turns) => turns.count(200)) ?? DEFAULT_LIMITS.maxTurns,
    seconds: optional("timeout_seconds", (seconds) => seconds.count(3600)) ?? DEFAULT_LIMITS.seconds,
  };
}

function readFile(item: Entry, home: Home): Placed[] {
  if (!isRecord(item.value)) return readInput(item, home, posix.basename);
  const keys = item.keysAmong(["path", "from", "content"]);
  const path = keys && readPath(item.at("path"));
  if (!path) return [];
  if (keys.includes("from") === keys.includes("content")) {
    item.refuse({
      en: 'A file needs either "from" or "content".',
      zh: "文件需要“from”或“content”，且只能有其中一个。",
    });
    return [];
  }
  if (keys.includes("from")) return readInput(item.at("from"), home, () => path);
  const content = item.at("content");
  return [[path, fileOf(typeof content.value === "string" ? content.value : (content.text() ?? ""))]];
}

function readPattern(entry: Entry): RegExp | undefined {
  const typed = readText(entry);
  if (typed === undefined) return undefined;
  const [prefix = "", flags = ""] = /^\(\?(i|s|is|si)\)/.exec(typed) ?? [];
  try {
    return new RegExp(typed.slice(prefix.length), `m${flags}${/\\p\{/i.test(typed) ? "u" : ""}`);
  } catch (error) {
    const cause = String(error).replace(/^.*: /, "");
    return entry.refuse(
      { en: `This is not a valid regular expression: ${cause}.`, zh: `这不是有效的正则表达式：${cause}。` },
      {
        en: "To find plain text, use reply_contains or file_contains.",
        zh: "查找普通文本请使用 reply_contains 或 file_contains。",
      },
    );
  }
}

/** A YAML block ends in a line break that its author does not mean to find. */
const readText = (entry: Entry): string | undefined => entry.text()?.replace(/\n$/, "");

function replyProbe(needle: Needle | undefined): Probe | undefined {
  return needle ? { kind: "reply", needle } : undefined;
}

function fileProbe(entry: Entry, key: string, read: (entry: Entry) => Needle | undefined): Probe | undefined {
  if (!entry.keysAmong(["path", key])) return undefined;
  const [path, needle] = [readPath(entry.at("path")), read(entry.at(key))];
  return path && needle ? { kind: "file", path, needle } : undefined;
}

// A value that is missing here has been reported, and a file with a mistake runs no task.
const PROBES: Readonly<Record<string, (entry: Entry) => Probe | undefined>> = {
  reply_contains: (entry) => replyProbe(readText(entry)),
  reply_matches: (entry) => replyProbe(readPattern(entry)),
  file_exists: (entry) => ({ kind: "file", path: readPath(entry) ?? "" }),
  file_contains: (entry) => fileProbe(entry, "text", readText),
  file_matches: (entry) => fileProbe(entry, "pattern", readPattern),
  command: (entry) => ({ kind: "command", command: entry.text() ?? "" }),
  rubric: (entry) => ({ kind: "rubric", criterion: entry.text() ?? "" }),
};

function readCheck(entry: Entry, negated = false): Check | undefined {
  const keys = entry.keysAmong([...Object.keys(PROBES), ...(negated ? [] : ["not"])]);
  if (!keys) return undefined;
  const [key] = keys;
  if (key === undefined || keys.length > 1) {
    return entry.refuse(
      { en: "A check has exactly one key.", zh: "每个检查项有且只有一个键。" },
      { en: 'Start each check with its own "- ".', zh: "请让每个检查项都以“- ”开头。" },
    );
  }
  const { value } = entry.at(key);
  if (key === "not") return readCheck(entry.at(key), true);
  const probe = PROBES[key]?.(entry.at(key));
  if (!probe) return undefined;
  const shown = isRecord(value) ? `${value.path}: ${value.text ?? value.pattern}` : value;
  return { ...probe, negated, label: oneLine(`${negated ? "not " : ""}${key}: ${shown}`), line: entry.line };
}
