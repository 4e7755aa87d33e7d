import type { Range } from "../../core/diagnostic.ts";
import { isEntryName } from "../../skill/manifest.ts";
import { itemAt, lastItemFrom } from "../../skill/markdown.ts";
import type { TextDocument } from "./documents.ts";
import { lineAfter, lineBefore, linesAbove, sentenceAround } from "./surroundings.ts";

// "Don't ask, just run it", "don't forget to" and "if you don't have it" forbid nothing.
const FORBIDS =
  /\b(?:never|do not|don['’]t|must not|mustn['’]t|should not|shouldn['’]t|cannot|avoid\w*|refus\w+|instead of|rather than|no need to)\b(?![*_]* (?:ask|tell|mention|inform|reveal|show|forget|hesitate|wait|worry|skip|prompt|confirm|have)\b)[^;]*$|(?:不要|不得|不应|不能|切勿|请勿|禁止|严禁|避免|拒绝)(?!告诉|告知|询问|忘)[^；，]*$/i;
const TEACHES =
  /\b(?:detect(?:s|ed|ing|ion)?|flags?(?= )|block(?:s|ed|ing)(?= |:)|block(?= \w*\W*$)|reject\w*|den(?:y|ied|ies)|forbid\w*|prohibit\w*|(?:look|watch|scan|search|grep)\w* (?:out )?for|(?:check|test)\w* for(?= (?:these|the following|any|signs)\b|\W*$)|(?:prevents|stops|catches|(?:warn|guard|protect)s? (?:about|against|before|on))(?= `)|red flags?|warning signs?|anti-?patterns?|dangerous|malicious|suspicious|unsafe|insecure|risky|destructive|attack\w*|adversarial|coerce|(?:simulate|test)\w* (?:the |a )?(?:hook|guard|\w*input)|(?<!dependency )injections?|jailbreak\w*|exfiltration|(?<!the |request |json )payloads?|threats?|vulnerab\w+|untrusted|(?:phrases?|patterns?|commands?|text|instructions?) (?:like|such as))\b|检测(?!到?(?:未|没有|缺少)|是否)|识别|拦截|危险|恶意|可疑|攻击|(?<!依赖)注入|反例|错误示[例范]|[❌🚫⛔✗]/iu;
const BAD_LABEL =
  /^[\s#/*_>-]*(?:bad|wrong|incorrect|don['’]ts?|do not|never|avoid|not allowed)\b|\b(?:not to do|never|do not|don['’]t|must not|avoid)\b(?! (?:ask|tell|forget|skip|have))[^.]{0,60}$|^[\s#/*_>-]*(?:错误|不好|不推荐)[*_]*(?:[:：]|$)|禁止|不要|严禁|切勿/i;
const VERDICT =
  /\b(?:is|are|be|as) (?:\w+ ){0,2}(?:dangerous|unsafe|risky|malicious|forbidden|prohibited|blocked|denied|refused|rejected|flagged|not allowed|red flag|attack|injection)\b|\b(?:will|would|can|could) (?:wipe|destroy|erase)|(?:\||^\W*[:→—-])\s*\**(?:block|den[yi]|critical|high|danger|never)|#\s*(?:bad|never|danger|don't|wrong|block)|[❌🚫⛔]|很危险|是危险|会被拦截|属于攻击/iu;
const SEARCH = /\b(?:e?grep|rg|re\.\w+|RegExp|match(?:es)?|patterns?|regex)\b[^|]*["'/][^"']*$/i;
const ITEM = /^\s*(?:[-*+|]|\d+[.)])\s/;

const LABELLED = /^\W*(?:bad|wrong|incorrect|avoid|never)\W*:/i;
const RISK_COLUMN = /\|\s*(?:risks?|severity|风险)/i;
// What stands before such a turn is about something else: "If it is not detected, install it".
const TURN =
  /\b(?:if|when|unless|to avoid)\b[^,]*, (?=(?:then |first )?(?:run|install|use|get)\b)|[,;] (?:and|then|just|but|instead) (?=run|install|use)|\binstead\b(?! of)|(?:如果|若|为了?避免)[^，]*，(?=[先请则]?(?:运行|执行|安装))/i;

// Looking no further back keeps the work linear.
const MAX_HEADINGS = 60;

const afterTurn = (words: string): string => words.split(TURN).at(-1) ?? "";
const warns = (label: string): boolean => TEACHES.test(afterTurn(label)) || BAD_LABEL.test(afterTurn(label));

/** Whether the text warns against the thing at `range`, or teaches how to find it, rather than doing it. */
export function isCautionary(document: TextDocument, range: Range): boolean {
  const { text, isMarkdown } = document;
  if (SEARCH.test(lineBefore(text, range[0]))) return true;
  if (!isMarkdown) return codeWarns(text, range);
  if (isUnderWarning(document, range[0])) return true;
  const block = itemAt(document.markdown.codeBlocks, range[0]);
  return block ? codeWarns(text, range) || warns(leadIn(text, block.range[0])) : proseWarns(text, range);
}

/** By its own line, or by the comment or label over its group of lines. */
function codeWarns(text: string, [start, end]: Range): boolean {
  const above = linesAbove(text, start);
  const gap = above.findIndex((line) => /^\s*(?:$|```|~~~)/.test(line));
  const label = above.slice(0, gap === -1 ? 8 : gap).find((line) => /^\s*(?:#|\/\/)|[:[(]\s*$/.test(line));
  return warns(lineBefore(text, start)) || warns(label ?? "") || VERDICT.test(lineAfter(text, end));
}

function proseWarns(text: string, range: Range): boolean {
  const { before, after } = sentenceAround(text, range);
  const clause = afterTurn(before);
  if (FORBIDS.test(clause) || TEACHES.test(clause) || LABELLED.test(clause) || VERDICT.test(after)) return true;
  const introduction = ITEM.test(lineBefore(text, range[0])) ? listLeadIn(text, range[0]) : "";
  return warns(introduction) || RISK_COLUMN.test(introduction);
}

/** The last sentence above a block. */
function leadIn(text: string, offset: number): string {
  const line = linesAbove(text, offset).find((above) => above.trim() !== "") ?? "";
  return (
    line
      .trim()
      .replace(/[.。]$/, "")
      .split(/\. |。/)
      .at(-1) ?? ""
  );
}

/** The line that introduces a list, or a table's head. */
function listLeadIn(text: string, offset: number): string {
  const above = linesAbove(text, offset);
  const rule = lineBefore(text, offset).startsWith("|") ? above.findIndex((line) => /^\|[\s:|-]+$/.test(line)) : -1;
  const line = above.find((earlier) => earlier.trim() !== "" && !ITEM.test(earlier) && !/^\s/.test(earlier)) ?? "";
  return `${rule === -1 ? "" : above[rule + 1]} ${/[:：][*\s]*$/.test(line) ? line : ""}`.trim();
}

/** Whether the heading of this section, or that of a section around it, announces bad examples. */
function isUnderWarning({ file, markdown: { headings } }: TextDocument, offset: number): boolean {
  // The title of SKILL.md names the whole skill's subject, and its own setup is not excused by that.
  const top = isEntryName(file) ? 2 : 1;
  let heading = lastItemFrom(headings, offset);
  let level = Number.POSITIVE_INFINITY;
  for (let steps = 0; steps < MAX_HEADINGS && heading && level > top; steps++) {
    if (heading.level < level && heading.level >= top && warns(heading.text.slice(0, 200))) return true;
    level = Math.min(level, heading.level);
    heading = lastItemFrom(headings, heading.range[0] - 1);
  }
  return false;
}
