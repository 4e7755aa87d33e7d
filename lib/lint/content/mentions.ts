import type { Range } from "../../core/diagnostic.ts";
import { itemAt, type Markdown } from "../../skill/markdown.ts";
import { type RuleContext, sharedAnalysis } from "../context.ts";
import { entryOf, type TextDocument } from "./documents.ts";
import { type Inventory, inventoryOf } from "./inventory.ts";
import { leavesFolder, SKILL_FOLDER } from "./links.ts";
import { climbOf } from "./paths.ts";
import { lineAfter, lineBefore } from "./surroundings.ts";

/** A word of the body that could be a path from the skill's folder. */
export interface Mention {
  /** Of `path`, without what stands for the folder. */
  readonly range: Range;
  readonly path: string;
  /** Where the whole word starts. */
  readonly start: number;
  /** Whether it names the skill's folder, as `${CLAUDE_SKILL_DIR}/x` does. */
  readonly anchored: boolean;
  /** `listing` is a code block that holds no commands. */
  readonly place: "prose" | "span" | "shell" | "listing";
}

const PATH_SIGN = /\/|\.(?:md|MD|txt|py|sh|[cm]?[jt]s|json|ya?ml)\b/g;
/** The other files of a skill are long, and mostly about the user's files. Only the surest signs count there. */
const OWN_PATH_SIGN = /\/(?<=(?:scripts|references?|assets|\.\.)\/)/g;
const BREAKS = " \t\r\n\u00a0\u3000\"'`()[],;:|=*!?#&（）「」『』【】《》“”‘’，。、；：！？—→";
const IS_BREAK = new Uint8Array(0x10000);
for (const character of BREAKS) IS_BREAK[character.charCodeAt(0)] = 1;

export const SPEC_FOLDER = /^(?:scripts|references?|assets)\//;

/** Above a skill, any other path is more likely an import or a file of the user's project. */
const MATERIAL = /\.(?:md|py|sh)$|\/(?:scripts|references?|assets|templates|_?shared)\/.*\.\w+$/;

