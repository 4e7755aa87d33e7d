import { isUtf8 } from "node:buffer";
import type { Diagnostic, Range } from "../core/diagnostic.ts";
import { LIMITS } from "../core/limits.ts";
import type { Message } from "../core/locale.ts";
import { fenceProblem } from "./fence-faults.ts";
import type { Frontmatter, parseFrontmatter } from "./frontmatter.ts";
import { yamlProblems } from "./yaml-faults.ts";

/** Why a strict reader would refuse an entry file. */
export interface SyntaxDiagnostic extends Diagnostic {
  readonly range: Range;
  /** What is wrong with invalid YAML, as a bare clause. */
  readonly cause?: Message | undefined;
  /** The top-level entry of the frontmatter that holds the fault. */
  readonly entry?: Range | undefined;
}

/** The same, before `parseManifest` adds what all of one file have in common. */
export type SyntaxFault = Omit<SyntaxDiagnostic, "severity" | "file">;

export function findProblems(
  bytes: Uint8Array,
  text: string,
  parsed: ReturnType<typeof parseFrontmatter>,
): SyntaxFault[] {
  // In a file that is not text the fences are unreadable, which is no second fault.
  if (typeof parsed === "string" && text.includes("\0")) return [wideEncodingProblem(bytes)];
  const problems = isUtf8(bytes) ? [] : [badByteProblem(bytes, text)];
  if (typeof parsed === "string" || parsed.opensAt > 0) problems.push(fenceProblem(text, parsed));
  if (typeof parsed === "string" || parsed.errors.length === 0) return problems;
  const limit = limitProblem(parsed);
  return [...problems, ...(limit ? [limit] : yamlProblems(text, parsed))];
}

const SAVE_AS_UTF8: Message = { en: "Save it again as UTF-8.", zh: "请以 UTF-8 编码重新保存。" };

function wideEncodingProblem(bytes: Uint8Array): SyntaxFault {
  const encoding = (["utf-16le", "utf-16be"] as const).find((label) => isTextIn(label, bytes));
  const message = encoding
    ? { en: "The file is UTF-16, not UTF-8.", zh: "文件编码是 UTF-16，而不是 UTF-8。" }
    : { en: "The file is not UTF-8 text.", zh: "文件不是 UTF-8 文本。" };
  const fix = encoding && { edits: [], recodeFrom: encoding };
  return { rule: "encoding", range: [0, 0], message, hint: SAVE_AS_UTF8, fix };
}

function isTextIn(encoding: string, bytes: Uint8Array): boolean {
  try {
    const text = new TextDecoder(encoding as "utf-16", { fatal: true }).decode(bytes);
    return /^[\s!-~]/.test(text) && text.includes("\n") && !text.includes("\0");
  } catch {
    return false;
  }
}

function badByteProblem(bytes: Uint8Array, text: string): SyntaxFault {
  // A U+FFFD that the author wrote survives the round trip. The first that does not stands for the bad byte.
  const whole = new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes);
  const again = Buffer.from(whole);
  const differsAt = again.findIndex((byte, index) => byte !== bytes[index]);
  const at = Math.min(text.length, new TextDecoder().decode(again.subarray(0, differsAt + 1)).length) - 1;
  const message = { en: "The file has bytes that are not UTF-8.", zh: "文件含有不属于 UTF-8 的字节。" };
  return { rule: "encoding", range: [at, at + 1], message, hint: SAVE_AS_UTF8 };
}

const { frontmatterBytes, frontmatterDepth, frontmatterAliases } = LIMITS;
const PAST_A_LIMIT: Readonly<Record<string, Message>> = {
  TOO_LARGE: {
    en: `The frontmatter is over the limit of ${frontmatterBytes / 1024} KiB.`,
    zh: `frontmatter 的大小超过了 ${frontmatterBytes / 1024} KiB 的上限。`,
  },
  TOO_DEEP: {
    en: `The frontmatter is nested deeper than the limit of ${frontmatterDepth}.`,
    zh: `frontmatter 的嵌套超过了 ${frontmatterDepth} 层的上限。`,
  },
  TOO_MANY_ALIASES: {
    en: `The frontmatter is over the limit of ${frontmatterAliases} aliases.`,
    zh: `frontmatter 的别名超过了 ${frontmatterAliases} 个的上限。`,
  },
};

function limitProblem({ errors: [error] }: Frontmatter): SyntaxFault | undefined {
  const message = error && PAST_A_LIMIT[error.code];
  const hint = { en: "Move the data into a file of its own.", zh: "请把这些数据移到单独的文件中。" };
  return message && { rule: "limit", range: error.range, message, hint };
}
