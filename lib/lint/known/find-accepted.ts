// Where skillz.accepted.json lies. It is apart from the reader, so that a run without one loads no more than this.

import { dirname, join } from "node:path";
import { statIfExists } from "../../core/disk.ts";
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
    const exists = statIfExists(join(folder, ACCEPTED_FILE)) !== undefined;
    if (exists || statIfExists(join(folder, ".git"))) return { folder, exists };
    return dirname(folder) === folder ? undefined : find(dirname(folder));
  });
  return find;
}
