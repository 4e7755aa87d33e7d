import { join, relative, sep } from "node:path";
import { PROJECT_FILE, rootsOf, watchRoots } from "../dev/watch.ts";
import type { Tested } from "./prepare.ts";

const SOURCE_FOLDERS = ["src", "assets", "references", "scripts"];

/** Calls `run` now, and after each change to sources, resources or dependencies. What else a test writes is no cause. */
export async function watchSources(
  packages: readonly Tested[],
  signal: AbortSignal,
  run: () => Promise<void>,
): Promise<void> {
  const roots = rootsOf(packages);
  const isSource = (parts: readonly string[]): boolean =>
    !parts.includes("dist") &&
    parts.some(
      (part) => SOURCE_FOLDERS.includes(part) || PROJECT_FILE.test(part) || /\.[cm]?ts$|^SKILL\.md$/.test(part),
    );
  const watcher = await watchRoots(
    roots,
    (path) => !roots.some((root) => isSource(relative(root, path).split(sep))),
    signal,
  );
  watcher.poll(
    [...new Set([...roots, ...packages.map(({ path }) => path)])].map((folder) => join(folder, "node_modules")),
  );
  try {
    while (!signal.aborted) {
      await run();
      await watcher.next();
    }
  } finally {
    await watcher.close();
  }
}
