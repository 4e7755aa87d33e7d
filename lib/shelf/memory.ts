import { fileOf, filesOf } from "../core/files.ts";
import { compareText } from "../core/paths.ts";
import { differenceOf, type Shelf, type ShelvedSkill } from "./shelf.ts";

/** A shelf that lasts as long as the process. It keeps no history. */
export function memoryShelf(): Shelf {
  const skills = new Map<string, ShelvedSkill>();
  // Outlives a deletion, so that a revision is never handed out twice.
  const revisions = new Map<string, number>();
  return {
    list: () =>
      [...skills.values()]
        .sort((a, b) => compareText(a.id, b.id))
        .map(({ files, ...rest }) => ({ ...rest, paths: [...files.keys()] })),
    open: (id) => skills.get(id),
    update(id, edit) {
      const old = skills.get(id);
      const next = edit(old);
      const last = revisions.get(id) ?? 0;
      if (!differenceOf(old, next)) return { revision: last, changed: false };
      const revision = last + 1;
      if (next) {
        // A file that came from a folder would otherwise follow the disk.
        const files = filesOf([...next.files].map(([path, file]) => [path, fileOf(file.read(), file.executable)]));
        const { name, description } = next;
        skills.set(id, { id, name, description, files, revision, updatedAt: new Date().toISOString() });
      } else skills.delete(id);
      revisions.set(id, revision);
      return { revision, changed: true };
    },
  };
}
