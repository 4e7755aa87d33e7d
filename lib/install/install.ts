// Puts one staged skill into the skills folders of hosts, or takes it out of them.
import { accessSync, constants } from "node:fs";
import { join, sep } from "node:path";
import { ancestorsOf, isFolder, lstatIfExists, resolveRealPath, statIfExists } from "../core/disk.ts";
import { SkillzError, toSkillzError, UsageError } from "../core/errors.ts";
import type { Files } from "../core/files.ts";
import { isWithin } from "../core/paths.ts";
import { type Environment, replacedFolder } from "../core/platform.ts";
import type { AnyHostId } from "../hosts/folders.ts";
import { compareFolder } from "../place/changes.ts";
import type { Lock } from "../place/lock.ts";
import { type Writer, withWriter } from "../place/moves.ts";
import { digestOfFiles, type Pin, pinLabel } from "../place/pin.ts";
import {
  describeFiles,
  isSameReceipt,
  type Receipt,
  readCurrentReceipt,
  settleReceipt,
  writeReceipt,
} from "../place/receipt.ts";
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
  /** For the receipt: what a local skill came from, or else the remote skill that it is. */
  readonly origin?: string | undefined;
  readonly pin?: Pin | undefined;
  /** Whether a folder with that pin holds a version of this skill, and not another skill of its name. */
  readonly isSameSkill?: ((other: Pin) => boolean) | undefined;
  /** Where another source's skill, or a folder whose edits are merged, is saved even without force. */
  readonly keepIn?: string | undefined;
  /** Called under the folders' locks. Without it, an edited folder is refused. */
  readonly findEdits?: ((folders: readonly InstallFolder[]) => LocalEdits | undefined) | undefined;
}

export interface LocalEdits {
  /** The edited folders by real path, each with what stays in that folder alone, such as a .env. */
  readonly folders: ReadonlyMap<string, readonly string[]>;
  /** The new version with the edits in it, for every copy. Undefined where the folders stay as they are. */
  readonly files: Files | undefined;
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
  /** Where what stood there was saved. */
  readonly savedTo?: string | undefined;
  /** The source of the other skill that had this name. Empty where that is not known. */
  readonly replaces?: string | undefined;
  /** The remote skill that was there before. */
  readonly previous?: Pin | undefined;
  /** Whether the folder holds local edits on top of the skill. */
  readonly hasEdits?: boolean | undefined;
}

/** What install and uninstall are asked alike. */
export interface PlacementRequest {
  readonly cwd: string;
  readonly env: Environment;
  /** None means every host. */
  readonly hosts: readonly AnyHostId[];
  readonly global: boolean;
  readonly force: boolean;
  readonly dryRun: boolean;
}

