// The one reader of a skill's commands: those in the code of SKILL.md and its references, and in its shell scripts.
// Only the block or span around a place that a rule asks for is split into words.

import type { Range } from "../../core/diagnostic.ts";
import { parentsOf } from "../../core/paths.ts";
import { itemAt, lastItemFrom } from "../../skill/markdown.ts";
import { isSample, nestedSkillsIn } from "../../source/folder-kinds.ts";
import { documentsOf, type TextDocument } from "../content/documents.ts";
import { SHELL_BLOCK } from "../content/mentions.ts";
import { documentsWithCues } from "../content/patterns.ts";
import { lineAfter, lineBefore, linesAbove, sentenceAround } from "../content/surroundings.ts";
import { isExample, isHedged } from "../content/wording.ts";
import { type RuleContext, sharedAnalysis } from "../context.ts";
import { type Call, parseCall } from "./call.ts";
import { type ShellWord, splitShell } from "./shell.ts";

export interface ShellCommand extends Call {
  readonly document: TextDocument;
  readonly place: "span" | "block" | "script";
  /** Of the code in the span, block or script. */
  readonly passage: Range;
  readonly words: readonly ShellWord[];
  /** An earlier command of the passage changed the working folder. */
  readonly afterCd: boolean;
}

const FOR_PEOPLE = /(?:^|\/)(?:README|CHANGELOG|CONTRIBUTING|LICENSE|NOTICE|INSTALL|HISTORY|RELEASE)[^/]*$/i;
const TEST_FILE = /(?:^|\/)(?:tests?|__tests__|evals?)\/|(?:^|\/)test[_-][^/]*$|[._-](?:test|spec)\.\w+$/;

export const isTestFile = (path: string): boolean => TEST_FILE.test(path);

export function isShellScript({ file, text }: TextDocument): boolean {
  if (/\.(?:ba|z)?sh$/.test(file)) return true;
  return text.startsWith("#!") && /^#!.*\b(?:ba|z|da|k)?sh\b/.test(text.slice(0, 80));
}

/** The files whose commands an agent runs. Samples, tests and pages for people hold in another place. */
export const commandDocumentsOf = sharedAnalysis((context): ReadonlySet<TextDocument> => {
  const nested = new Set(nestedSkillsIn(context.skill.files));
  const isFollowed = (document: TextDocument): boolean => {
    const { file } = document;
    if (!document.isMarkdown && !isShellScript(document)) return false;
    if (isSample(file) || isTestFile(file) || (document.isMarkdown && FOR_PEOPLE.test(file))) return false;
    return nested.size === 0 || !parentsOf(file).some((folder) => nested.has(`${folder}/`));
  };
  return new Set(documentsOf(context).filter((document, index) => index === 0 || isFollowed(document)));
});

const splitPassages = new WeakMap<TextDocument, Map<number, readonly ShellCommand[]>>();

/** The commands of the span, block or script that holds `offset`. One passage always gives the same list. */
export function commandsAround(document: TextDocument, offset: number): readonly ShellCommand[] {
  const found = passageAt(document, offset);
  if (!found) return [];
  const passages = splitPassages.get(document) ?? new Map<number, readonly ShellCommand[]>();
  splitPassages.set(document, passages);
  const known = passages.get(found.passage[0]);
  if (known) return known;
  let afterCd = false;
  const commands = splitShell(document.text, found.passage).map((words) => {
    const command = { ...parseCall(words), ...found, document, words, afterCd };
    afterCd ||= command.program === "cd" || command.program === "pushd";
    return command;
  });
  passages.set(found.passage[0], commands);
  return commands;
}

