import type { DataNode } from "../spec/data-node.ts";

/**
 * A regular expression as test files write one, which is often in Python's dialect: flags in a leading `(?i)`,
 * `(?P<name>…)`, `\A` and `\Z`. Gives the cause where it is invalid.
 */
export function compilePattern(typed: string, flags = ""): RegExp | string {
  const [prefix = "", inline = ""] = /^\(\?([ims]+)\)/.exec(typed) ?? [];
  const source = typed.slice(prefix.length).replace(/\\.|\(\?P</gs, (token) => PYTHON_TOKENS[token] ?? token);
  const all = new Set(
    (flags + inline + (/\\p\{/i.test(source) && !flags.includes("v") ? "u" : "")).replace(/[gy]/g, ""),
  );
  try {
    return new RegExp(source, [...all].join(""));
  } catch (error) {
    return String(error).replace(/^.*: /, "");
  }
}

/** A YAML block ends in a line break that its author does not mean to find. */
export const readText = (node: DataNode): string | undefined => node.text()?.replace(/\n$/, "");

/** The pattern at `node`, or `typed` in its place. An invalid one is a mistake there. */
export function readPattern(node: DataNode, flags = "", typed = readText(node)): RegExp | undefined {
  const pattern = typed === undefined ? undefined : compilePattern(typed, flags);
  if (typeof pattern !== "string") return pattern;
  return node.refuse(
    { en: `This is not a valid regular expression: ${pattern}.`, zh: `这不是有效的正则表达式：${pattern}。` },
    {
      en: "To find plain text, use reply_contains or file_contains.",
      zh: "查找普通文本请使用 reply_contains 或 file_contains。",
    },
  );
}

const PYTHON_TOKENS: Readonly<Record<string, string>> = { "\\A": "(?<![^])", "\\Z": "(?![^])", "(?P<": "(?<" };
