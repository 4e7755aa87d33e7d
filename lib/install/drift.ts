// How installed copies differ from their receipts, their lock and their sources. It writes and fetches nothing.
import { basename, join, resolve } from "node:path";
import { isFolder, lstatIfExists, resolveRealPath } from "../core/disk.ts";
import { readFolder } from "../core/folder.ts";
import { isWithin, relativePosix } from "../core/paths.ts";
import { remembered } from "../core/remembered.ts";
import type { AnyHostId } from "../hosts/folders.ts";
import { DEFAULT_HOSTS } from "../hosts/table.ts";
import type { FileDifference } from "../place/changes.ts";
import { sameExecutable } from "../place/changes.ts";
import { digestOfFiles, type Pin } from "../place/pin.ts";
import { describeFiles, listReceiptFolders, type Receipt, readCurrentReceipt } from "../place/receipt.ts";
import { readFolderState } from "../place/state.ts";
import { readSkillLock } from "../remote/skill-lock.ts";
import { type RootProblem, unreadablePath } from "../source/root-problems.ts";
import { type DestinationOptions, destinationFinder, findInstallProject, findSkillLockPath } from "./destinations.ts";
import { findLocalSources, STORE_PREFIX } from "./sources.ts";

/** One way in which a copy departs from what is on record of it. */
export interface Drift {
  /** Of the skill's folder. */
  readonly name: string;
  readonly path: string;
  /** `unlocked`: it came from a remote source, and the lock no longer has it. */
  readonly kind: "edited" | "missing" | "stale" | "unlocked";
  /** `skills-lock` is the lock of `npx skills`. */
  readonly against: "receipt" | "lock" | "source" | "skills-lock";
  readonly files?: readonly FileDifference[];
  /** The version that it is based on, and the one that the lock has. */
  readonly has?: Pin | undefined;
  readonly wants?: Pin | undefined;
  /** The command that brings it back in line, as words. Undefined where its source is not known. */
  readonly command: readonly string[] | undefined;
}

export interface DriftReport {
  readonly drifts: readonly Drift[];
  /** By the real path of each copy that skillz wrote. */
  readonly receipts: ReadonlyMap<string, Receipt>;
  readonly problems: readonly RootProblem[];
}

export interface DriftOptions extends DestinationOptions {
  /** Whose folders are looked at. Undefined means those of `presentHosts` and of every host in the lock. */
  readonly hosts: readonly AnyHostId[] | undefined;
  readonly presentHosts: readonly AnyHostId[];
  readonly isWanted: (name: string) => boolean;
}

