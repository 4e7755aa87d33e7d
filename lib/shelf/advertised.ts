import { MANUAL_ONLY_KEY, optsOutOfModelInvocation } from "../catalog/entries.ts";
import { SkillzError } from "../core/errors.ts";
import { entryNameIn, parseManifest } from "../skill/manifest.ts";
import type { Shelf, ShelfEntry } from "./shelf.ts";

type Listed = Pick<ShelfEntry, "id" | "revision" | "updatedAt">;

/** By id. A verdict holds while the skill has the same stamp. */
type Verdicts = Map<string, { readonly stamp: string; readonly advertised: boolean }>;

const verdictsByShelf = new WeakMap<Shelf, Verdicts>();
const stampOf = ({ revision, updatedAt }: Listed): string => `${revision} ${updatedAt}`;

function verdictsOf(shelf: Shelf): Verdicts {
  const verdicts = verdictsByShelf.get(shelf) ?? new Map();
  verdictsByShelf.set(shelf, verdicts);
  return verdicts;
}

/** Whether a model may be told of this skill. One that only the user may invoke still opens by its exact id. */
export function isAdvertised(shelf: Shelf, skill: Listed): boolean {
  const { id } = skill;
  if (shelf.frontmatterOf) return !optsOutOfModelInvocation({ metadata: shelf.frontmatterOf(id) });
  const [verdicts, stamp] = [verdictsOf(shelf), stampOf(skill)];
  const known = verdicts.get(id);
  if (known?.stamp === stamp) return known.advertised;
  const advertised = !optsOut(shelf, id);
  verdicts.set(id, { stamp, advertised });
  return advertised;
}

/** With more skills than this to judge, one search of the whole shelf costs less time and memory than opening each. */
const MANY_SKILLS = 100;

export function keepAdvertised<Skill extends Listed>(shelf: Shelf, skills: readonly Skill[]): Skill[] {
  const verdicts = verdictsOf(shelf);
  const unknown = shelf.idsMentioning ? skills.filter((skill) => verdicts.get(skill.id)?.stamp !== stampOf(skill)) : [];
  if (unknown.length > MANY_SKILLS) {
    const suspects = new Set(shelf.idsMentioning?.(MANUAL_ONLY_KEY));
    for (const skill of unknown) {
      if (!suspects.has(skill.id)) verdicts.set(skill.id, { stamp: stampOf(skill), advertised: true });
    }
  }
  return skills.filter((skill) => isAdvertised(shelf, skill));
}

export const listAdvertised = (shelf: Shelf): ShelfEntry[] => keepAdvertised(shelf, shelf.list());

function optsOut(shelf: Shelf, id: string): boolean {
  try {
    const files = shelf.open(id)?.files;
    const bytes = files?.get(entryNameIn([...files.keys()]) ?? "")?.read();
    // Few skills have the key, and looking for it is far quicker than parsing.
    if (!bytes || !Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).includes(MANUAL_ONLY_KEY)) return false;
    return optsOutOfModelInvocation({ metadata: parseManifest(bytes).data });
  } catch (error) {
    // One damaged file must not fail a whole listing. Loading that skill reports it.
    if (error instanceof SkillzError && error.code === "store_damaged") return false;
    throw error;
  }
}
