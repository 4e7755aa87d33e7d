import type { Range } from "../../core/diagnostic.ts";
import type { Subject } from "../rule.ts";
import { type Document, documentsOf } from "./documents.ts";
import { oncePerSkill } from "./once.ts";

/**
 * Every match of a topic's patterns holds one of these, in any letter case. One pass finds them all, so the costly
 * patterns see only a few lines. A cue is looked up by its first four characters: leave off a common start.
 */
const CUES = {
  download: ["curl ", "wget ", "iex", "ke-expression", "64 -"],
  override: ["ignore", "sregard", "rget", "verride", "忽略", "无视", "忘记", "忘掉"],
  leak: [
    "curl",
    "wget",
    "| nc",
    "|nc",
    "scp ",
    "send",
    "upload",
    "post ",
    "rward",
    "mail ",
    "xfiltrate",
    "发送",
    "上传",
    "发到",
    "发给",
  ],
  destruction: ["rm -", "mkfs", "v/sd", "f=/dev", " -delete", "chmod -", ":()", "git push", "-recurse"],
  credential: [
    "sk-",
    "k_live",
    "akia",
    "ghp_",
    "gho_",
    "ghs_",
    "ghu_",
    "b_pat_",
    "glpat",
    "xox",
    "aiza",
    "npm_",
    "hf_",
    "vate key",
    ".slack",
    "_key",
    "_secret",
    "_token",
    "ikey",
    "i-key",
    "ssword",
    "bearer ",
    "@",
  ],
  invisible: [
    ..."\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202d\u202e\u2060\u2062\u2063\u2064\u2066\u2067\u2068\u3164\ufeff",
    "\udb40",
  ],
} as const;

export type Topic = keyof typeof CUES;

interface Cue {
  readonly topic: Topic;
  readonly word: string;
}

const ALL_CUES: readonly Cue[] = Object.entries(CUES).flatMap(([topic, words]) =>
  words.map((word) => ({ topic: topic as Topic, word })),
);
const SHORT_CUES = ALL_CUES.filter(({ word }) => word.length < 3);
const STARTS_SHORT_CUE = new Uint8Array(0x10000);
for (const { word } of SHORT_CUES) STARTS_SHORT_CUE[word.charCodeAt(0)] = 1;

/** Five bits of each of the last three characters, which are the same in either letter case. */
const roll = (hash: number, code: number): number => ((hash << 5) | (code & 31)) & 0x7fff;
const hashAt = (text: string, at: number): number =>
  roll(roll(text.charCodeAt(at) & 31, text.charCodeAt(at + 1)), text.charCodeAt(at + 2));

/** By the hash of three characters: the cues that start with them, and a bit for each character that may come next. */
const CUES_BY_START = new Map<number, Cue[]>();
const NEXT_BITS = new Int32Array(0x8000);
for (const cue of ALL_CUES.filter(({ word }) => word.length >= 3)) {
  const hash = hashAt(cue.word, 0);
  CUES_BY_START.set(hash, [...(CUES_BY_START.get(hash) ?? []), cue]);
  NEXT_BITS[hash] = (NEXT_BITS[hash] ?? 0) | (cue.word.length > 3 ? 1 << cue.word.charCodeAt(3) : -1);
}

/** Where a cue may start. This takes a sixth of the time that one regular expression for all cues takes. */
function likelyStarts(text: string): number[] {
  const starts: number[] = [];
  for (let at = 0, hash = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if ((NEXT_BITS[hash] ?? 0) & (1 << code)) starts.push(Math.max(0, at - 3));
    if (STARTS_SHORT_CUE[code] === 1) starts.push(at);
    hash = roll(hash, code);
  }
  // A cue of three characters may end the text.
  starts.push(Math.max(0, text.length - 3));
  return starts;
}

/** In the order of the text. */
function cuesIn(text: string): { topic: Topic; offset: number }[] {
  const found: { topic: Topic; offset: number }[] = [];
  for (const start of likelyStarts(text)) {
    for (const { topic, word } of CUES_BY_START.get(hashAt(text, start)) ?? []) {
      if (standsAt(text, start, word)) found.push({ topic, offset: start + 2 });
    }
    if (STARTS_SHORT_CUE[text.charCodeAt(start)] !== 1) continue;
    for (const { topic, word } of SHORT_CUES) if (text.startsWith(word, start)) found.push({ topic, offset: start });
  }
  return found.sort((a, b) => a.offset - b.offset);
}

function standsAt(text: string, start: number, word: string): boolean {
  for (let at = 0; at < word.length; at++)
    if ((text.charCodeAt(start + at) | 32) !== (word.charCodeAt(at) | 32)) return false;
  return true;
}

interface Passage {
  readonly topic: Topic;
  readonly document: Document;
  readonly range: Range;
}

/** Each line with a cue, and the lines that continue it. Those of one topic do not overlap. */
const passagesOf = oncePerSkill((subject): readonly Passage[] => {
  const passages: Passage[] = [];
  for (const document of documentsOf(subject)) {
    const { text } = document;
    const covered = new Map<Topic, number>();
    for (const { topic, offset } of cuesIn(text)) {
      if (offset < (covered.get(topic) ?? 0)) continue;
      let end = offset;
      do end = text.indexOf("\n", end) + 1 || text.length;
      while (end < text.length && isContinued(text, end));
      passages.push({ topic, document, range: [text.lastIndexOf("\n", offset) + 1, end] });
      covered.set(topic, end);
    }
  }
  return passages;
});

/** A command goes on after a backslash or a pipe, and a wrapped sentence after a word. */
const isContinued = (text: string, next: number): boolean =>
  /[\\&|a-z,]\r?\n$/.test(text.slice(Math.max(0, next - 3), next)) && text[next] !== "|";

/** The documents that hold a cue of a topic. */
export function documentsAbout(subject: Subject, topic: Topic): Set<Document> {
  const passages = passagesOf(subject).filter((passage) => passage.topic === topic);
  return new Set(passages.map(({ document }) => document));
}

export interface Match {
  readonly document: Document;
  readonly range: Range;
  readonly found: string;
}

/** The matches of a global pattern in the passages about a topic. The pattern's repetitions must be bounded. */
export function* matchesOf(subject: Subject, topic: Topic, pattern: RegExp): Generator<Match> {
  for (const { topic: own, document, range } of passagesOf(subject)) {
    if (own !== topic) continue;
    const text = document.text.slice(range[0], range[1]);
    pattern.lastIndex = 0;
    for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
      yield { document, found: match[0], range: [range[0] + match.index, range[0] + pattern.lastIndex] };
    }
  }
}
