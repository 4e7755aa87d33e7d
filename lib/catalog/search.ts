import { isBroadQuery } from "./broad.ts";
import { fold, termsOf } from "./terms.ts";

export interface SearchDocument {
  readonly id: string;
  readonly name: string;
  readonly description: string;
  /** The Markdown after the frontmatter. */
  readonly body?: string | undefined;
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
  /** Adds a skill, or replaces the one with its id. */
  set(document: SearchDocument): void;
  delete(id: string): void;
  /** The ranking alone: the skills that share a word with the query. Empty when no word matches. */
  search(query: string, options?: SearchOptions): SearchHit[];
  /**
   * What a search command or tool answers: the ranking, led by every skill whose name or description contains the
   * query in any letter case. An empty or broad query, such as `all skills`, gives every skill.
   */
  find(query: string, options?: SearchOptions): SearchHit[];
}

interface Field {
  readonly counts: ReadonlyMap<string, number>;
  readonly length: number;
}

function fieldOf(text: string): Field {
  const terms = termsOf(text);
  const counts = new Map<string, number>();
  for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + 1);
  return { counts, length: terms.length };
}

function best(scores: ReadonlyMap<string, number>, { limit }: SearchOptions): SearchHit[] {
  return Array.from(scores, ([id, score]) => ({ id, score }))
    .sort((a, b) => b.score - a.score || (a.id < b.id ? -1 : 1))
    .slice(0, limit);
}

export function createSearchIndex(documents: Iterable<SearchDocument> = []): SearchIndex {
  const labels = new Map<string, string>();
  const summaries = new Map<string, Field>();
  const bodies = new Map<string, Field>();

  function rank(query: string): Map<string, number> {
    const scores = new Map<string, number>();
    for (const fields of [summaries, bodies]) {
      const all = [...fields];
      const average = all.reduce((sum, [, field]) => sum + field.length, 0) / all.length;
      for (const term of new Set(termsOf(query))) {
        const holders = all.filter(([, field]) => field.counts.has(term));
        const rarity = Math.log(1 + (all.length - holders.length + 0.5) / (holders.length + 0.5));
        for (const [id, { counts, length }] of holders) {
          const count = counts.get(term) ?? 0;
          scores.set(id, (scores.get(id) ?? 0) + (rarity * count) / (count + 0.3 + (0.9 * length) / average));
        }
      }
    }
    return scores;
  }

  const index: SearchIndex = {
    set({ id, name, description, body = "" }) {
      labels.set(id, fold(`${name}\n${description}`));
      summaries.set(id, fieldOf(`${name}\n${description}`));
      bodies.set(id, fieldOf(body));
    },
    delete(id) {
      for (const map of [labels, summaries, bodies]) map.delete(id);
    },
    search: (query, options = {}) => best(rank(query), options),
    find(query, options = {}) {
      const scores = isBroadQuery(query) ? new Map(Array.from(labels.keys(), (id) => [id, 0])) : rank(query);
      const lead = 1 + (best(scores, { limit: 1 })[0]?.score ?? 0);
      const literal = fold(query).trim();
      for (const [id, label] of labels) {
        if (literal !== "" && label.includes(literal)) scores.set(id, lead + (scores.get(id) ?? 0));
      }
      return best(scores, options);
    },
  };
  for (const document of documents) index.set(document);
  return index;
}
