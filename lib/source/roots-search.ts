import { createSearchIndex, type SearchDocument, type SearchIndex } from "../search/search.ts";
import type { RootedSkill } from "./roots.ts";

type Searchable = Pick<RootedSkill, "name" | "description" | "body">;

export interface RankedSkill<Skill> {
  readonly skill: Skill;
  /** Comparable only within one result. */
  readonly score: number;
}

/** Searches a fixed set of skills, best first. The first search indexes them. Of two with one name, the first counts. */
export function skillSearcher<Skill extends Searchable>(
  skills: readonly Skill[],
): (query: string, limit: number) => RankedSkill<Skill>[] {
  const byName = new Map<string, Skill>();
  let index: SearchIndex | undefined;

  // One at a time, so that the bodies are never all decoded at once.
  function* documents(): Generator<SearchDocument> {
    for (const skill of skills) {
      const { name, description } = skill;
      if (byName.has(name)) continue;
      byName.set(name, skill);
      yield { id: name, name, description, body: skill.body() };
    }
  }

  return (query, limit) => {
    index ??= createSearchIndex(documents());
    return index.find(query, { limit }).map(({ id, score }) => ({ skill: byName.get(id) as Skill, score }));
  };
}
