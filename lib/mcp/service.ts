import type { Locale, Message } from "../core/locale.ts";
import { type CurrentShelf, keepCurrent } from "../shelf/current.ts";
import type { Shelf } from "../shelf/shelf.ts";
import { type Indexing, indexInBackground } from "./indexing.ts";
import { type WriteQueue, whenUnlocked, writeQueue } from "./unlocked.ts";

export interface ServiceOptions {
  readonly readOnly: boolean;
  /** The language of errors and findings. The tools' descriptions are for a model, and stay English. */
  readonly locale: Locale;
  warn(message: Message): void;
}

/** What all the clients of one process share. */
export interface Service extends ServiceOptions, Disposable {
  readonly shelf: Shelf;
  readonly currentShelf: CurrentShelf;
  readonly indexing: Indexing;
  readonly queueWrite: WriteQueue;
}

/** Each warning is given once. Past this many the memory starts afresh, so that no client can make it grow for ever. */
const MAX_REMEMBERED_WARNINGS = 10_000;

export async function startService(shelf: Shelf, options: ServiceOptions): Promise<Service> {
  // A file that is no store is refused now, where the client shows it, and not at each call.
  await whenUnlocked(() => shelf.open(""));
  const warned = new Set<string>();
  const indexing = indexInBackground(shelf);
  return {
    ...options,
    shelf,
    currentShelf: keepCurrent(shelf),
    indexing,
    queueWrite: writeQueue(),
    warn(message) {
      if (warned.size === MAX_REMEMBERED_WARNINGS) warned.clear();
      if (!warned.has(message.en)) options.warn(message);
      warned.add(message.en);
    },
    [Symbol.dispose]: () => indexing.stop(),
  };
}
