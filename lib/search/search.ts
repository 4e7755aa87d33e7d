import { analyzeSkill, PARTS, RANKED_LENGTH, readAnalysis, type SkillTexts } from "./analysis.ts";
import { isBroadQuery } from "./broad.ts";
import { createField } from "./field.ts";
import { phrasesOf } from "./phrases.ts";
import { numberQuery } from "./term-numbers.ts";
import { fold } from "./terms.ts";

export interface SearchDocument extends SkillTexts {
  readonly id: string;
}

export interface SearchHit {
  readonly id: string;
  /** Comparable only within one result. */
  readonly score: number;
}

export interface SearchOptions {
  /** No limit by default. */
  readonly limit?: number | undefined;
}

/** Results come best first, and equal scores in the order of their ids. */
export interface SearchIndex {
  /** Adds a skill, or replaces the one with its id. `analysis` is what `analyzeSkill` gave for it earlier. */
  set(document: SearchDocument, analysis?: Uint8Array): void;
  delete(id: string): void;
  /** The ranking alone: the skills that share a word with the query. Empty when no word matches. */
  search(query: string, options?: SearchOptions): SearchHit[];
  /**
   * What a search command or tool answers: the ranking, led by every skill whose name or description contains the
   * query in any letter case, or whose id it is. An empty or broad query, such as `all skills`, gives every skill.
   */
  find(query: string, options?: SearchOptions): SearchHit[];
}

/** Phrases are looked for in the texts of this many leaders, which spares an index of all word pairs. */
const PHRASE_CANDIDATES = 50;

/** A skill's place in the index, with its name and description folded for comparison. */
interface Entry {
  readonly id: string;
  readonly slot: number;
  readonly name: string;
  readonly description: string;
}

/** The score that it takes to be among the best `count`. Sorting only those above it spares time and garbage. */
function lowestLeadingScore(scores: Float64Array, count: number): number {
  if (count >= scores.length) return 0;
  let best: number[] = [];
  let lowest = 0;
  const trim = (): void => {
    best = best.sort((a, b) => b - a).slice(0, count);
    lowest = best[count - 1] ?? lowest;
  };
  for (let slot = 0; slot < scores.length; slot++) {
    const score = scores[slot] ?? 0;
    if (score > lowest && best.push(score) > 2 * count) trim();
  }
  trim();
  return lowest;
}

export function createSearchIndex(documents: Iterable<SearchDocument> = []): SearchIndex {
  const parts = PARTS.map((part) => ({ ...part, field: createField() }));
  const entries = new Map<string, Entry>();
  const bySlot: (Entry | undefined)[] = [];
  const freeSlots: number[] = [];
  let scoreBuffer = new Float64Array();

  /** Each query uses the same array again. */
  function noScores(): Float64Array {
    if (scoreBuffer.length !== bySlot.length) scoreBuffer = new Float64Array(bySlot.length);
    return scoreBuffer.fill(0);
  }

  function leaders(scores: Float64Array, limit = entries.size, withUnscored = false): Entry[] {
    const scoreOf = ({ slot }: Entry): number => scores[slot] ?? 0;
    const count = Math.max(0, Math.floor(limit));
    const lowest = Math.max(lowestLeadingScore(scores, count), withUnscored ? 0 : Number.MIN_VALUE);
    return bySlot
      .filter((entry): entry is Entry => entry !== undefined && (scores[entry.slot] ?? 0) >= lowest)
      .sort((a, b) => scoreOf(b) - scoreOf(a) || (a.id < b.id ? -1 : 1))
      .slice(0, count);
  }

  function hits(scores: Float64Array, { limit }: SearchOptions, withUnscored?: boolean): SearchHit[] {
    return leaders(scores, limit, withUnscored).map(({ id, slot }) => ({ id, score: scores[slot] ?? 0 }));
  }

  function rank(query: string): Float64Array {
    const terms = numberQuery(query);
    const mentions = new Map<number, number>();
    for (const term of terms) mentions.set(term, (mentions.get(term) ?? 0) + 1);
    const scores = noScores();
    for (const { field, weight } of parts) field.scoreTerms(mentions, weight, scores);
    const slots = leaders(scores, PHRASE_CANDIDATES).map(({ slot }) => slot);
    const phrases = phrasesOf(terms);
    for (const { field, weight } of parts) field.scorePhrases(phrases, weight, scores, slots);
    return scores;
  }

  /** Lifts the skills that contain the query above all others, and one with that name or id above those. */
  function liftLiteralMatches(query: string, literal: string, scores: Float64Array): void {
    const lead = 1 + scores.reduce((highest, score) => Math.max(highest, score), 0);
    for (const { id, slot, name, description } of entries.values()) {
      const named = name === literal || id === query;
      if (!named && !name.includes(literal) && !description.includes(literal)) continue;
      scores[slot] = (scores[slot] ?? 0) + (named ? 2 * lead : lead);
    }
  }

  const index: SearchIndex = {
    set(document, analysis = analyzeSkill(document)) {
      const { id, name, description } = document;
      const slot = entries.get(id)?.slot ?? freeSlots.pop() ?? entries.size;
      const entry = { id, slot, name: fold(name), description: fold(description) };
      entries.set(id, entry);
      bySlot[slot] = entry;
      for (const [at, text] of readAnalysis(analysis).entries()) parts[at]?.field.put(slot, text);
    },
    delete(id) {
      const entry = entries.get(id);
      if (!entry) return;
      for (const { field } of parts) field.put(entry.slot);
      entries.delete(id);
      bySlot[entry.slot] = undefined;
      freeSlots.push(entry.slot);
    },
    search(request, options = {}) {
      const scores = rank(request.slice(0, RANKED_LENGTH));
      return hits(scores, options);
    },
    find(request, options = {}) {
      const query = request.slice(0, RANKED_LENGTH);
      const literal = fold(query);
      const broad = literal === "" || isBroadQuery(query);
      const scores = broad ? noScores() : rank(query);
      if (literal !== "") liftLiteralMatches(query.trim(), literal, scores);
      return hits(scores, options, broad);
    },
  };
  for (const document of documents) index.set(document);
  return index;
}
