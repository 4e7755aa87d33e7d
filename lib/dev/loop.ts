import { basename, dirname, join, sep } from "node:path";
import { type ChangedPaths, PROJECT_FILE, watchedRoots, watchRoots } from "../build/watch.ts";
import { resolveRealPath } from "../core/disk.ts";
import { isWithin } from "../core/paths.ts";
import { removeOutput } from "../place/output.ts";
import type { Target } from "../source/targets.ts";
import { SKILLS_FOLDER } from "../source/workspace.ts";
import type { RebuildResult } from "./rebuild.ts";

const RETRY_MS = 1000;

export interface RebuildLoop {
  /** Asked before each round, so that a new skill joins in. */
  targets(): readonly Target[];
  /** Gets the paths of the skills that a change may affect. */
  rebuild(paths: readonly string[]): Promise<readonly RebuildResult[]>;
  readonly signal: AbortSignal;
}

/** Builds all, and then what each change affects, until the signal is aborted. */
export async function rebuildOnChange({ targets, rebuild, signal }: RebuildLoop): Promise<void> {
  const last = new Map<string, RebuildResult>();
  const removeStaleOutput = staleOutputRemover();
  const roots = watchedRoots(targets());
  const isOutput = (path: string): boolean =>
    [...last.values()].some(({ folders }) => folders.some((folder) => isWithin(folder, path)));
  const watcher = await watchRoots(roots, isOutput, signal);
  try {
    for (let changes: ChangedPaths = "unknown"; !signal.aborted; ) {
      const current = targets();
      const paths = new Set(current.map(({ path }) => path));
      for (const path of last.keys()) if (!paths.has(path)) last.delete(path);
      const due = current.filter((target) => isAffected(target, last.get(target.path), changes));
      for (const result of due.length > 0 ? await rebuild(due.map(({ path }) => path)) : [])
        last.set(result.path, result);
      const results = [...last.values()];
      removeStaleOutput(results);
      const linked = results
        .flatMap(({ inputs }) => inputs)
        .filter((path) => !isInstalled(path) && !roots.some((root) => isWithin(root, path)));
      const installs = [...roots, ...current.map(({ path }) => path)].map((folder) => join(folder, "node_modules"));
      watcher.poll([...linked, ...installs]);
      // A missing import may be installed anywhere, even above the workspace, so such a skill is tried again and again.
      changes = await watcher.next(results.some(lacksImport) ? RETRY_MS : undefined);
    }
  } finally {
    await watcher.close();
  }
}

/** Takes back the output of a skill that was renamed or deleted, which an agent would go on loading. */
function staleOutputRemover(): (results: readonly RebuildResult[]) => void {
  let placed = new Map<string, readonly string[]>();
  return (results) => {
    const before = placed;
    // A skill that fails to build keeps its last good output.
    placed = new Map(
      results.map(({ path, folders }) => [path, folders.length > 0 ? folders : (before.get(path) ?? [])]),
    );
    // The sources are kept too: a skill may lie in the host's folder that it is installed into.
    const kept = new Set([...[...placed.values()].flat(), ...before.keys()].map(resolveRealPath));
    for (const folder of [...before.values()].flat()) if (!kept.has(resolveRealPath(folder))) removeOutput(folder);
  };
}

const isInstalled = (path: string): boolean => path.split(sep).includes("node_modules");

const lacksImport = ({ diagnostics }: RebuildResult): boolean =>
  diagnostics.some(({ rule }) => rule === "bundle-unresolved");

function isAffected(
  { realPath: folder, workspace }: Target,
  last: RebuildResult | undefined,
  changes: ChangedPaths,
): boolean {
  if (changes === "unknown" || !last || lacksImport(last)) return true;
  if (last.folders.length === 0) return changes.size > 0;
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
