// One lock for each skill folder: a hidden folder beside it.
//
// A run first puts an empty file of its own there, its claim, and then lists the folder. It holds the lock if it sees
// no claim of another running process, and otherwise withdraws and tries again. Of two runs the later always sees the
// earlier. A claim is named after its process and never reused, so removing a dead one cannot hit a live one.
//
// The holder's drafts, and what it sets aside, lie in the same folder, where the next holder finds them. Making and
// removing folders is what a small write spends most on, so these files share a prefix and have no folder of their own,
// and `<name>.zip` shares the lock of `<name>` where both are written.
import {
  accessSync,
  constants,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmdirSync,
  unlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { ancestorsOf, lstatIfExists, resolveRealPath, statIfExists, TEMPORARY_SUFFIX } from "../core/disk.ts";
import { systemCode } from "../core/errors.ts";
import { pathProblem } from "../core/paths.ts";
import { type Holder, isRunning, runsSince, thisProcess } from "./holder.ts";
import { busyError } from "./refusals.ts";
import { removeFile, removeTree, retryWhileBusy, sleep, tryTo } from "./system.ts";

export interface Lock {
  /** The folder or file that it guards. */
  readonly root: string;
  /** How the paths of this run's work files start. */
  readonly work: string;
  /** The same for each earlier run that has left some. */
  readonly leftovers: readonly string[];
}

const MAX_WAIT_MS = 60_000;
const CLAIM_NAME = /^([1-9]\d{0,8})-(\d+)-(\w+)-\w+\.claim$/;
const WORK_PREFIX = /^\w+(\.zip)?\.work-/;

const randomName = (): string => Math.random().toString(36).slice(2);
/** Threads share a process, and each loads this module anew. */
const THREAD = randomName();

/** Runs `job` while no other skillz writes these paths. They are locked in order, so that no two runs wait for each other. */
export function withLocks<T>(roots: readonly string[], job: (locks: Lock[]) => T, maxWaitMs = MAX_WAIT_MS): T {
  const { pid, started, machine } = thisProcess();
  const claim = `${pid}-${started}-${machine}-${THREAD}.claim`;
  const releases: (() => void)[] = [];
  try {
    const locks = new Map<string, Lock>();
    for (const root of [...new Set(roots)].sort()) {
      if (locks.has(root)) continue;
      const folder = findLockFolder(root);
      const existing = [...ancestorsOf(dirname(folder))].find((path) => statIfExists(path));
      releases.push(() => release(folder, claim, existing));
      const names = acquire(root, folder, claim, maxWaitMs);
      const isShared = roots.includes(`${root}.zip`) && dirname(folder) === dirname(root);
      for (const extension of isShared ? ["", ".zip"] : [""]) {
        const work = join(folder, `${randomName()}${extension}.work-`);
        locks.set(root + extension, { root: root + extension, work, leftovers: leftoversIn(folder, names, extension) });
      }
    }
    return job(roots.map((root) => locks.get(root) as Lock));
  } finally {
    for (const step of releases.reverse()) step();
  }
}

function leftoversIn(folder: string, names: readonly string[], extension: string): string[] {
  const prefixes = names.flatMap((name) => {
    const [prefix, ownExtension = ""] = WORK_PREFIX.exec(name) ?? [];
    return prefix !== undefined && ownExtension === extension ? [join(folder, prefix)] : [];
  });
  return [...new Set(prefixes)];
}

/** Inside the folder where a file cannot be renamed into it from beside: it is a mount point, or its parent is read-only. */
function findLockFolder(root: string): string {
  const [parent, stats] = [dirname(root), lstatIfExists(root)];
  const isInside =
    stats?.isDirectory() &&
    (stats.dev !== statIfExists(parent)?.dev || !tryTo(() => accessSync(parent, constants.W_OK)));
  return isInside ? join(root, `.lock${TEMPORARY_SUFFIX}`) : join(parent, `.${basename(root)}.lock${TEMPORARY_SUFFIX}`);
}

/** The paths right below `parent` that have a lock beside them, be it live or left by a kill. Links are resolved. */
export function listLocked(parent: string): string[] {
  const suffix = `.lock${TEMPORARY_SUFFIX}`;
  return readdirSync(parent, { withFileTypes: true }).flatMap((entry) => {
    if (entry.isSymbolicLink()) {
      const real = resolveRealPath(join(parent, entry.name));
      return lstatIfExists(findLockFolder(real)) ? [real] : [];
    }
    const name = entry.name.startsWith(".") && entry.name.endsWith(suffix) ? entry.name.slice(1, -suffix.length) : "";
    return pathProblem(name) ? [] : [join(parent, name)];
  });
}

/** Gives the names in the lock's folder. */
function acquire(root: string, folder: string, claim: string, maxWaitMs: number): string[] {
  let waiting: { blocker: string; since: number } | undefined;
  for (;;) {
    let blocker = folder;
    try {
      if (makeLockFolder(root, folder)) {
        retryWhileBusy(() => writeFileSync(join(folder, claim), ""));
        const names = readdirSync(folder);
        const rival = names.find((name) => name !== claim && isLiveClaim(folder, name));
        if (rival === undefined) return names;
        removeFile(join(folder, claim));
        blocker = join(folder, rival);
      }
    } catch (error) {
      // The last holder has just removed the folder. Otherwise, name the folder that the user knows.
      if (systemCode(error) !== "ENOENT") throw Object.assign(error as Error, { path: dirname(folder) });
    }
    waiting ??= { blocker, since: performance.now() };
    // The limit is for one holder, not for a queue of them.
    if (!lstatIfExists(waiting.blocker) && blocker !== folder) waiting = { blocker, since: performance.now() };
    if (performance.now() - waiting.since > maxWaitMs) throw busyError(root, waiting.blocker);
    sleep(2 + Math.random() * 20);
  }
}

/** Removes the claim of a process that has ended. */
function isLiveClaim(folder: string, name: string): boolean {
  const [, pid, started, machine] = CLAIM_NAME.exec(name) ?? [];
  if (machine === undefined) return false;
  const holder: Holder = { pid: Number(pid), started: Number(started), machine };
  if (isRunning(holder)) return true;
  tryTo(() => removeFile(join(folder, name)));
  return false;
}

/** Gives false while an earlier release holds the lock. Its lock is a file of the same name, with a process id in it. */
function makeLockFolder(root: string, folder: string): boolean {
  const stats = retryWhileBusy(() => lstatIfExists(folder));
  if (stats?.isDirectory()) return true;
  if (stats) {
    let text = "";
    if (stats.isFile() && !tryTo(() => (text = readFileSync(folder, "utf8")))) return false;
    const pid = /^[1-9]\d{0,8}$/.test(text) ? Number(text) : undefined;
    if (pid !== undefined && pid !== process.pid && runsSince(pid, stats.mtimeMs)) return false;
    // This cannot remove a folder, so a waiter that comes late cannot remove the winner's lock.
    if (!tryTo(() => unlinkSync(folder))) return false;
    if (pid !== undefined) sweepEarlierDrafts(root, pid);
  }
  retryWhileBusy(() => mkdirSync(folder, { recursive: true }));
  return true;
}

/** Where the skill's place is empty, one of that release's drafts may be the user's folder, and all are left. */
function sweepEarlierDrafts(root: string, pid: number): void {
  for (const name of lstatIfExists(root) ? readdirSync(dirname(root)) : []) {
    if (name.startsWith(`.${pid}-`) && name.endsWith(TEMPORARY_SUFFIX))
      removeTree(Buffer.from(join(dirname(root), name)));
  }
}

/** Also removes the folders that were made only to hold the lock, up to `existing`. */
function release(folder: string, claim: string, existing: string | undefined): void {
  tryTo(() => removeFile(join(folder, claim)));
  for (const path of ancestorsOf(folder)) if (path === existing || !tryTo(() => rmdirSync(path))) return;
}
