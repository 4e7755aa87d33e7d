import { lastItemFrom } from "../../skill/markdown.ts";
import type { RuleContext } from "../context.ts";
import { documentsOf } from "./documents.ts";

const FOR_MAINTAINERS =
  /(?:^|\/)(?:(?:README|LICEN[CS]E|NOTICE|CHANGELOG|CONTRIBUTING|SECURITY|CLAUDE|AGENTS)\b[^/]*$|(?:adrs?|design|decisions)\/)/i;
const SEE_ALSO = /^\W*(?:related|see also|further reading|相关|另见)/i;

/** Whether a reference leads to what an agent does without: a page for maintainers, or an item of "See also". */
export function isBackground(context: RuleContext, file: string, offset: number, path: string): boolean {
  if (context.settings.preset === "authoring") return false;
  if (FOR_MAINTAINERS.test(path)) return true;
  const headings = documentsOf(context).find((document) => document.file === file)?.markdown.headings ?? [];
  return SEE_ALSO.test(lastItemFrom(headings, offset)?.text ?? "");
}
