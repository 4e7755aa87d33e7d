// Where skillz.accepted.json lies. It is apart from the reader, so that a run without one loads no more than this.
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { remembered } from "../../core/remembered.ts";

export const ACCEPTED_FILE = "skillz.accepted.json";

export interface AcceptedPlace {
  readonly folder: string;
  /** False for the root of a repository that has no such file yet. */
  readonly exists: boolean;
}

export type AcceptedFinder = (folder: string) => AcceptedPlace | undefined;

/** Gives the nearest file at or above a folder, and looks no further than its repository. */
export function acceptedFinder(): AcceptedFinder {
  const find: AcceptedFinder = remembered((folder) => {
    const exists = existsSync(join(folder, ACCEPTED_FILE));
    if (exists || existsSync(join(folder, ".git"))) return { folder, exists };
    return dirname(folder) === folder ? undefined : find(dirname(folder));
  });
  return find;
}
