// Tells new findings from those that were accepted, or that an earlier revision had too.
import type { Diagnostic } from "../../core/diagnostic.ts";
import type { Environment } from "../../core/platform.ts";
import type { LintedFile, LintScope } from "../plugin/run.ts";
import { acceptedFinder } from "./find-accepted.ts";
import type { FindingIdentity } from "./identity.ts";
import { type FindingOwner, nearestFolderOf } from "./owner.ts";

/** The flags that decide which findings count. */
export interface KnownOptions {
  readonly cwd: string;
  readonly env: Environment;
  /** A Git revision. */
  readonly since?: string | undefined;
  readonly accept?: boolean | undefined;
}

/** What one run has found, and how far it looked. */
export interface JudgedRun {
  readonly owners: readonly FindingOwner[];
  readonly scope: LintScope;
  /** True where other hosts than the configured ones were judged. Then no accepted finding is known to be gone. */
  readonly hasOtherHosts: boolean;
  /** Judges the same skills as another revision has them. */
  judge(scope: LintScope): readonly FindingOwner[] | Promise<readonly FindingOwner[]>;
}

/** An accepted finding that is no longer found. `path` is that of its skill, or of its file. */
export type StaleFinding = FindingIdentity & { readonly path: string };

/** What a report says of the findings that do not count. */
export interface KnownSummary {
  /** Undefined where there is no file of them. */
  readonly accepted: number | undefined;
  /** The other findings that the revision of --since had too. Undefined without the flag. */
  readonly existing: number | undefined;
  readonly stale: readonly StaleFinding[];
  /** The files that --accept wrote. */
  readonly written: readonly string[];
}

export interface KnownFindings {
  readonly summary: KnownSummary;
  readonly excused: ReadonlySet<Diagnostic>;
}

/** Undefined where every finding counts. Under `accept` it first records today's findings. */
export async function findKnownFindings(run: JudgedRun, options: KnownOptions): Promise<KnownFindings | undefined> {
  const findPlace = acceptedFinder();
  const isAsked = options.accept || options.since !== undefined;
  if (!isAsked && !run.owners.some((owner) => findPlace(nearestFolderOf(owner))?.exists)) return undefined;
  return (await import("./compare.ts")).compareWithKnown(run, options, findPlace);
}

/** A skill, a file or a layer, with only the findings that count. */
export function withoutKnown<Found extends { readonly diagnostics: readonly Diagnostic[] }>(
  found: Found,
  known: KnownFindings | undefined,
): Found {
  return known ? { ...found, diagnostics: found.diagnostics.filter((one) => !known.excused.has(one)) } : found;
}

/** The files that have a finding that counts. */
export function filesWithoutKnown(files: readonly LintedFile[], known: KnownFindings | undefined): LintedFile[] {
  return files.map((file) => withoutKnown(file, known)).filter(({ diagnostics }) => diagnostics.length > 0);
}
