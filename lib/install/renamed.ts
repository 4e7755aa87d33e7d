// Finds a skill that got a new name and a new folder in its source at once.
import { textOf } from "../core/files.ts";
import type { Pin } from "../place/pin.ts";
import type { Remotes } from "../remote/remotes.ts";
import type { OfferedSkill, RemoteSource } from "../remote/source.ts";
import { ENTRY_FILE } from "../skill/manifest.ts";
import { skillOf } from "../skill/skill.ts";
import type { StagedSkill } from "../skill/stage.ts";

/** Each is read whole, and from a site that is a download. */
const MAX_COMPARED = 50;

/** The share of lines at which Git, too, takes two files for one. */
const MIN_SIMILARITY = 0.5;

/** The new name: that of the source's new skill with the same description, or else with most of the same lines. */
export async function findRenamed(
  old: StagedSkill,
  pin: Pin,
  latest: { readonly source: RemoteSource; readonly offered: readonly OfferedSkill[] },
  remotes: Remotes,
): Promise<string | undefined> {
  const earlier = await readNamesAt(pin, remotes);
  const added = latest.offered.filter(({ name }) => !earlier.has(name));
  const description = skillOf(old.files, { folderName: old.name }).manifest?.description;
  const alike = added.filter(
    (skill) =>
      description && [description, description.replaceAll(old.name, skill.name)].includes(skill.description ?? ""),
  );
  if (alike.length === 1) return alike[0]?.name;

  const compared = (alike.length > 0 ? alike : added).slice(0, MAX_COMPARED);
  const open = await latest.source.fetchSkills(compared.map(({ path }) => path));
  const entry = old.files.get(ENTRY_FILE);
  let best: { name: string | undefined; similarity: number } = { name: undefined, similarity: MIN_SIMILARITY };
  for (const { name, path } of compared) {
    const text = (await open(path).catch(() => undefined))?.skill.manifest?.text;
    const similarity = entry && text ? sharedLines(textOf(entry).replaceAll(old.name, name), text) : 0;
    // Of two that are equally like it, neither is named.
    if (similarity >= best.similarity) best = { name: similarity > best.similarity ? name : undefined, similarity };
  }
  return best.name;
}

/** None for a site, which has no history, or where the commit is gone. */
async function readNamesAt(pin: Pin, remotes: Remotes): Promise<Set<string>> {
  if (pin.commit === undefined) return new Set();
  const offer = await remotes
    .openLatest({ ...pin, ref: pin.commit })
    .then((source) => source.readOffer())
    .catch(() => undefined);
  return new Set(offer?.skills.map(({ name }) => name));
}

function sharedLines(first: string, second: string): number {
  const linesOf = (text: string): Set<string> => new Set(text.match(/[\p{L}\p{N}].*/gu));
  const [a, b] = [linesOf(first), linesOf(second)];
  return [...a].filter((line) => b.has(line)).length / Math.max(a.size, b.size);
}
