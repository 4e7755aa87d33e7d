// Absolute paths outside commands: in the strings of a script, and in any text where they lead into the skill itself.
import type { Range } from "../../core/diagnostic.ts";
import { itemAt } from "../../skill/markdown.ts";
import type { TextDocument } from "../content/documents.ts";
import { inventoryOf } from "../content/inventory.ts";
import { scriptsOf } from "../content/scripts.ts";
import { lineAfter, lineBefore } from "../content/surroundings.ts";
import type { RuleContext } from "../context.ts";
import { runnablePythonOf } from "../python/origins.ts";
import { commandDocumentsOf, commandsAround, isDisowned, isTestFile } from "./commands.ts";

export interface WrittenPath {
  readonly file: string;
  readonly range: Range;
  /** With forward slashes. */
  readonly path: string;
}

const withSlashes = (written: string): string => written.replace(/\\+/g, "/");

const IN_A_HOME = /(?:^#! ?|(?<=[=(,] ?r?)["'`])((?:[A-Z]:)?[/\\]{1,2}(?:Users|home)[/\\][^"'`\r\n]{1,300})/g;

/** The values in Python and JavaScript, and their `#!` lines, that start in somebody's home folder. */
export function* homePathsInScripts(context: RuleContext, isCued: (file: string) => boolean): Generator<WrittenPath> {
  for (const script of [...runnablePythonOf(context), ...scriptsOf(context)]) {
    const { file, text } = script;
    if (!isCued(file) || isTestFile(file)) continue;
    for (const { 0: found, 1: written = "", index } of text.matchAll(IN_A_HOME)) {
      // In a comment or a longer string, the quotation mark is blanked out.
      if (index > 0 && script.code[index] !== text[index]) continue;
      const end = index + found.length;
      yield { file, range: [end - written.length, end], path: withSlashes(written) };
    }
  }
}

const ABSOLUTE_START = /(?<=^|[\s`"'=])(?:[A-Za-z]:(?=[/\\]))?(?:[/\\][^\s`"'/\\$<>{}*]+)+$/;
/** A placeholder, a scratch folder, or where a host keeps its skills. */
const NO_MACHINE = /\/path\b|\.\.\.|…|^\/(?:tmp|mnt\/skills)\/|^\/(?:\w+\/)?skills\/?$/i;

/** Each is looked for among all the commands of its block. */
const MAX_JUDGED = 200;

/** The absolute paths that end in the skill's folder and one of its files. `own` is that file. */
export function* absolutePathsIntoSkill(context: RuleContext): Generator<WrittenPath & { readonly own: string }> {
  const { folderName } = context.skill;
  let judged = 0;
  for (const document of commandDocumentsOf(context)) {
    const { file, text } = document;
    for (const folder of [`/${folderName}/`, `\\${folderName}\\`]) {
      for (let at = text.indexOf(folder, document.from); at !== -1; at = text.indexOf(folder, at + 1)) {
        const above = ABSOLUTE_START.exec(lineBefore(text, at))?.[0];
        const rest = /^[\w./\\-]*\.\w+/.exec(lineAfter(text, at + folder.length))?.[0] ?? "";
        const own = withSlashes(rest);
        if (!above || !rest || NO_MACHINE.test(`${withSlashes(above)}/`) || !inventoryOf(context).has(own)) continue;
        if (++judged > MAX_JUDGED) return;
        if (!isInstruction(document, at)) continue;
        const range: Range = [at - above.length, at + folder.length + rest.length];
        yield { file, range, path: withSlashes(text.slice(...range)), own };
      }
    }
  }
}

/** Code of another language, a comment and a command that is shown as a mistake are not. */
function isInstruction(document: TextDocument, offset: number): boolean {
  const holder = commandsAround(document, offset).find(({ words }) => itemAt(words, offset));
  if (holder) return !isDisowned(holder);
  return document.isMarkdown && !itemAt(document.markdown.codeBlocks, offset);
}
