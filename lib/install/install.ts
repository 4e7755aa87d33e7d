// Puts one staged skill into the skills folders of hosts, or takes it out of them.
import { accessSync, constants } from "node:fs";
import { join, sep } from "node:path";
import { ancestorsOf, isFolder, lstatIfExists, resolveRealPath, statIfExists } from "../core/disk.ts";
import { SkillzError, toSkillzError, UsageError } from "../core/errors.ts";
import type { Files } from "../core/files.ts";
import { isWithin } from "../core/paths.ts";
import { type Environment, replacedFolder } from "../core/platform.ts";
import type { HostId } from "../hosts/table.ts";
import { compareFolder } from "../place/changes.ts";
import type { Lock } from "../place/lock.ts";
import { type Writer, withWriter } from "../place/moves.ts";
import { describeFiles, type Receipt, readCurrentReceipt, settleReceipt, writeReceipt } from "../place/receipt.ts";
import { stateError } from "../place/refusals.ts";
import { replaceFolders } from "../place/replace.ts";
import { type FolderState, isUsers, readFolderState } from "../place/state.ts";
import { isSkillFolderName } from "../skill/name.ts";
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
 * - `linked`: a link to another of the copies, which is left as it is.
 */
export type PlacementAction = "installed" | "updated" | "unchanged" | "source" | "linked" | "removed";

export interface Placement {
  /** `<destination>/<name>`. */
  readonly path: string;
  readonly action: PlacementAction;
  /** Where force saved what stood there. */
  readonly savedTo?: string | undefined;
}

/** What install and uninstall are asked alike. */
export interface PlacementRequest {
  readonly cwd: string;
  readonly env: Environment;
  /** None means every host. */
  readonly hosts: readonly HostId[];
  readonly global: boolean;
  readonly force: boolean;
  readonly dryRun: boolean;
}

export function toPlacementOptions({ env, force, dryRun }: PlacementRequest): UninstallOptions {
  return { dryRun, force: force ? { keepIn: replacedFolder(env) } : undefined };
}

/** What became of one skill among several. */
export interface PlacementResult {
  readonly name: string;
  readonly placements: readonly Placement[];
  readonly error?: SkillzError;
}

export function tryPlacing(name: string, place: () => Placement[]): PlacementResult {
  try {
    return { name, placements: place() };
  } catch (error) {
    return { name, placements: [], error: toSkillzError(error) };
  }
}

/** The skill's folder in one destination, as it is now. */
interface InstallFolder {
  readonly path: string;
  /** With the destination's links resolved, but not a link in the skill's own place. */
  readonly real: string;
  readonly receipt: Receipt | undefined;
  readonly state: FolderState;
}

type PlannedFolder = InstallFolder & { readonly action: PlacementAction };

/** Copies a skill into all destinations or none. Throws a SkillzError where that would cost the user anything. */
export function installSkill(
  { name, files }: StagedSkill,
  destinations: readonly string[],
  options: InstallOptions = {},
): Placement[] {
  destinations.forEach(assertWritable);
  const source = options.source === undefined ? undefined : resolveRealPath(options.source);
  let described: Receipt["files"] | undefined;
  const wanted = (): Receipt["files"] => (described ??= describeFiles(files));

  function decide(folder: InstallFolder, all: readonly InstallFolder[]): PlacementAction {
    const { path, real, state } = folder;
    if (real === source) return "source";
    if (source !== undefined && isWithin(real, source)) throw holdsSource(path);
    if (state.kind === "link") {
      if (linksToAnother(folder, all)) return "linked";
      return resolveRealPath(real) === source && !options.force ? "source" : "updated";
    }
    if (state.kind === "nothing") return "installed";
    return isFolder(real) && compareFolder(real, wanted()).length === 0 ? "unchanged" : "updated";
  }

  return withFolders(name, destinations, options, (folders, writer) => {
    const plan = folders.map((folder) => ({ ...folder, action: decide(folder, folders) }));
    const placements = applyPlan(writer, plan, options, files);
    for (const { real, receipt, state, action } of writer ? plan : []) {
      // The user's edits have reached the source, so the folder holds nothing of its own any more.
      if (action === "unchanged" && state.kind === "edited") writeReceipt(real, { ...receipt, files: wanted() });
    }
    return placements;
  });
}

/** Removes a skill from all destinations or none. Gives no placement where it is in none of them. */
export function uninstallSkill(
  name: string,
  destinations: readonly string[],
  options: UninstallOptions = {},
): Placement[] {
  if (!isSkillFolderName(name)) {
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
  return withFolders(name, destinations.filter(isFolder), options, (all, writer) => {
    const folders = all.filter(({ real, receipt }) => receipt || lstatIfExists(real));
    const plan = folders.map((folder): PlannedFolder => {
      return { ...folder, action: linksToAnother(folder, folders) && !options.force ? "linked" : "removed" };
    });
    return applyPlan(writer, plan, options);
  });
}

/** Reads the skill's folders under their locks. A dry run takes none, and has no writer. */
function withFolders<T>(
  name: string,
  destinations: readonly string[],
  { dryRun, force }: UninstallOptions,
  job: (folders: InstallFolder[], writer: Writer | undefined) => T,
): T {
  const paths = destinations.map((parent) => ({ path: join(parent, name), real: join(resolveRealPath(parent), name) }));
  const run = (writer?: Writer): T => {
    const folders = paths.map(({ path, real }) => {
      const receipt = writer ? settleReceipt(real) : readCurrentReceipt(real);
      return { path, real, receipt, state: readFolderState(real, receipt) };
    });
    return job(folders, writer);
  };
  const roots = paths.map(({ real }) => real);
  return dryRun ? run() : withWriter(roots, force?.keepIn, run);
}

/** Fails in a dry run too, and names what is in the way rather than a draft below it. */
function assertWritable(destination: string): void {
  const nearest = [...ancestorsOf(destination)].find((path) => statIfExists(path));
  accessSync(nearest + sep, constants.W_OK);
}

function linksToAnother({ real, state }: InstallFolder, all: readonly InstallFolder[]): boolean {
  if (state.kind !== "link") return false;
  const target = resolveRealPath(real);
  return all.some((other) => other.state.kind !== "link" && other.real === target);
}

const WRITES: readonly PlacementAction[] = ["installed", "updated", "removed"];

function applyPlan(
  writer: Writer | undefined,
  plan: readonly PlannedFolder[],
  { force }: UninstallOptions,
  files?: Files,
): Placement[] {
  const writes = plan.filter(({ action }) => WRITES.includes(action));
  const contested = writes.find(({ state }) => isUsers(state));
  if (contested && !force) throw stateError(contested.path, contested.state);
  if (writer) {
    const lockOf = (real: string): Lock => writer.locks.find(({ root }) => root === real) as Lock;
    const replacements = writes.map(({ real, receipt, state }) => ({ lock: lockOf(real), receipt, state }));
    replaceFolders(writer, replacements, files);
  }
  return plan.map(({ path, action, real }) => {
    return { path, action, savedTo: writer?.saved.filter(({ root }) => root === real).at(-1)?.copy };
  });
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
