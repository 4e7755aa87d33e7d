// Why each host does or does not use a skill.
import { basename, dirname } from "node:path";
import type { CatalogStatus } from "../catalog/entries.ts";
import { hostCatalog } from "../catalog/host.ts";
import type { Message } from "../core/locale.ts";
import { isWithin } from "../core/paths.ts";
import { type AnyHostId, isModelledHost } from "../hosts/folders.ts";
import type { HostId } from "../hosts/table.ts";
import type { DropCause } from "../hosts/verdict.ts";
import { isEntryName } from "../skill/manifest.ts";
import { toCataloged } from "./catalog-installed.ts";
import { hostRoots, type RootBases } from "./host-roots.ts";
import { toAvailable } from "./installed.ts";
import type { InstalledListing, ListedFolder } from "./list-installed.ts";
import type { Restriction } from "./restriction.ts";
import type { InstalledSkill } from "./survey.ts";

/** What becomes of one copy in one host. `wrong-folder` names a copy that lies where the host does not look. */
export type HostAnswer = { readonly host: AnyHostId } & (
  | { readonly status: "missing" }
  | { readonly status: "ok"; readonly copy: InstalledSkill; readonly calledAs: string }
  | { readonly status: "wrong-folder"; readonly copy: InstalledSkill }
  | { readonly status: "dropped"; readonly copy: { path: string }; readonly reason: Message; readonly cause: DropCause }
  | { readonly status: "shadowed"; readonly copy: InstalledSkill; readonly by: InstalledSkill }
  | { readonly status: "hidden"; readonly copy: InstalledSkill; readonly reason: Message }
  | { readonly status: "disabled"; readonly copy: InstalledSkill; readonly restriction: Restriction }
  | { readonly status: "cut"; readonly copy: InstalledSkill; readonly left: CatalogStatus; readonly crowd: number }
);

/** The name of the folder whose entry file could not be read as a skill. */
export const unusableFolderName = (file: string): string | undefined =>
  isEntryName(basename(file)) ? basename(dirname(file)) : undefined;

/**
 * Gives at least one answer for each host. A copy that only yields to an identical one needs none. `missing` has the
 * paths at which a copy should be.
 */
export function hostAnswerer(
  { skills, problems }: InstalledListing,
  hosts: readonly AnyHostId[],
  bases: RootBases,
): (name: string, folders: readonly ListedFolder[], missing: readonly string[]) => HostAnswer[] {
  const installed = skills.flatMap(({ folders }) => folders.map(({ skill }) => skill));
  const budgets = new Map(
    hosts.filter(isModelledHost).map((host) => [host as AnyHostId, applyBudget(host, installed, bases)]),
  );
  const unusable = Map.groupBy(problems, ({ file }) => unusableFolderName(file));

  const reads = (host: AnyHostId, place: string): boolean =>
    hostRoots(bases, [host]).some(({ path }) => isWithin(path, place));

  function* answersOn(host: AnyHostId, { skill: copy, conflicts }: ListedFolder): Generator<HostAnswer> {
    const [found, about] = [copy.hosts.get(host), { host, copy }];
    if (found?.status === "dropped") yield { ...about, ...found };
    else if (found?.status === "disabled") yield { ...about, ...found };
    else if (found?.status === "shadowed") {
      if (conflicts.includes(found.by)) yield { ...about, ...found };
    } else if (found) {
      const { hiddenBecause: reason, restriction, skill } = found;
      const { cuts, crowd = 0 } = budgets.get(host) ?? {};
      const left = cuts?.get(copy.path);
      if (restriction) yield { ...about, status: "disabled", restriction };
      if (reason) yield { ...about, status: "hidden", reason };
      if (restriction || reason) return;
      yield left ? { ...about, status: "cut", left, crowd } : { ...about, status: "ok", calledAs: skill.name };
    }
  }

  function answersOnUnusable(host: AnyHostId, name: string): HostAnswer[] {
    return (unusable.get(name) ?? [])
      .filter(({ file }) => reads(host, file))
      .map(({ file, message }) => ({
        host,
        status: "dropped",
        copy: { path: dirname(file) },
        reason: message,
        cause: "unreadable",
      }));
  }

  return (name, folders, missing) =>
    hosts.flatMap((host): HostAnswer[] => {
      const answers = [...folders.flatMap((folder) => [...answersOn(host, folder)]), ...answersOnUnusable(host, name)];
      if (answers.length > 0) return answers;
      // A host may call two folders by one name, so that the winner is another skill's.
      const yielding = folders.flatMap(({ skill: copy }) => {
        const found = copy.hosts.get(host);
        return found?.status === "shadowed" ? { host, copy, ...found } : [];
      });
      if (yielding.length > 0) return yielding;
      const copy = missing.some((path) => reads(host, path)) ? undefined : folders[0]?.skill;
      return [copy ? { host, status: "wrong-folder", copy } : { host, status: "missing" }];
    });
}

/** What is left, by folder, of each skill that the host's budget cuts, and how many skills share that budget. */
function applyBudget(
  host: HostId,
  installed: readonly InstalledSkill[],
  { home }: RootBases,
): { cuts: Map<string, CatalogStatus>; crowd: number } {
  const loaded = installed.flatMap(({ hosts }) => {
    const found = hosts.get(host);
    return found?.status === "loads" ? toCataloged(toAvailable(found)) : [];
  });
  const entries = hostCatalog(host, loaded, { home }).entries.filter(({ status }) => status !== "hidden");
  const cuts = entries
    .filter(({ overBudget }) => overBudget)
    .map(({ skill, status }) => [skill.folder, status] as const);
  return { cuts: new Map(cuts), crowd: entries.length };
}
