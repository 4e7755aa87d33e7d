import type { HostId } from "../hosts/table.ts";
import type { CatalogBudget, CatalogTraits } from "../hosts/traits.ts";
import { cutEvenly, cutFromEnd, type Fits, keepFirst } from "./budget.ts";
import { type CatalogEntry, isListed } from "./entries.ts";
import { hostList, listLine, namesLine } from "./host-text.ts";

/** A host's own skills compete for its budget. Their number and mean sizes, on a fresh installation. */
interface BuiltIns {
  readonly count: number;
  readonly name: number;
  readonly description: number;
  readonly location: number;
}

/** What the requests of the measured versions show beyond the table of hosts. */
interface Accounting {
  readonly builtIns?: BuiltIns;
  /** Characters of the budget that go to the host's own words. */
  readonly preamble?: number;
  /** A budget in tokens, which takes the place of the one in characters. */
  readonly tokens?: number;
}

const ACCOUNTING: Readonly<Partial<Record<HostId, Accounting>>> = {
  "claude-code": { builtIns: { count: 15, name: 12, description: 388, location: 0 } },
  // 2% of its default model's 272,000 tokens. The table's figure is for a model whose window it does not know.
  codex: { builtIns: { count: 4, name: 12, description: 300, location: 0 }, tokens: 5440 },
  openclaw: { builtIns: { count: 21, name: 12, description: 109, location: 78 }, preamble: 330 },
};

const NAMES_LINE_CHARS = 5000;

function standIns({ builtIns }: Accounting, namesOnly: boolean): CatalogEntry[] {
  if (!builtIns) return [];
  const skill = { name: "x".repeat(builtIns.name), description: namesOnly ? "" : "x".repeat(builtIns.description) };
  const { description } = skill;
  const location = "x".repeat(builtIns.location);
  return Array(builtIns.count).fill({ skill, status: "whole", description, location, overBudget: false });
}

/** Codex counts four bytes to a token, line by line, with an alias for the folder that holds the skills. */
function countTokens(entries: readonly CatalogEntry[]): number {
  return entries.filter(isListed).reduce((sum, entry) => {
    const line = listLine({ ...entry, location: `r1/${entry.skill.name}/SKILL.md` });
    return sum + Math.ceil(Buffer.byteLength(line) / 4);
  }, 0);
}

/** Every name is listed. In turn, each description is added if there is still room for it. */
function describeWhatFits<Entry extends CatalogEntry>(entries: readonly Entry[], chars: number): readonly Entry[] {
  const bare = keepFirst(entries, 0, "name-only");
  // The last line has no line break.
  let room = bare.filter(isListed).reduce((left, entry) => left - listLine(entry).length, chars + 1);
  return entries.map((entry, index) => {
    const nameOnly = bare[index] ?? entry;
    const cost = listLine(entry).length - listLine(nameOnly).length;
    if (cost > Math.max(room, 0)) return nameOnly;
    room -= cost;
    return entry;
  });
}

function overflow<Entry extends CatalogEntry>(
  entries: readonly Entry[],
  budget: CatalogBudget,
  fits: Fits,
): readonly Entry[] {
  switch (budget.overflow) {
    case "shorten-evenly":
      return cutEvenly(entries, { shortest: 1, ellipsis: "" }, fits);
    case "shorten-to-limit":
      return cutEvenly(entries, { shortest: 4, longest: budget.shortenedChars, ellipsis: "..." }, fits);
    case "names-for-least-used":
      // Nothing is known of use, so name order stands in for it.
      return describeWhatFits(entries, budget.chars);
    case "names-for-later": {
      const fitsDescribed: Fits = (attempt) => fits(attempt.filter(({ status }) => status !== "name-only"));
      const fitsNames: Fits = (attempt) => namesLine(attempt).length <= NAMES_LINE_CHARS;
      return cutFromEnd(cutFromEnd(entries, "name-only", fitsDescribed), "omitted", fitsNames);
    }
  }
}

/** The entries as a host's budget leaves them. */
export function withinHostBudget<Entry extends CatalogEntry>(
  host: HostId,
  traits: CatalogTraits,
  entries: readonly Entry[],
): readonly Entry[] {
  const { budget } = traits;
  if (!budget) return entries;
  const accounting = ACCOUNTING[host] ?? {};
  const builtIns = standIns(accounting, traits.namesOnly);
  const { preamble = 0, tokens } = accounting;
  const fits: Fits = (attempt) =>
    tokens ? countTokens(attempt) <= tokens : preamble + hostList(traits, attempt).length <= budget.chars;
  const counted = keepFirst([...builtIns, ...entries], budget.skills ?? Number.POSITIVE_INFINITY, "omitted");
  return overflow(counted, budget, fits).slice(builtIns.length) as Entry[];
}
