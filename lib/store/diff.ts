import { fileOf, type SkillFile } from "../core/files.ts";
import { findChange } from "../shelf/history.ts";
import type { Change, PathChange } from "../shelf/shelf.ts";
import type { Store } from "./store.ts";

/** One change, with what stood before it and after it. */
export interface ChangeDiff {
  readonly id: string;
  readonly change: Change;
  readonly details: readonly {
    readonly field: "name" | "description";
    readonly from: string | null;
    readonly to: string | null;
  }[];
  readonly files: readonly (PathChange & Record<"before" | "after", SkillFile | undefined>)[];
}

/** Reads one change by its number, or else the last. */
export function readChange(store: Store, id: string, number: number | undefined): ChangeDiff {
  const change = findChange(store, id, number);
  const [before, after] = [store.history.at(id, change.revision - 1), store.history.at(id, change.revision)];
  const load = (file: SkillFile | undefined): SkillFile | undefined => file && fileOf(file.read(), file.executable);
  return {
    id,
    change,
    details: (["name", "description"] as const)
      .map((field) => ({ field, from: before?.[field] ?? null, to: after?.[field] ?? null }))
      .filter(({ from, to }) => from !== to),
    files: change.paths.map(({ path, kind }) => ({
      path,
      kind,
      before: load(before?.files.get(path)),
      after: load(after?.files.get(path)),
    })),
  };
}
