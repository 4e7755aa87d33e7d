// For judging one file of a skill at a cost that does not grow with the skill.
import type { Files } from "../core/files.ts";
import type { RuleId } from "../core/rule-ids.ts";
import { isEntryName } from "../skill/manifest.ts";

/** These read other files, so where those are left unread they would miss what is there. */
export const READS_OTHER_FILES: readonly RuleId[] = ["python-import-undeclared", "ref-anchor", "ref-depth"];

/** The other files keep their names, for the links to them, and read as empty. */
export function withOthersUnread(files: Files, path: string): Files {
  return new Map(
    Array.from(files, ([each, file]) => [
      each,
      each === path || isEntryName(each) ? file : { ...file, read: () => new Uint8Array() },
    ]),
  );
}