/** For the project or, with `global`, for the user. Throws for a lock that cannot be trusted. */
export async function findDrift(options: DriftOptions): Promise<DriftReport> {
  const lockOnDisk = readSkillLock(findSkillLockPath(options));
  const lock = lockOnDisk ?? new Map<string, never>();
  const destinationsOf = destinationFinder(options);
  const hosts = options.hosts ?? [...options.presentHosts, ...[...lock.values()].flatMap((locked) => locked.hosts)];
  const destinations = destinationsOf([...new Set(hosts)]);
  const lockedFolders = [...lock].flatMap(([name, locked]) =>
    destinationsOf(locked.hosts).flatMap((destination) =>
      destinations.includes(destination) ? join(destination, name) : [],
    ),
  );
  const project = findInstallProject(options);
  const scope = options.global ? ["--global"] : [];
  const readSource = remembered((word) => readSourceReceipt(word, options));
  const [drifts, receipts, problems] = [[] as Drift[], new Map<string, Receipt>(), [] as RootProblem[]];

  /** The word by which `install` finds a local source again. A global copy's path starts from an unknown project. */
  function sourceWord({ origin }: Receipt): string | undefined {
    if (origin === undefined || origin.startsWith(STORE_PREFIX)) return origin;
    const path = resolve(project, origin);
    if (options.global || !isWithin(project, path) || !lstatIfExists(path)) return undefined;
    return relativePosix(options.cwd, path) || ".";
  }

  function hostFlags(path: string): string[] {
    const reaches = (hosts: readonly AnyHostId[]): boolean =>
      destinationsOf(hosts).some((destination) => join(destination, basename(path)) === path);
    const host = reaches([]) ? undefined : hosts.find((each) => reaches([each]));
    return host ? ["--host", host] : [];
  }

  async function* compare(path: string, real: string, receipt: Receipt | undefined): AsyncGenerator<Drift> {
    const name = basename(path);
    const [has, wants] = [receipt?.pin, lock.get(name)];
    const copy = { name, path, has, wants };
    const word = receipt && !has ? sourceWord(receipt) : undefined;
    const install = (...words: string[]): string[] => ["skillz", "install", ...words, ...scope];
    const reinstall = (...flags: string[]): string[] | undefined => {
      if (wants) return install(...(flags.length > 0 ? ["--skill", name, ...flags] : []));
      return word === undefined ? undefined : install(word, ...hostFlags(path), ...flags);
    };
    const state = readFolderState(real, receipt);
    if (state.kind === "nothing" || !isFolder(real)) {
      return yield { ...copy, kind: "missing", against: wants ? "lock" : "receipt", command: reinstall() };
    }
    const isPinned = wants !== undefined && has?.digest === wants.digest;
    // Where the folders are committed and their receipts are not, a pull brings the locked files without a receipt.
    if (wants && !isPinned && digestOfFiles(readFolder(real).files) === wants.digest) return;
    if (state.kind === "edited") {
      yield { ...copy, kind: "edited", against: "receipt", files: state.differences, command: reinstall("--force") };
    }
    if (wants && !isPinned) {
      yield { ...copy, kind: "stale", against: "lock", command: has ? reinstall() : reinstall("--force") };
    } else if (has && !wants) {
      // Without a lock, as on an older branch, a bare install has nothing to go by.
      const command = lockOnDisk ? install() : ["skillz", "uninstall", name, ...hostFlags(path), ...scope];
      // Another project may use a folder that is linked from outside, and lock its skills.
      if (options.global || isWithin(resolveRealPath(project), real))
        yield { ...copy, kind: "unlocked", against: "lock", command };
    } else if (receipt && word !== undefined && !wants) {
      const source = await readSource(word);
      if (source && !haveSameFiles(source, receipt))
        yield { ...copy, kind: "stale", against: "source", command: reinstall() };
    }
  }

  const seen = new Set<string>();
  for (const path of new Set([...lockedFolders, ...destinations.flatMap(listReceiptFolders)])) {
    if (!options.isWanted(basename(path))) continue;
    try {
      const real = isFolder(path) ? resolveRealPath(path) : path;
      if (seen.has(real)) continue;
      seen.add(real);
      const receipt = readCurrentReceipt(real);
      if (receipt) receipts.set(real, receipt);
      if (receipt || lock.has(basename(path)))
        for await (const drift of compare(path, real, receipt)) drifts.push(drift);
    } catch (error) {
      problems.push(unreadablePath(path, error));
    }
  }
  return { drifts, receipts, problems };
}

function haveSameFiles(source: Receipt, copy: Receipt): boolean {
  const written = new Map(copy.files.map((file) => [file.path, file]));
  return (
    source.files.length === written.size &&
    source.files.every(({ path, sha256, executable }) => {
      const file = written.get(path);
      return file?.sha256 === sha256 && sameExecutable(file.executable, executable);
    })
  );
}

/** What installing a local source would write today. Undefined where it is gone or does not build. */
async function readSourceReceipt(word: string, { cwd, env }: DestinationOptions): Promise<Receipt | undefined> {
  try {
    const { candidates } = await findLocalSources([word], { cwd, env, hosts: DEFAULT_HOSTS, lint: false });
    const staged = candidates.length === 1 ? (await candidates[0]?.prepare())?.staged : undefined;
    return staged && { files: describeFiles(staged.files) };
  } catch {
    return undefined;
  }
}
