import type { Message } from "../../core/locale.ts";
import type { Manifest } from "../../skill/manifest.ts";
import { type RuleContext, sharedAnalysis } from "../context.ts";

export const SPLIT_HINT: Message = {
  en: "Move detail into files under references/, and link to them.",
  zh: "请把细节移到 references/ 下的文件中，并在正文里链接它们。",
};

const firstOffset = ({ text, body }: Manifest): number => text.length - body.trimStart().length;

/** Empty lines at either end do not count. */
export const bodyLinesOf = sharedAnalysis(({ manifest }): number => {
  const { text, body, bodyStart } = manifest;
  const end = bodyStart + body.trimEnd().length;
  let lines = 0;
  for (let at = firstOffset(manifest); at < end; at = text.indexOf("\n", at) + 1 || end) lines++;
  return lines;
});

const ADVISED_TOKENS = 5000;
const BYTES_PER_TOKEN = 4;

/** An estimate, to the nearest hundred. Undefined where it is within the advice. */
export const excessTokensOf = sharedAnalysis(({ manifest: { body, bytes } }): number | undefined => {
  if (bytes.length <= ADVISED_TOKENS * BYTES_PER_TOKEN) return undefined;
  const size = Buffer.byteLength(body.trim().replaceAll("\r\n", "\n"));
  const tokens = Math.round(size / BYTES_PER_TOKEN / 100) * 100;
  return tokens > ADVISED_TOKENS ? tokens : undefined;
});

export function tooManyTokens(tokens: number, { hosts }: RuleContext): Message {
  const cut = hosts.includes("claude-code");
  return {
    en: `The body is about ${String(tokens).replace(/\d{3}$/, ",$&")} tokens. ${cut ? "After compaction, Claude Code keeps only the first 5,000." : "The spec advises under 5,000."}`,
    zh: `正文约有 ${tokens} 个 token。${cut ? "Claude Code 压缩对话后只保留前 5000 个。" : "规范建议少于 5000 个。"}`,
  };
}

export const tooManyLines = (lines: number, limit: number): Message => ({
  en: `The body has ${lines} lines, more than ${limit}.`,
  zh: `正文有 ${lines} 行，超过了 ${limit} 行。`,
});
