import { unwatchFile, watch, watchFile } from "node:fs";
import { join, relative, sep } from "node:path";
import { isFolder, resolveRealPath } from "../../core/disk.ts";
import { isReceiptName } from "../../place/receipt.ts";
import { neverContent } from "../../skill/shipping.ts";
import type { Target } from "../../source/targets.ts";

const SETTLE_MS = 40;
const POLL_MS = 500;

export const PROJECT_FILE =
  /^(?:package(?:-lock)?\.json|[tj]sconfig.*\.json|pnpm-.*\.yaml|yarn\.lock|bun\.lockb?|\.skillkitrc\.json)$/;

export const rootsOf = (targets: readonly Pick<Target, "path" | "workspace">[]): string[] => [
  ...new Set(targets.map(({ path, workspace }) => workspace ?? resolveRealPath(path))),
];

/** The paths that changed, or `unknown` where changes may have been missed. */
export type Changes = ReadonlySet<string> | "unknown";

export interface Watcher {
  /** Waits for changes, and for them to settle. Gives none after `timeoutMs`, or once the signal is aborted. */
  next(timeoutMs?: number): Promise<Changes>;
  /** Replaces the list of single paths, outside the roots or in node_modules, that are polled. */
  poll(paths: readonly string[]): void;
  close(): Promise<void>;
}

type Unsubscribe = () => unknown;

/** `onEvent` gets no path where the system has lost track. */
async function subscribe(root: string, onEvent: (path?: string, isNew?: boolean) => void): Promise<Unsubscribe> {
  try {
    const parcel = await import("@parcel/watcher");
    const subscription = await parcel.subscribe(
      root,
      (error, events) => {
        if (error) onEvent();
        for (const { path, type } of events) onEvent(path, type === "create");
      },
      { ignore: ["**/node_modules/**", "**/.git/**", "**/.skillz/**"] },
    );
    return () => subscription.unsubscribe();
  } catch {
    // The addon has to be unpacked and linked, which not every system allows.
    const watcher = watch(root, { recursive: true }, (_, name) => onEvent(name ? join(root, name) : undefined));
    watcher.on("error", () => onEvent());
    return () => watcher.close();
  }
}

/** Watches all that is below `roots`, except what is never content and what `isOutput` tells. */
export async function watchRoots(
  roots: readonly string[],
  isOutput: (path: string) => boolean,
  signal: AbortSignal,
): Promise<Watcher> {
  let changed = new Set<string>();
  let lostTrack = false;
  let wake = (): void => {};
  let polled: readonly string[] = [];
  signal.addEventListener("abort", () => wake());

  const subscribeAll = (): Promise<Unsubscribe[]> =>
    Promise.all(
      roots.filter(isFolder).map((root) =>
        subscribe(root, (path, isNew) => {
          if (path !== undefined) {
            if (
              relative(root, path)
                .split(sep)
                .some((name) => neverContent(name) || isReceiptName(name)) ||
              isOutput(path)
            )
              return;
            changed.add(path);
          }
          // On Linux, @parcel/watcher often misses what is later written in a new folder.
          lostTrack ||= path === undefined || path === root || (isNew === true && isFolder(path));
          wake();
        }),
      ),
    );
  let subscriptions = await subscribeAll();
  // A subscription ends with its folder, and does not pass to one that is put in its place.
  for (const root of roots) {
    watchFile(root, { interval: POLL_MS }, (now, before) => {
      if (now.ino === before.ino && now.birthtimeMs === before.birthtimeMs) return;
      lostTrack = true;
      wake();
    });
  }
  const unsubscribeAll = (): Promise<unknown> => Promise.allSettled(subscriptions.map((unsubscribe) => unsubscribe()));

  /** Whether something happened before the time was up. */
  function wait(timeoutMs: number | undefined): Promise<boolean> {
    return new Promise((resolve) => {
      const timer = timeoutMs === undefined ? undefined : setTimeout(resolve, timeoutMs, false);
      wake = () => {
        clearTimeout(timer);
        resolve(true);
      };
    });
  }

  function poll(paths: readonly string[]): void {
    for (const path of polled.filter((old) => !paths.includes(old))) unwatchFile(path);
    for (const path of paths.filter((fresh) => !polled.includes(fresh))) {
      watchFile(path, { interval: POLL_MS }, (now, before) => {
        if (now.mtimeMs === before.mtimeMs) return;
        changed.add(path);
        wake();
      });
    }
    polled = paths;
  }

  return {
    poll,
    async next(timeoutMs) {
      if (changed.size === 0 && !lostTrack && !signal.aborted) await wait(timeoutMs);
      // A file that is written all the time, such as a log, must not hold a rebuild back for ever.
      for (let round = 0; round < 10 && !signal.aborted && (await wait(SETTLE_MS)); round++);
      const changes = lostTrack ? "unknown" : changed;
      [changed, lostTrack] = [new Set(), false];
      if (changes === "unknown") {
        await unsubscribeAll();
        subscriptions = await subscribeAll();
      }
      return changes;
    },
    async close() {
      poll([]);
      for (const root of roots) unwatchFile(root);
      await unsubscribeAll();
    },
  };
}
