import { type CatalogEntry, isListed, shortenDescription, withoutDescription } from "./entries.ts";

/** Whether the catalog of these entries is within its budget. */
export type Fits = (entries: readonly CatalogEntry[]) => boolean;

export interface Shortening {
  /** With room for less than this, descriptions are left out. */
  readonly shortest: number;
  /** Once the list overflows, no description stays longer than this. */
  readonly longest?: number | undefined;
  readonly ellipsis: string;
}

/** The attempt with the highest number in the range that fits, by bisection. */
function fullest<Entry extends CatalogEntry>(
  [lowest, highest]: readonly [number, number],
  attempt: (size: number) => readonly Entry[],
  fits: Fits,
): readonly Entry[] | undefined {
  let found: readonly Entry[] | undefined;
  for (let low = lowest, high = highest; low <= high; ) {
    const middle = Math.floor((low + high) / 2);
    const entries = attempt(middle);
    if (fits(entries)) [found, low] = [entries, middle + 1];
    else high = middle - 1;
  }
  return found;
}

/** Takes the description, or the whole entry, from all but the first `count` that are listed. */
export function keepFirst<Entry extends CatalogEntry>(
  entries: readonly Entry[],
  count: number,
  status: "name-only" | "omitted",
): readonly Entry[] {
  let seen = 0;
  return entries.map((entry) =>
    !isListed(entry) || seen++ < count || entry.status === status
      ? entry
      : { ...withoutDescription(entry, status), overBudget: true },
  );
}

/** Keeps as many of the first entries as fit. */
export function cutFromEnd<Entry extends CatalogEntry>(
  entries: readonly Entry[],
  status: "name-only" | "omitted",
  fits: Fits,
): readonly Entry[] {
  if (fits(entries)) return entries;
  const attempt = (count: number): readonly Entry[] => keepFirst(entries, count, status);
  return fullest([1, entries.length], attempt, fits) ?? attempt(0);
}

/** Cuts all descriptions to one length; failing that lists names only; failing that leaves out the last skills. */
export function cutEvenly<Entry extends CatalogEntry>(
  entries: readonly Entry[],
  { shortest, longest, ellipsis }: Shortening,
  fits: Fits,
): readonly Entry[] {
  if (fits(entries)) return entries;
  const attempt = (length: number): readonly Entry[] =>
    entries.map((entry) =>
      entry.description.length > length ? { ...shortenDescription(entry, length, ellipsis), overBudget: true } : entry,
    );
  const highest = longest ?? entries.reduce((most, { description }) => Math.max(most, description.length), 0);
  return fullest([shortest, highest], attempt, fits) ?? cutFromEnd(keepFirst(entries, 0, "name-only"), "omitted", fits);
}
