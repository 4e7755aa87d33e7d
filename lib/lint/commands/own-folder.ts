// Follows the ways in which a shell script finds its own folder.
import { posix } from "node:path";
import type { TextDocument } from "../content/documents.ts";
import { assignedValue } from "./call.ts";
import { commandsAround } from "./commands.ts";

/** Gives the path from the skill's folder that a word stands for, if the word is built from the script's own place. */
export type OwnPathReader = (word: string) => string | undefined;

export const NAMES_OWN_PLACE = /\$\{?0\b|BASH_SOURCE/;

const MAX_WORD = 300;
const SELF = /^\$(?:0|\{0\}|BASH_SOURCE|\{BASH_SOURCE(?:\[0\])?(?::-\$0)?\})$/;
const PARENT_OF_SELF = /^\$\{(?:0|BASH_SOURCE(?:\[0\])?)%\/\*\}$/;
const DIRNAME = /^\$\( *dirname +(?:-- +)?(.+?) *\)$/;
const SAME_PLACE =
  /^\$\( *(?:(?:realpath|readlink -f) +(?:-- +)?(.+?)|(?:CDPATH= +)?cd +(?:-P +)?(?:-- +)?(.+?)(?: *[&\d]?> *\S+)* *(?:&&|;) *pwd(?: -P)?) *\)$/;
const WITH_REST = /^(.*[)}]|\$\w+)(\/[\w./-]*)$/;

export function ownPathReader(script: TextDocument): OwnPathReader {
  const variables = new Map<string, string | undefined>();
  const read: OwnPathReader = (word) => {
    if (!word.startsWith("$") || word.length > MAX_WORD) return undefined;
    if (SELF.test(word)) return script.file;
    if (PARENT_OF_SELF.test(word)) return posix.dirname(script.file);
    const [, start, rest = ""] = WITH_REST.exec(word) ?? [];
    const parent = DIRNAME.exec(word)?.[1];
    const same = SAME_PLACE.exec(word);
    const inner = start ?? parent ?? same?.[1] ?? same?.[2];
    if (inner === undefined) return variables.get(word.replace(/^\$\{?|\}$/g, ""));
    const base = read(inner);
    return base && posix.join(base, parent ? ".." : rest);
  };
  for (const { assignments } of commandsAround(script, 0)) {
    for (const assignment of assignments) {
      const name = assignment.text.slice(0, assignment.text.indexOf("="));
      const path = read(assignedValue(assignment).text);
      // Of two values, either may hold.
      variables.set(name, variables.has(name) && variables.get(name) !== path ? undefined : path);
    }
  }
  return read;
}
