// Lets accepted findings follow a skill or a file that was moved or renamed. It needs no Git: the findings tell.
import { readdirSync } from "node:fs";
import { basename } from "node:path";
import { statIfExists } from "../../core/disk.ts";
import { isEntryName } from "../../skill/manifest.ts";
import type { AcceptedFindings } from "./accepted-file.ts";
import { type FindingIdentity, identityKey } from "./identity.ts";

/** A move may leave the folder behind, with what Git ignores. */
function isVacated(path: string): boolean {
  const stats = statIfExists(path);
  return !stats || (stats.isDirectory() && !readdirSync(path).some(isEntryName));
}

/**
 * Gives each entry whose place is empty to a path of `today` that has no entry, and has at least half of its findings
 * on the very same lines of text. A copy inherits nothing, since its original is still there.
 */
export function followMoves(accepted: AcceptedFindings, today: ReadonlyMap<string, readonly FindingIdentity[]>): void {
  const arrived = [...today].filter(([path, findings]) => findings.length > 0 && !accepted.has(path));
  if (arrived.length === 0) return;
  const vacated = [...accepted].filter(([path]) => !today.has(path) && isVacated(path));
  const byKey = Map.groupBy(
    vacated.flatMap(([path, findings]) => [...new Set(findings.map(identityKey))].map((key) => ({ path, key }))),
    ({ key }) => key,
  );
  const sizes = new Map(vacated.map(([path, findings]) => [path, new Set(findings.map(identityKey)).size]));
  const moves = arrived.flatMap(([to, findings]) => {
    const alike = [...new Set(findings.map(identityKey))].flatMap((key) => byKey.get(key) ?? []);
    return [...Map.groupBy(alike, ({ path }) => path)]
      .filter(([from, { length }]) => 2 * length >= (sizes.get(from) ?? 0))
      .map(([from, { length }]) => ({ from, to, shared: length, keepsName: Number(basename(from) === basename(to)) }));
  });
  for (const { from, to } of moves.sort((a, b) => b.keepsName - a.keepsName || b.shared - a.shared)) {
    const findings = accepted.get(from);
    if (!findings || accepted.has(to)) continue;
    accepted.delete(from);
    accepted.set(to, findings);
  }
}
