import type { Range } from "../../core/diagnostic.ts";
import type { Message } from "../../core/locale.ts";
import type { Manifest } from "../../skill/manifest.ts";
import { sharedAnalysis } from "../context.ts";
import type { Finding } from "../rule.ts";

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

/** Points at the first line past the limit. */
export function tooManyLines(manifest: Manifest, lines: number, limit: number): Finding {
  const { text } = manifest;
  let start = firstOffset(manifest);
  for (let line = 0; line < limit; line++) start = text.indexOf("\n", start) + 1;
  const range: Range = [start, start + text.slice(start).search(/\r?\n|$/)];
  return {
    range,
    message: {
      en: `The body has ${lines} lines, more than ${limit}.`,
      zh: `正文有 ${lines} 行，超过了 ${limit} 行。`,
    },
    hint: SPLIT_HINT,
  };
}
