import { accessSync, constants } from "node:fs";
import { join, sep } from "node:path";
import { ancestorsOf, isFolder, lstatIfExists, resolveRealPath, statIfExists } from "../core/disk.ts";
import { SkillzError, UsageError } from "../core/errors.ts";
import { isWithin, pathProblem } from "../core/paths.ts";
import { changesIn } from "../place/changes.ts";
import { withLocks } from "../place/lock.ts";
import { isUsers, type Occupant, occupantOf, refusal } from "../place/occupant.ts";
import { describeFiles, type Receipt, readReceipt, writeReceipt } from "../place/receipt.ts";
import { saveCopy, swapAll } from "../place/swap.ts";
import type { StagedSkill } from "../skill/stage.ts";

export interface UninstallOptions {
  /** Gives up what skillz did not write too, after saving a copy of it below `keepIn`. */
  readonly force?: { readonly keepIn: string } | undefined;
  /** Decides and refuses as a real run would, and writes nothing. */
  readonly dryRun?: boolean | undefined;
}

export interface InstallOptions extends UninstallOptions {
  /** The folder or archive that the skill came from. It is never replaced, even by force. */
  readonly source?: string | undefined;
}

/**
 * - `unchanged`: the folder holds these files already.
 * - `source`: the folder is the skill's source, and is left as it is.
 * - `linked`: a link to another of the places, which is left as it is.
 */
export type Action = "installed" | "updated" | "unchanged" | "source" | "linked" | "removed";

export interface Placement {
  /** `<destination>/<name>`. */
  readonly path: string;
  readonly action: Action;
  /** Where force saved what stood there. */
  readonly savedTo?: string | undefined;
}

interface Place {
  readonly path: string;
  /** With the destination's links resolved, but not a link in the skill's own place. */
  readonly folder: string;
  readonly receipt: Receipt | undefined;
  readonly occupant: Occupant;
}

/** Copies a skill into all destinations or none. Throws a SkillzError where that would cost the user anything. */
export function installSkill(
  skill: StagedSkill,
  destinations: readonly string[],
  options: InstallOptions = {},
): Placement[] {
  destinations.forEach(assertWritable);
  // An install that is refused makes no folder, and where none exists nothing can refuse it.
  const existing = destinations.filter(isFolder);
  return inTurn(skill.name, existing.length > 0 ? existing : destinations, options, () =>
    install(skill, placesOf(skill.name, destinations), options),
  );
}

function install({ files }: StagedSkill, places: readonly Place[], options: InstallOptions): Placement[] {
  const source = options.source === undefined ? undefined : resolveRealPath(options.source);
  const wanted = describeFiles(files);

  function decide(place: Place): Action {
    const { path, folder, occupant } = place;
    if (folder === source) return "source";
    if (source !== undefined && isWithin(folder, source)) throw holdsSource(path);
    if (occupant.kind === "link") {
      if (linksToAnother(place, places)) return "linked";
      return resolveRealPath(folder) === source && !options.force ? "source" : "updated";
    }
    if (occupant.kind === "nothing") return "installed";
    return isFolder(folder) && changesIn(folder, wanted).length === 0 ? "unchanged" : "updated";
  }

  const plan = places.map((place) => ({ ...place, action: decide(place) }));
  const placements = carryOut(plan, options, files);
  for (const { folder, receipt, occupant, action } of options.dryRun ? [] : plan) {
    // The user's edits have reached the source, so the folder holds nothing of its own any more.
    if (action === "unchanged" && occupant.kind === "edited") writeReceipt(folder, { ...receipt, files: wanted });
  }
  return placements;
}

/** Removes a skill from all destinations or none. Gives no placement where it is in none of them. */
export function uninstallSkill(
  name: string,
  destinations: readonly string[],
  options: UninstallOptions = {},
): Placement[] {
  if (pathProblem(name) || /^\.|\//.test(name)) {
    throw new UsageError(
      "bad_usage",
      { en: `"${name}" is not the name of a skill.`, zh: `“${name}”不是技能名。` },
      {
        hint: {
          en: "Give a name that skillz list shows, not a path.",
          zh: "请给出 skillz list 中的名称，而不是路径。",
        },
      },
    );
  }
  return inTurn(name, destinations.filter(isFolder), options, () => {
    const places = placesOf(name, destinations).filter(({ folder, receipt }) => receipt || lstatIfExists(folder));
    const decide = (place: Place): Action => (linksToAnother(place, places) && !options.force ? "linked" : "removed");
    return carryOut(
      places.map((place) => ({ ...place, action: decide(place) })),
      options,
    );
  });
}

function inTurn<T>(name: string, destinations: readonly string[], { dryRun }: UninstallOptions, work: () => T): T {
  return withLocks(dryRun ? [] : destinations.map((destination) => join(resolveRealPath(destination), name)), work);
}

/** Fails in a dry run too, and names what is in the way rather than a draft below it. */
function assertWritable(destination: string): void {
  const nearest = [...ancestorsOf(destination)].find((path) => statIfExists(path));
  accessSync(nearest + sep, constants.W_OK);
}

function placesOf(name: string, destinations: readonly string[]): Place[] {
  return destinations.map((destination) => {
    const folder = join(resolveRealPath(destination), name);
    const receipt = readReceipt(folder);
    return { path: join(destination, name), folder, receipt, occupant: occupantOf(folder, receipt) };
  });
}

function linksToAnother({ folder, occupant }: Place, places: readonly Place[]): boolean {
  if (occupant.kind !== "link") return false;
  const target = resolveRealPath(folder);
  return places.some((other) => other.occupant.kind !== "link" && other.folder === target);
}

const WRITES: readonly Action[] = ["installed", "updated", "removed"];

function carryOut(
  plan: readonly (Place & Placement)[],
  { force, dryRun }: UninstallOptions,
  files?: StagedSkill["files"],
): Placement[] {
  const writes = plan.filter(({ action }) => WRITES.includes(action));
  const contested = writes.filter(({ occupant }) => isUsers(occupant));
  if (contested[0] && !force) throw refusal(contested[0].path, contested[0].occupant);
  const copies = new Map<string, string>();
  if (!dryRun) {
    for (const { folder, occupant } of contested) {
      if (force && occupant.kind !== "link") copies.set(folder, saveCopy(folder, force.keepIn));
    }
    swapAll(
      writes.map((place) => ({ ...place, forced: contested.includes(place) })),
      files,
    );
  }
  return plan.map(({ path, action, folder }) => ({ path, action, savedTo: copies.get(folder) }));
}

function holdsSource(path: string): SkillzError {
  return new SkillzError(
    "destination_holds_source",
    {
      en: `${path} holds the source of the skill, and would be replaced.`,
      zh: `${path} 中存放着该技能的来源，安装会把它替换掉。`,
    },
    { hint: { en: "Move the source out of it first.", zh: "请先把来源移出该文件夹。" } },
  );
}