function passageAt(document: TextDocument, offset: number): Pick<ShellCommand, "place" | "passage"> | undefined {
  if (!document.isMarkdown) return { place: "script", passage: [0, document.text.length] };
  if (offset < document.from) return undefined;
  const block = itemAt(document.markdown.codeBlocks, offset);
  if (block) return SHELL_BLOCK.test(block.info ?? "") ? { place: "block", passage: block.content } : undefined;
  const span = document.markdown.codeSpanAt(offset);
  return span ? { place: "span", passage: span.content } : pathFromPlugin(document.text, offset);
}

/** Claude Code fills in the plugin's root in prose and links too, so such a path counts as a span of its own. */
function pathFromPlugin(text: string, offset: number): Pick<ShellCommand, "place" | "passage"> | undefined {
  const start = offset - "${".length;
  const path = /^\$\{CLAUDE_PLUGIN_ROOT\}\/[\w./-]*\w/.exec(lineAfter(text, start))?.[0];
  return path ? { place: "span", passage: [start, start + path.length] } : undefined;
}

/** The commands of each passage that has a cue in a line that matches `line`. The test spares a scan of the Markdown. */
export function commandsWithCues(context: RuleContext, cues: readonly string[], line: RegExp): ShellCommand[] {
  const passages = new Set<readonly ShellCommand[]>();
  for (const { document, found } of documentsWithCues(context, cues)) {
    const { text } = document;
    for (const { offset } of found) {
      if (!line.test(lineBefore(text, offset) + lineAfter(text, offset))) continue;
      if (commandDocumentsOf(context).has(document)) passages.add(commandsAround(document, offset));
    }
  }
  return [...passages].flat();
}

/** Whether a span only names something, as `scripts/x.py` does. */
export const isBareMention = ({ place, words, assignments }: ShellCommand): boolean =>
  place === "span" && words.length === 1 && assignments.length === 0;

const MISTAKE_LABEL =
  /^[\s#*_>-]*(?:bad|wrong|incorrect|broken|don['’]t|avoid|planned|future|todo|错误|不要)|[❌✗]|not (?:yet )?implemented/i;
const DENIED =
  /\b(?:never|not|no|don['’]t|avoid|instead of|rather than)\b(?: [\w-]+){0,3}[\s*]*`*$|(?:不要|而不是).{0,6}`*$/i;

/** The line over a block. */
const leadInOf = ({ document, passage }: ShellCommand): string =>
  linesAbove(document.text, passage[0]).find((line) => /^(?!\s*(?:```|~~~|$))/.test(line)) ?? "";

/** Whether the text shows the command as a mistake, or as something that may not be there. */
export function isDisowned(command: ShellCommand): boolean {
  const {
    document: { text },
    place,
    passage,
    words,
  } = command;
  if (place === "script") return false;
  if (place === "span") {
    const sentence = sentenceAround(text, passage);
    return isHedged(sentence) || DENIED.test(sentence.before) || MISTAKE_LABEL.test(sentence.before);
  }
  const [start, end] = [words[0]?.range[0] ?? 0, words.at(-1)?.range[1] ?? 0];
  // A rule for permissions, as in Bash(ls).
  if (/\w\($/.test(lineBefore(text, start))) return true;
  return [leadInOf(command), linesAbove(text, start)[0] ?? "", lineAfter(text, end)].some((label) =>
    MISTAKE_LABEL.test(label),
  );
}

const EXAMPLE_LABEL = /\b(?:examples?|samples?|e\.g\.|for instance)|示例|例如|例子/i;

/** Whether its sentence, the lines over it or its heading call the command an example. */
export function isShownAsExample(command: ShellCommand, { range }: ShellWord): boolean {
  const { document, place, passage } = command;
  if (place === "script") return false;
  const { text, markdown } = document;
  if (EXAMPLE_LABEL.test(lastItemFrom(markdown.headings, range[0])?.text ?? "")) return true;
  if (place === "span") return isExample(sentenceAround(text, passage));
  return EXAMPLE_LABEL.test(`${leadInOf(command)} ${linesAbove(text, range[0])[0]} ${lineAfter(text, range[1])}`);
}