const MAX_WORD = 300;
const CHINESE = /[\u3040-\u9fff]/;
const GLOB = /^[[*?][\w.]/;
const ANCHOR = new RegExp(`^@?${SKILL_FOLDER}/`, "i");
const PLAIN_PATH = /^(?!\.\.)[^/{}<>$~%\\…]+(?:\/(?!\.\.)[^/{}<>$%\\…]+)*$/;
/** What follows the fence of a block that holds commands. */
export const SHELL_BLOCK = /^(?:$|!|(?:(?:ba|z|fi|power|pw)?sh(?:ell)?|console|terminal|cmd|bat|ps1)\b)/i;

/** Those that name one of the skill's scripts, or may be meant as its file and lead nowhere. */
export const mentionsOf = sharedAnalysis((context) =>
  entryMentionsOf(context).filter(({ path }) => !leavesFolder(path)),
);

/** The same, and the paths that start by going up. */
export const entryMentionsOf = sharedAnalysis((context) => mentionsIn(context, entryOf(context)));

export function mentionsIn(context: RuleContext, document: TextDocument): Mention[] {
  const { text, from } = document;
  const sign = document === entryOf(context) ? PATH_SIGN : OWN_PATH_SIGN;
  const installed = `skills/${context.skill.folderName}/`;
  const inventory = inventoryOf(context);
  let comments: { range: Range }[] | undefined;
  const mentions: Mention[] = [];
  sign.lastIndex = from;
  while (sign.test(text)) {
    let end = sign.lastIndex;
    let start = end - 1;
    while (start > from && !IS_BREAK[text.charCodeAt(start - 1)]) start--;
    while (end < text.length && !IS_BREAK[text.charCodeAt(end)]) end++;
    sign.lastIndex = end;
    // The scanner judges links, and one that it does not take for a link is an example.
    if (end - start > MAX_WORD || text[start] === "/" || text.startsWith("](", start - 2)) continue;
    if (text[start] === "@" && SPEC_FOLDER.test(text.slice(start + 1, end))) start++;
    let word = text.slice(start, end);
    if (CHINESE.test(word) && text[start - 1] !== "`" && !inventory.has(word)) {
      [start, end] = withoutChinese(text, start, end);
      word = text.slice(start, end);
    }
    const anchor = anchorLength(word, installed);
    const at = word.startsWith("./", anchor) ? anchor + 2 : anchor;
    const path = word.slice(at, word.endsWith(".") && !word.endsWith("..") ? -1 : undefined);
    const climb = climbOf(path);
    if (inventory.has(path) && (sign === OWN_PATH_SIGN || !SCRIPT.test(path))) continue;
    if (climb > 0 ? !MATERIAL.test(path) : !inventory.has(path) && anchor === 0 && !couldBeOwn(path, inventory))
      continue;
    if (!PLAIN_PATH.test(path.slice(3 * climb)) || GLOB.test(text.slice(end, end + 2))) continue;
    const { markdown } = document;
    comments ??= markdown.comments.map((range) => ({ range }));
    if (itemAt(markdown.links, start) || itemAt(comments, start)) continue;
    const range: Range = [start + at, start + at + path.length];
    mentions.push({ range, path, start, anchored: anchor > 0, place: markupAt(markdown, start) });
  }
  return mentions;
}

/** The length of the start of a word that stands for the skill's folder, or 0. */
function anchorLength(word: string, installed: string): number {
  const at = word.indexOf(installed);
  if (at === 0 || (at > 0 && word[at - 1] === "/")) return at + installed.length;
  return "${<@".includes(word.charAt(0)) ? (ANCHOR.exec(word)?.[0].length ?? 0) : 0;
}

function couldBeOwn(path: string, inventory: Inventory): boolean {
  const slash = path.indexOf("/");
  if (slash === -1) return inventory.hasAtTop(path) || inventory.named(path)?.endsWith(path) === false;
  return SPEC_FOLDER.test(path) || inventory.hasAtTop(path.slice(0, slash));
}

function markupAt({ codeSpanAt, codeBlocks }: Markdown, offset: number): Mention["place"] {
  if (codeSpanAt(offset)) return "span";
  const block = itemAt(codeBlocks, offset);
  if (!block) return "prose";
  return SHELL_BLOCK.test(block.info ?? "") ? "shell" : "listing";
}

/** Chinese and Japanese put no space between a path and the words around it. */
function withoutChinese(text: string, start: number, end: number): [number, number] {
  const word = text.slice(start, end);
  const leading = /^[^/.]*[\u3040-\u9fff](?=[\w.]+[/.])/.exec(word)?.[0].length ?? 0;
  const trailing = word.search(/(?<=\.\w{1,8})[\u3040-\u9fff]/);
  return [start + leading, trailing > leading ? start + trailing : end];
}

const INTERPRETER =
  /(?:^|[\s`(/"'])(?:python[\d.]*|py|node|(?:ba|z)?sh|source|ruby|perl|php|tsx|ts-node|bun|pwsh|powershell(?:\.exe)?|Rscript|osascript|swift|(?:uv|bun|deno|go) run)(?: +-[\w=,.-]+)* +["']?$/;
const COMMAND_START = /(?:^\s*(?:[$>] +)?|(?:&&|\|\||;|\$\(| \|) *)(?:(?:\w+=\S*|sudo|exec|time|nohup) +)*["']?$/;
const TOLD_TO_RUN = /(?:\b(?:run|execute|invoke|call)|运行|执行|実行)[:：]?\s*$/i;
const SCRIPT = /\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|pl)$|^(?:scripts|bin)\/[^.]+$/;

/** How the text has an agent run the path, if it does. */
export function invocationOf({ text, markdown }: TextDocument, mention: Mention): "direct" | "interpreted" | undefined {
  const { start, range, place, path } = mention;
  if (place === "listing" || path.endsWith(".md")) return undefined;
  const dotted = text.startsWith("./", start);
  if (place === "prose") {
    return dotted && SCRIPT.test(path) && TOLD_TO_RUN.test(lineBefore(text, start)) ? "direct" : undefined;
  }
  const span = markdown.codeSpanAt(start);
  const line = lineBefore(text, start);
  const before = span ? line.slice(Math.max(0, line.length - (start - span.content[0]))) : line;
  if (/(?:^|\s)#/.test(before)) return undefined;
  if (INTERPRETER.test(before)) return "interpreted";
  if (!SCRIPT.test(path) || !COMMAND_START.test(before)) return undefined;
  // Without ./ a shell looks for a bare name on the PATH.
  if (start === range[0] && !path.includes("/")) return undefined;
  const rest = lineAfter(text, range[1]).slice(0, span && span.content[1] - range[1]);
  const hasArguments = /^["']? (?:-{1,2}\w|[\w"'<[$./~\\])/.test(rest);
  if (span) {
    const told = text[span.range[0] - 1] === "!" || TOLD_TO_RUN.test(lineBefore(text, span.range[0]));
    // Told to "run `scripts/x.py`", an agent supplies the interpreter.
    const isWholeCommand = dotted || mention.anchored || !/\.(?:py|[cm]?[jt]s|rb|pl)$/.test(path);
    return hasArguments || (told && isWholeCommand) ? "direct" : undefined;
  }
  const isContinuation = /\\\s*$/.test(text.slice(Math.max(0, start - line.length - 3), start));
  // A block without a language may be a list of files.
  const isCommand = dotted || /^["']? --?\w/.test(rest) || Boolean(itemAt(markdown.codeBlocks, start)?.info);
  return isCommand && !isContinuation ? "direct" : undefined;
}
