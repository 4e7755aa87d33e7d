import type { Range } from "../../core/diagnostic.ts";
import type { Message } from "../../core/locale.ts";
import type { Manifest } from "../../skill/manifest.ts";
import type { Finding } from "../rule.ts";
import { oncePerSkill } from "./once.ts";

export const SPLIT_HINT: Message = {
  en: "Move detail into files under references/, and link to them.",
  zh: "请把细节移到 references/ 下的文件中，并在正文里链接它们。",
};

/** Where each line of the body starts. Empty lines at either end do not count. */
export const bodyLinesOf = oncePerSkill(({ manifest: { text, body, bodyStart } }): readonly number[] => {
  const starts: number[] = [];
  const end = bodyStart + body.trimEnd().length;
  for (let at = text.length - body.trimStart().length; at < end; at = text.indexOf("\n", at) + 1 || end)
    starts.push(at);
  return starts;
});

/** Points at the first line past the limit. */
export function tooManyLines({ text }: Manifest, lines: readonly number[], limit: number): Finding {
  const start = lines[limit] ?? 0;
  const range: Range = [start, start + text.slice(start).search(/\r?\n|$/)];
  return {
    range,
    message: {
      en: `The body has ${lines.length} lines, more than ${limit}.`,
      zh: `正文有 ${lines.length} 行，超过了 ${limit} 行。`,
    },
    hint: SPLIT_HINT,
  };
}
