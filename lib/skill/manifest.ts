import { isUtf8 } from "node:buffer";
import { type Diagnostic, locator, type Position, type Range } from "../core/diagnostic.ts";
import { LIMITS } from "../core/limits.ts";
import type { Message } from "../core/locale.ts";
import { type Field, type Frontmatter, parseFrontmatter, type YamlError } from "./frontmatter.ts";

export const ENTRY_FILE = "SKILL.md";

export const isEntryName = (name: string): boolean => name.toLowerCase() === "skill.md";

/** The entry file among a folder's names. The exact spelling wins over another letter case. */
export function entryNameIn(names: readonly string[]): string | undefined {
  return names.includes(ENTRY_FILE) ? ENTRY_FILE : names.find(isEntryName);
}

/** A SKILL.md, read as the most tolerant host would. What a strict one would refuse is in `problems`. */
export interface Manifest {
  /** The entry file's real name. */
  readonly file: string;
  readonly bytes: Uint8Array;
  /** Without a byte order mark. All ranges are offsets into this. */
  readonly text: string;
  readonly frontmatter: Frontmatter | undefined;
  /** The frontmatter as a plain object. Of a repeated key, the last value counts. */
  readonly data: Readonly<Record<string, unknown>>;
  readonly name: string | undefined;
  readonly description: string | undefined;
  readonly body: string;
  readonly bodyStart: number;
  readonly problems: readonly Diagnostic[];
  locate(offset: number): Position;
}

/** Never throws. */
export function parseManifest(bytes: Uint8Array, file: string = ENTRY_FILE): Manifest {
  const text = new TextDecoder().decode(bytes);
  const locate = locator(text);
  const parsed = parseFrontmatter(text);
  const frontmatter = typeof parsed === "string" ? undefined : parsed;
  const bodyStart = frontmatter?.bodyStart ?? 0;
  const problems = findProblems(bytes, text, parsed).map(({ rule, range, message, hint }): Diagnostic => {
    return { rule, severity: "error", message, hint, file, start: locate(range[0]), end: locate(range[1]) };
  });
  return {
    file,
    bytes,
    text,
    frontmatter,
    data: Object.fromEntries(frontmatter?.fields.map(({ key, value }) => [key, value]) ?? []),
    name: asText(fieldOf({ frontmatter }, "name"), text),
    description: asText(fieldOf({ frontmatter }, "description"), text),
    body: text.slice(bodyStart),
    bodyStart,
    problems,
    locate,
  };
}

export function fieldOf({ frontmatter }: Pick<Manifest, "frontmatter">, key: string): Field | undefined {
  return frontmatter?.fields.filter((field) => field.key === key).at(-1);
}

/** `name: 007` means the text `007`, whatever YAML makes of it. */
function asText(field: Field | undefined, text: string): string | undefined {
  if (!field || field.value === null) return undefined;
  const written = typeof field.value === "string" ? field.value : text.slice(...field.valueRange);
  return written.trim() || undefined;
}

interface Problem {
  readonly rule: string;
  readonly range: Range;
  readonly message: Message;
  readonly hint: Message;
}

function findProblems(bytes: Uint8Array, text: string, parsed: ReturnType<typeof parseFrontmatter>): Problem[] {
  const problems: Problem[] = [];
  if (!isUtf8(bytes)) {
    const at = Math.max(0, text.indexOf("\ufffd"));
    problems.push({
      rule: "encoding",
      range: [at, at + 1],
      message: { en: "The file is not UTF-8.", zh: "文件不是 UTF-8 编码。" },
      hint: { en: "Save it again as UTF-8.", zh: "请以 UTF-8 编码重新保存。" },
    });
    // In another encoding the fences are unreadable, which is no second fault.
    if (typeof parsed === "string") return problems;
  }
  if (typeof parsed === "string") return [fenceProblem(parsed)];
  if (parsed.opensAt > 0) problems.push(fenceProblem("late"));
  if (parsed.errors[0]) problems.push(yamlProblem(parsed.errors[0]));
  return problems;
}

function fenceProblem(kind: "missing" | "unclosed" | "late"): Problem {
  const message = {
    missing: { en: "The file has no frontmatter.", zh: "文件没有 frontmatter。" },
    unclosed: { en: "The frontmatter is never closed.", zh: "frontmatter 没有结束标记。" },
    late: { en: "Something stands above the opening ---.", zh: "开头的 --- 之前还有其他内容。" },
  }[kind];
  const hint = {
    en: "Start the file with a line ---, then name and description, then another line ---.",
    zh: "文件应以单独一行 --- 开头，接着写 name 和 description，再以单独一行 --- 结束。",
  };
  return { rule: "frontmatter-fence", range: [0, 0], message, hint };
}

function yamlProblem({ code, text, range }: YamlError): Problem {
  const kibibytes = LIMITS.frontmatterBytes / 1024;
  const known: Readonly<Record<string, Message>> = {
    TOO_LARGE: { en: `it is over the limit of ${kibibytes} KiB`, zh: `大小超过了 ${kibibytes} KiB 的上限` },
    TOO_DEEP: {
      en: `it is nested deeper than the limit of ${LIMITS.frontmatterDepth}`,
      zh: `嵌套超过了 ${LIMITS.frontmatterDepth} 层的上限`,
    },
    NOT_A_MAP: { en: "it is not a set of key: value lines", zh: "它不是由 key: value 组成的映射" },
  };
  const cause = known[code] ?? { en: text, zh: text };
  return {
    rule: "frontmatter-yaml",
    range,
    message: { en: `The frontmatter cannot be read: ${cause.en}.`, zh: `无法读取 frontmatter：${cause.zh}。` },
    hint: { en: "Put quotes around a value that holds punctuation.", zh: "含有标点的值请加上引号。" },
  };
}
