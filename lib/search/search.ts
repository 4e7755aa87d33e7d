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

/** Sorts only the entries that can make the limit. */
function leaders(entries: readonly Entry[], scores: Float64Array, limit = entries.length): Entry[] {
  const scoreOf = ({ slot }: Entry): number => scores[slot] ?? 0;
  const count = Math.max(0, Math.floor(limit));
  const lowest = scores.slice().sort().at(-count) ?? 0;
  return entries
    .filter((entry) => scoreOf(entry) >= lowest)
    .sort((a, b) => scoreOf(b) - scoreOf(a) || (a.id < b.id ? -1 : 1))
    .slice(0, count);
}

function hits(entries: readonly Entry[], scores: Float64Array, { limit }: SearchOptions): SearchHit[] {
  return leaders(entries, scores, limit).map(({ id, slot }) => ({ id, score: scores[slot] ?? 0 }));
}

export function createSearchIndex(documents: Iterable<SearchDocument> = []): SearchIndex {
  const parts = PARTS.map((part) => ({ ...part, field: createField() }));
  const entries = new Map<string, Entry>();
  const freeSlots: number[] = [];

  const noScores = (): Float64Array => new Float64Array(entries.size + freeSlots.length);
  const scored = (scores: Float64Array): Entry[] => [...entries.values()].filter(({ slot }) => scores[slot] !== 0);

  function rank(query: string): Float64Array {
    const terms = numberQuery(query);
    const mentions = new Map<number, number>();
    for (const term of terms) mentions.set(term, (mentions.get(term) ?? 0) + 1);
    const scores = noScores();
    for (const { field, weight } of parts) field.scoreTerms(mentions, weight, scores);
    const slots = leaders(scored(scores), scores, PHRASE_CANDIDATES).map(({ slot }) => slot);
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
      entries.set(id, { id, slot, name: fold(name), description: fold(description) });
      for (const [at, text] of readAnalysis(analysis).entries()) parts[at]?.field.put(slot, text);
    },
    delete(id) {
      const entry = entries.get(id);
      if (!entry) return;
      for (const { field } of parts) field.put(entry.slot);
      entries.delete(id);
      freeSlots.push(entry.slot);
    },
    search(request, options = {}) {
      const scores = rank(request.slice(0, RANKED_LENGTH));
      return hits(scored(scores), scores, options);
    },
    find(request, options = {}) {
      const query = request.slice(0, RANKED_LENGTH);
      const literal = fold(query);
      const broad = literal === "" || isBroadQuery(query);
      const scores = broad ? noScores() : rank(query);
      if (literal !== "") liftLiteralMatches(query.trim(), literal, scores);
      return hits(broad ? [...entries.values()] : scored(scores), scores, options);
    },
  };
  for (const document of documents) index.set(document);
  return index;
}
