import { type Catalog, type CatalogEntry, type CatalogSkill, inNameOrder, isListed } from "./entries.ts";

/** All that differs between two catalogs of the same skills. Each of our formats is one, and so is each host's. */
export interface CatalogLayout<Skill extends CatalogSkill> {
  /** The skill as it is shown where there is room for all. */
  entry(skill: Skill): CatalogEntry<Skill>;
  /** The same entries, cut down to the budget. */
  fit(entries: readonly CatalogEntry<Skill>[]): readonly CatalogEntry<Skill>[];
  write(listed: readonly CatalogEntry<Skill>[]): string;
}

/** The one renderer of catalogs. */
export function layOutCatalog<Skill extends CatalogSkill>(
  skills: readonly Skill[],
  { entry, fit, write }: CatalogLayout<Skill>,
): Catalog<Skill> {
  const entries = fit(inNameOrder(skills).map(entry));
  return { text: write(entries.filter(isListed)), entries };
}
