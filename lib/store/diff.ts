import type { SkillFile } from "../core/files.ts";
import { findChange } from "../shelf/history.ts";
import type { PathChange, ShelfChange } from "../shelf/shelf.ts";
import type { Store } from "./store.ts";

interface FileSide {
  readonly path: string;
  readonly bytes: Uint8Array;
  readonly executable: boolean;
}

/** One change, with what stood before it and after it. */
export interface ChangeDiff {
  readonly id: string;
  readonly change: ShelfChange;
  readonly details: readonly {
    readonly field: "name" | "description";
    readonly from: string | null;
    readonly to: string | null;
  }[];
  readonly files: readonly (PathChange & Record<"before" | "after", FileSide | undefined>)[];
}

/** Reads one change by its number, or else the last. */
export function readChange(store: Store, id: string, number: number | undefined): ChangeDiff {
  const change = findChange(store, id, number);
  const [before, after] = [store.history.at(id, change.revision - 1), store.history.at(id, change.revision)];
  const load = (path: string, file: SkillFile | undefined): FileSide | undefined =>
    file && { path, bytes: file.read(), executable: file.executable };
  return {
    id,
    change,
    details: (["name", "description"] as const)
      .map((field) => ({ field, from: before?.[field] ?? null, to: after?.[field] ?? null }))
      .filter(({ from, to }) => from !== to),
    files: change.paths.map(({ path, kind }) => ({
      path,
      kind,
      before: load(path, before?.files.get(path)),
      after: load(path, after?.files.get(path)),
    })),
  };
}
