import { type AvailableOptions, findAvailable, type Unavailable } from "./installed.ts";
import type { RootedSkill } from "./roots.ts";
import { type RankedSkill, skillSearcher } from "./roots-search.ts";

export interface InstalledMatches {
  /** Best first. */
  readonly matches: readonly RankedSkill<RootedSkill>[];
  readonly unavailable: Unavailable;
}

export async function searchInstalled(
  query: string,
  options: AvailableOptions & { readonly limit: number },
): Promise<InstalledMatches> {
  const { skills, unavailable } = await findAvailable({ ...options, withPlugins: true });
  return { matches: skillSearcher(skills)(query, options.limit), unavailable };
}
