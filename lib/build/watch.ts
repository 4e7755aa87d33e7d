// Watches the sources, for `dev` and `test --watch`.
import { type Stats, unwatchFile, watch, watchFile } from "node:fs";
import { join, relative, sep } from "node:path";
import { isFolder, resolveRealPath } from "../core/disk.ts";
import { isReceiptName } from "../place/receipt.ts";
import { neverContent } from "../skill/shipping.ts";
import type { Target } from "../source/targets.ts";

/** Changes that follow each other this closely are one batch. */
const DEBOUNCE_MS = 40;
/** A file that is written all the time, such as a log, must not delay a rebuild for ever. */
const MAX_DEBOUNCES = 10;
const POLL_MS = 500;

export const PROJECT_FILE =
  /^(?:package(?:-lock)?\.json|[tj]sconfig.*\.json|pnpm-.*\.yaml|yarn\.lock|bun\.lockb?|\.skillkitrc\.json)$/;

export const watchedRoots = (targets: readonly Pick<Target, "path" | "workspace">[]): string[] => [
  ...new Set(targets.map(({ path, workspace }) => workspace ?? resolveRealPath(path))),
];

/** The paths that changed, or `unknown` where changes may have been missed. */
export type ChangedPaths = ReadonlySet<string> | "unknown";

export interface Watcher {
  /** Waits for a batch of changes. Gives an empty one after `timeoutMs`, or once the signal is aborted. */
  next(timeoutMs?: number): Promise<ChangedPaths>;
  /** Sets the paths that are polled because no subscription covers them: those outside the roots, and node_modules. */
  poll(paths: readonly string[]): void;
  close(): Promise<void>;
}

type Unsubscribe = () => unknown;

/** `onEvent` gets no path where the system has dropped events. */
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
    // The native addon does not load without libstdc++ and a temporary folder to unpack it in. Node's watcher needs
    // neither, but cannot be kept out of node_modules.
    const watcher = watch(root, { recursive: true }, (_, name) => onEvent(name ? join(root, name) : undefined));
    watcher.on("error", () => onEvent());
    return () => watcher.close();
  }
}

/** Watches all that is below `roots`, except what is never content and what `isIgnored` names. */
export async function watchRoots(
  roots: readonly string[],
  isIgnored: (path: string) => boolean,
  signal: AbortSignal,
): Promise<Watcher> {
  let changed = new Set<string>();
  let mustResubscribe = false;
  let polled = new Set<string>();
  let wake = (): void => {};
  signal.addEventListener("abort", () => wake());

  function onEvent(root: string, path: string | undefined, isNew = false): void {
    if (path !== undefined) {
      const names = relative(root, path).split(sep);
      if (names.some((name) => neverContent(name) || isReceiptName(name)) || isIgnored(path)) return;
      changed.add(path);
    }
    // On Linux, @parcel/watcher often misses what is later written in a new folder.
    mustResubscribe ||= path === undefined || path === root || (isNew && isFolder(path));
    wake();
  }

  function onPoll(path: string, now: Stats, before: Stats): void {
    // A subscription ends with its folder, so a root is polled to learn that another folder has taken its place.
    if (roots.includes(path)) {
      if (now.ino !== before.ino || now.birthtimeMs !== before.birthtimeMs) onEvent(path, undefined);
    } else if (now.mtimeMs !== before.mtimeMs) {
      changed.add(path);
      wake();
    }
  }

  function setPolled(paths: readonly string[]): void {
    const wanted = new Set(paths);
    for (const path of polled) if (!wanted.has(path)) unwatchFile(path);
    for (const path of wanted)
      if (!polled.has(path)) watchFile(path, { interval: POLL_MS }, (now, before) => onPoll(path, now, before));
    polled = wanted;
  }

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

  const subscribeAll = (): Promise<Unsubscribe[]> =>
    Promise.all(roots.filter(isFolder).map((root) => subscribe(root, (path, isNew) => onEvent(root, path, isNew))));
  const unsubscribeAll = (): Promise<unknown> => Promise.allSettled(subscriptions.map((unsubscribe) => unsubscribe()));
  let subscriptions = await subscribeAll();
  setPolled(roots);

  return {
    poll: (paths) => setPolled([...roots, ...paths]),
    async next(timeoutMs) {
      if (changed.size === 0 && !mustResubscribe && !signal.aborted) await wait(timeoutMs);
      for (let round = 0; round < MAX_DEBOUNCES && !signal.aborted; round++) if (!(await wait(DEBOUNCE_MS))) break;
      const batch = mustResubscribe ? "unknown" : changed;
      changed = new Set();
      mustResubscribe = false;
      if (batch === "unknown") {
        await unsubscribeAll();
        subscriptions = await subscribeAll();
      }
      return batch;
    },
    async close() {
      setPolled([]);
      await unsubscribeAll();
    },
  };
}
