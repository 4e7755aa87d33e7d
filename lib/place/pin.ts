// Which version of which remote skill a folder holds. The lock and the receipts say it in the same words.
import * as v from "valibot";
import { type Files, hashFile, sha256 } from "../core/files.ts";
import { compareText, pathProblem } from "../core/paths.ts";

export const pinSchema = v.object({
  /** The URL of a repository or of an index, with no credential. */
  source: v.string(),
  /** The skill's folder in the repository, where "." is the root, or its name in the index. */
  path: v.pipe(
    v.string(),
    v.check((path) => path === "." || pathProblem(path) === undefined),
  ),
  /** What `update` follows. Absent for the default branch. */
  ref: v.optional(v.string()),
  /** Absent for an index. */
  commit: v.optional(v.pipe(v.string(), v.regex(/^[\da-f]{40}$/))),
  digest: v.pipe(v.string(), v.regex(/^sha256:[\da-f]{64}$/)),
});

export type Pin = v.InferOutput<typeof pinSchema>;

/** Only its own keys, in their one order. */
export const pinOf = ({ source, path, ref, commit, digest }: Pin): Pin => ({ source, path, ref, commit, digest });

/** Covers each file's path, bytes and executable bit. */
export function digestOfFiles(files: Files): string {
  const sorted = [...files].sort(([a], [b]) => compareText(a, b));
  const lines = sorted.map(([path, file]) => `${hashFile(file)} ${file.executable ? "x" : "-"} ${path}\n`);
  return `sha256:${sha256(lines.join(""))}`;
}

/** Seven characters that tell two versions apart. */
export const shortVersion = ({ commit, digest }: Pin): string => (commit ?? digest.replace("sha256:", "")).slice(0, 7);

export const pinLabel = ({ source, path }: Pick<Pin, "source" | "path">): string =>
  path === "." ? source : `${source} (${path})`;
