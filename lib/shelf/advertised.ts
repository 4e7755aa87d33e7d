import { MANUAL_ONLY_KEY, optsOutOfModelInvocation } from "../catalog/entries.ts";
import { SkillzError } from "../core/errors.ts";
import { entryNameIn, parseManifest } from "../skill/manifest.ts";
import type { Shelf, ShelfEntry } from "./shelf.ts";

type Listed = Pick<ShelfEntry, "id" | "revision" | "updatedAt">;

const verdicts = new WeakMap<Shelf, Map<string, { readonly stamp: string; readonly advertised: boolean }>>();

/** Whether a model may be told of this skill. One that only the user may invoke still opens by its exact id. */
export function isAdvertised(shelf: Shelf, skill: Listed): boolean {
  const { id } = skill;
  if (shelf.frontmatterOf) return !optsOutOfModelInvocation({ metadata: shelf.frontmatterOf(id) });
  const known = verdicts.get(shelf) ?? new Map();
  verdicts.set(shelf, known);
  const stamp = `${skill.revision} ${skill.updatedAt}`;
  if (known.get(id)?.stamp !== stamp) known.set(id, { stamp, advertised: !optsOut(shelf, id) });
  return known.get(id).advertised;
}

export function listAdvertised(shelf: Shelf): ShelfEntry[] {
  return shelf.list().filter((entry) => isAdvertised(shelf, entry));
}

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
