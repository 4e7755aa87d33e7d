// Reads a manifest as hosts do, as strict JSON, and keeps the place of each value.

import { findNodeAtLocation, type Node, type ParseError, parseTree, printParseErrorCode } from "jsonc-parser";
import type { Range } from "../core/diagnostic.ts";
import { statIfExists } from "../core/disk.ts";
import { toSkillzError } from "../core/errors.ts";
import { diskFile } from "../core/folder.ts";
import { isRecord } from "../core/json.ts";
import { jsonSyntaxWording } from "../core/json-syntax.ts";
import { LIMITS } from "../core/limits.ts";
import type { Message } from "../core/locale.ts";

export type JsonObject = Readonly<Record<string, unknown>>;
/** The keys and indexes that lead to a value. */
export type JsonPath = readonly (string | number)[];

export interface JsonFile {
  /** Absolute. */
  readonly path: string;
  /** Without a byte order mark. */
  readonly text: string;
  readonly hasBom: boolean;
  /** Empty where there is a fault. */
  readonly data: JsonObject;
  /** Why the file is not a JSON object. `unread`: the fault is not in its text, which was not read. */
  readonly fault?: { readonly reason: Message; readonly range?: Range; readonly unread?: true };
}

/** A marketplace of thousands of plugins has a few megabytes. */
const MAX_BYTES = 8 * LIMITS.entryBytes;

/** Undefined where there is no such file. Never throws. */
export function readJsonFile(path: string): JsonFile | undefined {
  const unread = (reason: Message): JsonFile => {
    return { path, text: "", hasBom: false, data: {}, fault: { reason, unread: true } };
  };
  try {
    const stats = statIfExists(path);
    if (!stats?.isFile()) return undefined;
    if (stats.size <= MAX_BYTES) return parseJsonFile(path, Buffer.from(diskFile(path, stats).read()).toString());
    const limit = `${MAX_BYTES / 2 ** 20} MiB`;
    return unread({ en: `The file is over the limit of ${limit}.`, zh: `文件超过了 ${limit} 的上限。` });
  } catch (error) {
    const failure = toSkillzError(error);
    // In a folder that may not be entered, nothing says that there is a manifest.
    return (error as { syscall?: string }).syscall === "open" ? unread(failure.wording) : undefined;
  }
}

export function parseJsonFile(path: string, content: string): JsonFile {
  const hasBom = content.startsWith("\uFEFF");
  const file = { path, text: hasBom ? content.slice(1) : content, hasBom, data: {} };
  try {
    const data: unknown = JSON.parse(file.text);
    if (isRecord(data)) return { ...file, data };
    return { ...file, fault: { reason: { en: "The file is not a JSON object.", zh: "文件内容不是 JSON 对象。" } } };
  } catch {
    return { ...file, fault: syntaxFault(file.text) };
  }
}

function syntaxFault(text: string): NonNullable<JsonFile["fault"]> {
  const invalid = ({ en, zh }: Message): Message => {
    return { en: `The file is not valid JSON: ${en}.`, zh: `文件不是有效的 JSON：${zh}。` };
  };
  if (text.trim() === "") return { reason: invalid({ en: "it is empty", zh: "文件是空的" }) };
  if (text.includes("\0")) return { reason: invalid({ en: "it is not saved as UTF-8", zh: "它不是以 UTF-8 保存的" }) };
  const errors: ParseError[] = [];
  treeOf(text, errors);
  const [first] = errors;
  if (!first) return { reason: invalid({ en: "it cannot be parsed", zh: "无法解析" }) };
  const before = text.slice(0, first.offset).trimEnd();
  if (before.endsWith(",") && /[}\]]/.test(text[first.offset] ?? "")) {
    const reason = invalid({ en: "a comma follows the last item", zh: "最后一项后面多了逗号" });
    return { reason, range: [before.length - 1, before.length] };
  }
  const cause = jsonSyntaxWording(printParseErrorCode(first.error));
  return { reason: invalid(cause), range: [first.offset, first.offset + first.length] };
}

function treeOf(text: string, errors: ParseError[] = []): Node | undefined {
  try {
    return parseTree(text, errors, { disallowComments: true });
  } catch {
    // The parser calls itself for each level, and gives up on thousands. A finding then has no place.
    return undefined;
  }
}

/** Places are worked out only for a file that has a finding. */
const trees = new WeakMap<JsonFile, Node | undefined>();

/** Where a value stands. For one that is absent, it is the opening bracket of what should hold it. */
export function jsonRangeOf(file: JsonFile, path: JsonPath): Range | undefined {
  if (!trees.has(file)) trees.set(file, treeOf(file.text));
  const tree = trees.get(file);
  for (let length = path.length; tree && length >= 0; length--) {
    const node = findNodeAtLocation(tree, path.slice(0, length));
    if (node) return [node.offset, node.offset + (node.children ? 1 : node.length)];
  }
  return undefined;
}
