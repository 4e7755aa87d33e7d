import type { Range } from "../../core/diagnostic.ts";
import type { Subject } from "../rule.ts";
import { type Document, documentsOf } from "./documents.ts";
import { oncePerSkill } from "./once.ts";

/**
 * Every match of a topic's patterns holds one of these. One search finds them all, so the costly patterns see only
 * a few lines. A first letter is left off where it may be a capital.
 */
const CUES = {
  download: "curl|wget|iex|IEX|-Expression|base64 -",
  override: "gnore |GNORE |isregard|ISREGARD|orget |ORGET |verride |忽略|无视|忘记|忘掉",
  leak: String.raw`curl|wget|\| nc|scp |\.ssh/|\.aws/|\.env\b|end (?:the|all|your|any)|pload |POST |发送|上传|发到`,
  destruction: String.raw`rm -|mkfs|of=/dev|chmod -R|:\(\)|git push|-Recurse`,
  credential: String.raw`sk-|k_live|AKIA|gh[opsu]_|_pat_|glpat|xox|AIza|npm_|hf_|PRIVATE KEY|hooks\.slack|://[\w.-]{1,40}:|_KEY ?=|_SECRET ?=|_TOKEN ?=`,
} as const;

export type Topic = keyof typeof CUES;

const ANY_CUE = new RegExp(Object.values(CUES).join("|"), "g");
const TOPIC_CUES = new Map(Object.entries(CUES).map(([topic, cues]) => [topic, new RegExp(cues)]));

interface Passage {
  readonly document: Document;
  readonly start: number;
  readonly text: string;
}

/** Each line with a cue, and the lines that continue it. They do not overlap. */
const passagesOf = oncePerSkill((subject): readonly Passage[] => {
  const passages: Passage[] = [];
  for (const document of documentsOf(subject)) {
    const { text } = document;
    ANY_CUE.lastIndex = 0;
    while (ANY_CUE.test(text)) {
      const start = text.lastIndexOf("\n", ANY_CUE.lastIndex - 1) + 1;
      let end = ANY_CUE.lastIndex;
      do end = text.indexOf("\n", end) + 1 || text.length;
      while (end < text.length && isContinued(text, end));
      passages.push({ document, start, text: text.slice(start, end) });
      ANY_CUE.lastIndex = end;
    }
  }
  return passages;
});

/** A command goes on after a backslash or a pipe, and a wrapped sentence after a word. */
const isContinued = (text: string, next: number): boolean =>
  /(?:\\|[^ ] ?&&|[a-z,]|[^|]\|)\r?\n$/.test(text.slice(Math.max(0, next - 6), next)) && text[next] !== "|";

export interface Match {
  readonly document: Document;
  readonly range: Range;
  readonly found: string;
}

/** The matches of a global pattern in the passages about a topic. The pattern's repetitions must be bounded. */
export function* matchesOf(subject: Subject, topic: Topic, pattern: RegExp): Generator<Match> {
  for (const { document, start, text } of passagesOf(subject)) {
    if (!TOPIC_CUES.get(topic)?.test(text)) continue;
    for (const { 0: found, index } of text.matchAll(pattern)) {
      yield { document, found, range: [start + index, start + index + found.length] };
    }
  }
}
