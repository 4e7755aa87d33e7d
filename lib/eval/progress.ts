import type { Message } from "../core/locale.ts";
import { mapConcurrently } from "../core/pool.ts";

/** How a long job is stopped, and how it says how far it is. */
export interface Progress {
  readonly signal: AbortSignal;
  onProgress(done: number, total: number): void;
  /** Says something before the job's first item. */
  note?(message: Message): void;
}

export interface ProgressStep {
  readonly label: Message;
  /** Shown if the step is interrupted. */
  readonly resumeHint?: Message | undefined;
}

/** Whoever waits for `check`, `trigger` or `run`. Nothing here changes a result. */
export interface EvalObserver {
  /** Runs one long step. */
  step<T>(step: ProgressStep, job: (progress: Progress) => Promise<T>): Promise<T>;
  /** For what must be said before the work, and so cannot wait for the report. */
  warn(message: Message): void;
}

/** Runs the items in the pool, and counts each one that ends. */
export function mapWithProgress<Item, Result>(
  items: readonly Item[],
  work: (item: Item, signal: AbortSignal) => Promise<Result>,
  concurrency: number,
  { signal, onProgress }: Progress,
): Promise<Result[]> {
  let done = 0;
  onProgress(done, items.length);
  async function counted(item: Item, stop: AbortSignal): Promise<Result> {
    const result = await work(item, stop);
    onProgress(++done, items.length);
    return result;
  }
  return mapConcurrently(items, counted, { concurrency, signal });
}