export function toPlacementOptions({ env, force, dryRun }: PlacementRequest): InstallOptions {
  const keepIn = replacedFolder(env);
  return { dryRun, keepIn, force: force ? { keepIn } : undefined };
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
export interface InstallFolder {
  readonly path: string;
  /** With the destination's links resolved, but not a link in the skill's own place. */
  readonly real: string;
  readonly receipt: Receipt | undefined;
  readonly state: FolderState;
}

type PlannedFolder = InstallFolder &
  Pick<Placement, "action" | "replaces"> & {
    /** Given where the folder's edits live on, so that it may be replaced without force. */
    readonly carried?: readonly string[] | undefined;
  };

/** Copies a skill into all destinations or none. Throws a SkillzError where that would cost the user anything. */
export function installSkill(
  { name, files }: StagedSkill,
  destinations: readonly string[],
  options: InstallOptions = {},
): Placement[] {
  destinations.forEach(assertWritable);
  const { force, origin, pin } = options;
  const source = options.source === undefined ? undefined : resolveRealPath(options.source);
  let described: Receipt["files"] | undefined;
  const wanted = (): Receipt["files"] => (described ??= describeFiles(files));

  function decide(
    folder: InstallFolder,
    all: readonly InstallFolder[],
    edits: LocalEdits | undefined,
  ): PlacementAction {
    const { path, real, state } = folder;
    if (real === source) return "source";
    if (source !== undefined && isWithin(real, source)) throw holdsSource(path);
    if (state.kind === "link") {
      if (linksToAnother(folder, all)) return "linked";
      return resolveRealPath(real) === source && !force ? "source" : "updated";
    }
    if (state.kind === "nothing") return "installed";
    if (edits?.files) return "updated";
    return edits?.folders.has(real) || (isFolder(real) && compareFolder(real, wanted()).length === 0)
      ? "unchanged"
      : "updated";
  }

  return withFolders(name, destinations, options, (folders, writer) => {
    const edits = force ? undefined : options.findEdits?.(folders);
    const plan = folders.map((folder): PlannedFolder => {
      const action = decide(folder, folders, edits);
      const replaces =
        action === "updated" && folder.state.kind !== "link" ? findOtherOrigin(folder.receipt, options) : undefined;
      if (replaces !== undefined && folder.receipt?.pin && !pin && !force) throw lockedError(name, replaces);
      return { ...folder, action, replaces, carried: edits?.folders.get(folder.real) };
    });
    const merged = edits?.files && { files: wanted(), merged: digestOfFiles(edits.files) };
    const placements = applyPlan(writer, plan, options, edits?.files ?? files, { origin, pin, ...merged });
    for (const { real, receipt, action, carried } of writer ? plan : []) {
      if (action === "linked" && receipt) writeReceipt(real, undefined);
      if (action !== "unchanged") continue;
      // Whoever wrote the folder, it holds nothing of its own, so it is skillz's from now on.
      const provenance = (origin ?? pin) ? { origin, pin, merged: carried && receipt?.merged } : {};
      const next = { ...receipt, files: wanted(), ...provenance };
      if (!isSameReceipt(receipt, next)) writeReceipt(real, next);
    }
    return placements;
  });
}

/** Names what a folder was installed from, if that is another skill than the one that comes now. */
function findOtherOrigin(
  receipt: Receipt | undefined,
  { origin, pin, isSameSkill }: InstallOptions,
): string | undefined {
  if (receipt?.pin) return isSameSkill?.(receipt.pin) ? undefined : pinLabel(receipt.pin);
  // A receipt with no origin is of a build or of an earlier release, and neither knew remote sources.
  if (pin) return receipt && (receipt.origin ?? "");
  return origin === undefined || receipt?.origin === origin ? undefined : receipt?.origin;
}

export function lockedError(name: string, holder: string): SkillzError {
  return new SkillzError(
    "locked_elsewhere",
    { en: `The name "${name}" is locked to ${holder}.`, zh: `名称“${name}”已锁定到 ${holder}。` },
    {
      hint: {
        en: "Pass --force to give the name to this skill. A copy of the other is saved first.",
        zh: "使用 --force 可把该名称交给这个技能，原技能会先保存一份副本。",
      },
    },
  );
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
      // A link to the other copy holds nothing of the user's, and would lead nowhere.
      return { ...folder, action: "removed", ...(linksToAnother(folder, folders) && { state: { kind: "nothing" } }) };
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
  options: InstallOptions,
  files?: Files,
  record?: Partial<Receipt>,
): Placement[] {
  const writes = plan.filter(({ action }) => WRITES.includes(action));
  const contested = writes.find(({ state, carried }) => isUsers(state) && !carried);
  if (contested && !options.force) throw stateError(contested.path, contested.state);
  if (writer) {
    const lockOf = (real: string): Lock => writer.locks.find(({ root }) => root === real) as Lock;
    const replacements = writes.map(({ real, receipt, state, replaces, carried }) => {
      return { lock: lockOf(real), receipt, state, carried, alwaysSave: replaces !== undefined };
    });
    // Otherwise an edit that is saved during the write stops it, as one before it would have.
    const savesCopies = replacements.some(({ alwaysSave, carried }) => alwaysSave || carried);
    const keepIn = writer.keepIn ?? (savesCopies ? options.keepIn : undefined);
    replaceFolders({ ...writer, keepIn }, replacements, files, record);
  }
  // The new version may have taken up every edit.
  const differsFromPin = record?.merged !== undefined && record.merged !== record.pin?.digest;
  return plan.map(({ path, action, real, receipt, replaces, carried }) => ({
    path,
    action,
    savedTo: writer?.saved.filter(({ root }) => root === real).at(-1)?.copy,
    replaces,
    previous: receipt?.pin,
    hasEdits: WRITES.includes(action) ? differsFromPin || Boolean(carried?.length) : carried !== undefined,
  }));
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
