// The record that lies beside each folder that `skillz publish` writes. Unlike a receipt it is committed, so it has to
// read the same in every clone: it holds no mode, and its digests ignore line ends.

import { readdirSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import * as v from "valibot";
import { isFile, isFolder, readTextFile } from "../core/disk.ts";
import { assertNotNewer } from "../core/format-version.ts";
import { parseJsonIfValid } from "../core/json.ts";
import { compareText, pathProblem } from "../core/paths.ts";

/** At a repository's root. Every host's plugins and every installer look here. */
export const PUBLISHED_FOLDER = "skills";
/** Below a site's root. */
export const SITE_FOLDER = ".well-known/agent-skills";

const RECORD_VERSION = 1;
const RECORD_NAME = /^\.(.+)\.published\.json$/;

const recordSchema = v.object({
  version: v.literal(RECORD_VERSION),
  files: v.array(
    v.object({
      path: v.pipe(
        v.string(),
        v.check((path) => pathProblem(path) === undefined),
      ),
      sha256: v.string(),
    }),
  ),
});

/** The digest of each published file, by its path in the folder. */
export type PublishedDigests = ReadonlyMap<string, string>;

export const publishedRecordName = (folderName: string): string => `.${folderName}.published.json`;
const recordPath = (folder: string): string => join(dirname(folder), publishedRecordName(basename(folder)));

/** Whether `publish` wrote this skill's folder, into skills/ or a site. Folders elsewhere cost no look at the disk. */
export function isPublishedCopy(folder: string): boolean {
  const parent = dirname(folder);
  if (basename(parent) === PUBLISHED_FOLDER) return isFile(recordPath(folder));
  return basename(parent) === basename(SITE_FOLDER) && isFile(recordPath(parent));
}

/** The names of the folders in a repository's skills/ that have a record, whether or not they still exist. */
export function listPublishedNames(root: string): string[] {
  const parent = join(root, PUBLISHED_FOLDER);
  return (isFolder(parent) ? readdirSync(parent) : [])
    .flatMap((name) => RECORD_NAME.exec(name)?.[1] ?? [])
    .filter((name) => pathProblem(name) === undefined)
    .sort(compareText);
}

/** Undefined where there is no record. A damaged one, as after a merge conflict, vouches for no file. */
export function readPublishedRecord(folder: string): PublishedDigests | undefined {
  const path = recordPath(folder);
  if (!isFile(path)) return undefined;
  const json = parseJsonIfValid(readTextFile(path));
  assertNotNewer(path, json, RECORD_VERSION, "receipt_too_new");
  const record = v.safeParse(recordSchema, json);
  return new Map(record.success ? record.output.files.map((file) => [file.path, file.sha256]) : []);
}

/** Each file takes four lines, so that Git merges changes to neighbouring files without a conflict. */
export function publishedRecordText(digests: PublishedDigests): string {
  const files = [...digests].sort(([a], [b]) => compareText(a, b)).map(([path, sha256]) => ({ path, sha256 }));
  return `${JSON.stringify({ version: RECORD_VERSION, files }, null, 2)}\n`;
}
