import { pMapIterable } from "p-map";

export interface PoolOptions {
  /** How many items may be under way at once. */
  readonly concurrency: number;
  readonly signal?: AbortSignal | undefined;
}

type Work<Item, Result> = (item: Item, signal: AbortSignal) => Promise<Result>;

/**
 * Yields the results in the order of the items. At most `ahead` of them are under way or waiting to be taken, so
 * large results need bounded memory.
 *
 * The first throw, `signal` or leaving the loop aborts the work that is under way and starts no more. The iteration
 * ends only once that work has, so nothing is left running.
 */
export async function* mapInOrder<Item, Result>(
  items: Iterable<Item>,
  work: Work<Item, Result>,
  { concurrency, ahead = concurrency, signal }: PoolOptions & { readonly ahead?: number },
): AsyncGenerator<Result> {
  const ending = new AbortController();
  const stop = signal ? AbortSignal.any([signal, ending.signal]) : ending.signal;
  const running = new Set<Promise<Result>>();
  async function start(item: Item): Promise<Result> {
    stop.throwIfAborted();
    // A signal of its own, so that the listeners an SDK leaves on it go when the item does.
    const job = work(item, AbortSignal.any([stop]));
    running.add(job);
    try {
      return await job;
    } catch (error) {
      ending.abort(error);
      // The first failure, which may be another item's.
      throw stop.reason;
    } finally {
      running.delete(job);
    }
  }
  try {
    yield* pMapIterable(items, start, { concurrency, backpressure: ahead }) as AsyncIterable<Awaited<Result>>;
    stop.throwIfAborted();
  } finally {
    ending.abort();
    await Promise.allSettled(running);
  }
}

/** All the results at once. A slow item does not hold up those after it. */
export async function mapConcurrently<Item, Result>(
  items: Iterable<Item>,
  work: Work<Item, Result>,
  options: PoolOptions,
): Promise<Result[]> {
  const results: Result[] = [];
  for await (const result of mapInOrder(items, work, { ...options, ahead: Infinity })) results.push(result);
  return results;
}
