import { join } from "node:path";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { ancestorsOf, resolveRealPath } from "../../core/disk.ts";
import { isWithin } from "../../core/paths.ts";
import { isArchiveName } from "../../source/read-archive.ts";
import { ROOT_RULES } from "../all-rules.ts";
import { type AcceptedFindings, readAccepted, writeAccepted } from "./accepted-file.ts";
import { followMoves } from "./accepted-moves.ts";
import { ACCEPTED_FILE, type AcceptedFinder } from "./find-accepted.ts";
import { type FindingIdentity, type IdentifiedFinding, identifyFindings, matchFindings } from "./identity.ts";
import type { JudgedRun, KnownFindings, KnownOptions, StaleFinding } from "./known.ts";
import { type FindingOwner, nearestFolderOf } from "./owner.ts";

/** Only build.include lets a private key through. */
const NEVER_EXCUSED: readonly string[] = ["private-key"];

export async function compareWithKnown(
  run: JudgedRun,
  options: KnownOptions,
  findPlace: AcceptedFinder,
): Promise<KnownFindings> {
  const { since, accept } = options;
  const earlier = since === undefined ? undefined : await (await import("./since.ts")).findingsAt(since, run, options);
  const homeOf = (owner: FindingOwner): string | undefined => {
    const place = findPlace(nearestFolderOf(owner));
    if (place?.exists) return place.folder;
    return accept ? (place?.folder ?? homeOutsideGit(owner, run, options.cwd)) : undefined;
  };
  // All files are read before any is written.
  const homes = [...Map.groupBy(run.owners, homeOf)].map(([folder, owners]) => {
    const exists = folder !== undefined && findPlace(folder)?.exists && findPlace(folder)?.folder === folder;
    return { folder, owners, entries: exists ? readAccepted(folder) : (new Map() as AcceptedFindings) };
  });

  const [accepted, existing] = [new Set<Diagnostic>(), new Set<Diagnostic>()];
  const stale: StaleFinding[] = [];
  const written: string[] = [];
  const isGone = goneTest(run);
  for (const { folder, owners, entries } of homes) {
    const identified = new Map(owners.map((owner) => [owner.path, identify(owner)]));
    followMoves(entries, identified);
    for (const [path, findings] of entries) {
      if (!isGone(path)) continue;
      for (const finding of findings) stale.push({ ...finding, path });
      entries.delete(path);
    }
    for (const owner of owners) {
      const today = identified.get(owner.path) ?? [];
      const old = matchFindings(today, earlier?.get(owner) ?? []).matched;
      // Of two alike findings, the one that is accepted is the old one.
      const oldFirst = today.toSorted((a, b) => Number(old.has(b)) - Number(old.has(a)));
      const { matched, unused } = matchFindings(oldFirst, entries.get(owner.path) ?? []);
      for (const finding of today) {
        if (accept || matched.has(finding)) accepted.add(finding.diagnostic);
        else if (old.has(finding)) existing.add(finding.diagnostic);
      }
      const kept: FindingIdentity[] = [...today];
      for (const finding of unused) {
        if (wasJudged(owner, finding, run)) stale.push({ ...finding, path: owner.path });
        else kept.push(finding);
      }
      entries.set(owner.path, kept);
    }
    if (!accept || folder === undefined) continue;
    writeAccepted(folder, entries);
    written.push(join(folder, ACCEPTED_FILE));
  }
  const summary = {
    accepted: homes.some(({ folder }) => folder !== undefined) ? accepted.size : undefined,
    existing: earlier && existing.size,
    stale: accept ? [] : stale,
    written,
  };
  return { summary, excused: new Set([...accepted, ...existing]) };
}

function identify({ diagnostics, readTexts }: FindingOwner): IdentifiedFinding[] {
  const excusable = diagnostics.filter(({ rule }) => !NEVER_EXCUSED.includes(rule));
  return excusable.length > 0 ? identifyFindings(excusable, readTexts()) : [];
}

/** Whether this run would have found an accepted finding, were it still there. */
function wasJudged({ target, unjudged }: FindingOwner, { rule }: FindingIdentity, run: JudgedRun): boolean {
  const needsSiblings = ROOT_RULES.some(({ id }) => id === rule);
  return !run.hasOtherHosts && !unjudged?.includes(rule) && !(needsSiblings && target?.searched === undefined);
}

/** Tells whether a path lies in a folder that was searched, and nothing was found or passed over there. */
function goneTest({ owners, scope, hasOtherHosts }: JudgedRun): (path: string) => boolean {
  const searched = new Set(scope.folders.map(resolveRealPath));
  const passedOver = scope.skipped.map(({ path }) => resolveRealPath(path));
  const seen = new Set([...owners.map(({ path }) => path), ...passedOver]);
  // No search finds an archive.
  return (path) =>
    !hasOtherHosts && !seen.has(path) && !isArchiveName(path) && [...ancestorsOf(path)].some((up) => searched.has(up));
}

/** With no repository: the workspace, the configuration's folder, the current folder, or the one that was named. */
function homeOutsideGit(owner: FindingOwner, { owners }: JudgedRun, cwd: string): string {
  const near = nearestFolderOf(owner);
  const target = owner.target ?? owners[0]?.target;
  const folders = [target?.workspace, target?.config.folder, cwd, target?.searched].map(
    (path) => path && resolveRealPath(path),
  );
  return folders.find((folder) => folder && isWithin(folder, near)) ?? near;
}
