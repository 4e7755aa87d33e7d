import { statSync } from "node:fs";
import { join } from "node:path";
import { isFile } from "../core/disk.ts";
import { type OutputState, removeOutput, writeOutput } from "../place/output.ts";
import { ENTRY_FILE } from "../skill/manifest.ts";
import { type StagedSkill, zipChunksOf } from "../skill/stage.ts";
import type { OutputPlace } from "./destination.ts";

export interface WrittenZip {
  readonly path: string;
  readonly bytes: number;
}

export interface WrittenBuild {
  /** The unpacked skill. */
  readonly folder: string;
  readonly zip: WrittenZip | undefined;
  /** Whether a file of the folder was written or removed. */
  readonly changed: boolean;
  /** The copies of users' files that stood in the way. */
  readonly saved: readonly string[];
  /** An earlier build that a host would load as a second skill. It stays because it is not as skillz wrote it. */
  readonly strayCopy: string | undefined;
}

/** Writes the unpacked skill and, if asked, its zip. Takes back an unedited copy from a place that is no longer used. */
export function writeBuild(
  staged: StagedSkill,
  { zipParent, folderParent, obsoleteParent, keepIn }: OutputPlace,
  options: { readonly zip: boolean; readonly minified: boolean },
): WrittenBuild & { readonly outputs: readonly OutputState[] } {
  const { name, files } = staged;
  const archive = options.zip ? () => zipChunksOf(staged) : undefined;
  const isSplit = zipParent !== folderParent;
  const unpacked = writeOutput(
    { name, files, minified: options.minified, archive: isSplit ? undefined : archive },
    folderParent,
    keepIn,
  );
  const zipped = isSplit && archive ? writeOutput({ name, archive }, zipParent, keepIn) : undefined;
  if (obsoleteParent !== undefined) removeOutput(join(obsoleteParent, name));
  const zipPath = (zipped ?? unpacked).archive;
  const inDist = join(zipParent, name);
  return {
    folder: unpacked.folder,
    zip: zipPath === undefined ? undefined : measureZip(zipPath),
    changed: unpacked.changed.length > 0,
    saved: [...unpacked.saved, ...(zipped?.saved ?? [])],
    outputs: [unpacked.state, ...(zipped ? [zipped.state] : [])],
    strayCopy: isSplit && isFile(join(inDist, ENTRY_FILE)) ? inDist : undefined,
  };
}

export const measureZip = (path: string): WrittenZip => ({ path, bytes: statSync(path).size });
