import { plural } from "../../core/locale.ts";
import { listingRecord } from "../../shelf/records.ts";
import type { ShelfEntry } from "../../shelf/shelf.ts";
import type { DeletedSkill } from "../../store/reads.ts";
import { columns, descriptionCell } from "../columns.ts";
import { type Line, line, type Reporter, type View } from "../reporter.ts";
import { localTime } from "./change.ts";

export type StoreListing =
  | { readonly storePath: string; readonly skills: readonly ShelfEntry[] }
  | { readonly deleted: readonly DeletedSkill[] };

export const storeListReporter: Reporter<StoreListing> = {
  json: (listing) =>
    "deleted" in listing
      ? { deleted: listing.deleted.map(({ id, deletedAt }) => ({ id, deleted_at: deletedAt })) }
      : { skills: listing.skills.map((skill) => ({ ...listingRecord(skill), revision: skill.revision })) },
  text: (listing, view) => [
    "deleted" in listing ? deletedTable(listing.deleted, view) : skillTable(listing.skills, listing.storePath, view),
  ],
};

function deletedTable(deleted: readonly DeletedSkill[], { paint }: View): Line {
  if (deleted.length === 0) return line.note({ en: "No skill was deleted.", zh: "没有已删除的技能。" });
  return line.result(columns(deleted.map(({ id, deletedAt }) => [paint.bold(id), paint.dim(localTime(deletedAt))])));
}

function skillTable(skills: readonly ShelfEntry[], storePath: string, { paint, say }: View): Line {
  if (skills.length === 0) {
    return line.note({
      en: `There are no skills in ${storePath}. Add one with: skillz store save <target>`,
      zh: `${storePath} 中没有技能。可运行 skillz store save <target> 添加。`,
    });
  }
  const rows = skills.map(({ id, paths, updatedAt, description }) => [
    paint.bold(id),
    say({ en: plural(paths.length, "file"), zh: `${paths.length} 个文件` }),
    paint.dim(localTime(updatedAt)),
    descriptionCell(description),
  ]);
  return line.result(columns(rows));
}
