import { basename, dirname, join, sep } from "node:path";
import { resolveRealPath } from "../../core/disk.ts";
import { isWithin } from "../../core/paths.ts";
import { removeOutput } from "../../place/output.ts";
import type { Target } from "../../source/targets.ts";
import { SKILLS_FOLDER } from "../../source/workspace.ts";
import type { Rebuilt } from "./rebuild.ts";
import { type Changes, PROJECT_FILE, rootsOf, watchRoots } from "./watch.ts";

const RETRY_MS = 1000;

export interface Loop {
  /** Asked before each round, so that a new skill joins in. */
  targets(): readonly Target[];
  /** Is given the skills that a change may concern. */
  rebuild(paths: readonly string[]): Promise<readonly Rebuilt[]>;
  readonly signal: AbortSignal;
}

/** Builds all, and then what each change concerns, until the signal is aborted. */
export async function rebuildOnChange({ targets, rebuild, signal }: Loop): Promise<void> {
  const last = new Map<string, Rebuilt>();
  const sweep = sweeper();
  const roots = rootsOf(targets());
  const isOutput = (path: string): boolean =>
    [...last.values()].some(({ folders }) => folders.some((folder) => isWithin(folder, path)));
  const watcher = await watchRoots(roots, isOutput, signal);
  try {
    for (let changes: Changes = "unknown"; !signal.aborted; ) {
      const current = targets();
      const paths = new Set(current.map(({ path }) => path));
      for (const path of last.keys()) if (!paths.has(path)) last.delete(path);
      const due = current.filter((target) => isConcerned(target, last.get(target.path), changes));
      for (const result of due.length > 0 ? await rebuild(due.map(({ path }) => path)) : [])
        last.set(result.path, result);
      const results = [...last.values()];
      sweep(results);
      const linked = results
        .flatMap(({ inputs }) => inputs)
        .filter((path) => !isInstalled(path) && !roots.some((root) => isWithin(root, path)));
      const installs = [...roots, ...current.map(({ path }) => path)].map((folder) => join(folder, "node_modules"));
      watcher.poll([...new Set([...linked, ...installs])]);
      // What a failed bundle lacks may turn up anywhere, even above the workspace.
      changes = await watcher.next(results.some(lacksImport) ? RETRY_MS : undefined);
    }
  } finally {
    await watcher.close();
  }
}

/** Takes back the output of a skill that was renamed or deleted, which an agent would go on loading. */
function sweeper(): (results: readonly Rebuilt[]) => void {
  let placed = new Map<string, readonly string[]>();
  return (results) => {
    const before = placed;
    // One that fails keeps its last good output.
    placed = new Map(
      results.map(({ path, folders }) => [path, folders.length > 0 ? folders : (before.get(path) ?? [])]),
    );
    // A host's folder may be the source itself.
    const kept = new Set([...[...placed.values()].flat(), ...before.keys()].map(resolveRealPath));
    for (const folder of [...before.values()].flat()) if (!kept.has(resolveRealPath(folder))) removeOutput(folder);
  };
}

const isInstalled = (path: string): boolean => path.split(sep).includes("node_modules");

const lacksImport = ({ diagnostics }: Rebuilt): boolean => diagnostics.some(({ rule }) => rule === "bundle-unresolved");

function isConcerned({ path, workspace }: Target, last: Rebuilt | undefined, changes: Changes): boolean {
  if (changes === "unknown" || !last || lacksImport(last)) return true;
  if (last.folders.length === 0) return changes.size > 0;
  const folder = resolveRealPath(path);
  const isShared = (changed: string): boolean =>
    workspace !== undefined &&
    isWithin(join(workspace, "packages"), changed) &&
    !isWithin(join(workspace, SKILLS_FOLDER), changed);
  return [...changes].some(
    (changed) =>
      isWithin(folder, changed) ||
      isShared(changed) ||
      (dirname(changed) === workspace && (PROJECT_FILE.test(basename(changed)) || isInstalled(changed))) ||
      last.inputs.some((input) => isWithin(input, changed) || isWithin(changed, input)),
  );
}
