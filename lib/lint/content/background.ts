import { lastItemFrom } from "../../skill/markdown.ts";
import type { RuleContext } from "../context.ts";
import { documentsOf, type TextDocument } from "./documents.ts";

import { pathsOf } from "./paths.ts";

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

/** Whether what stays behind may be passed over: a collection is often installed whole, unless one skill is being taken. */
export const mayComeWithCollection = (context: RuleContext): boolean =>
  context.settings.preset === "recommended" && !pathsOf(context).travel.isTaken;

/** Pages other than SKILL.md mostly show examples and quote guides, which the agent is not told to follow. */
export const isOnlyQuoted = ({ settings, manifest }: RuleContext, { isMarkdown, file }: TextDocument): boolean =>
  settings.preset === "recommended" && isMarkdown && file !== manifest.file;
