/**
 * Maps items with at most `limit` under way, keeping their order. The first throw, or `signal`, aborts the work that
 * is under way and starts no more. It is rethrown once that work has ended, so that none is left running.
 */
export async function mapBounded<Item, Result>(
  items: readonly Item[],
  limit: number,
  work: (item: Item, signal: AbortSignal) => Promise<Result>,
  signal?: AbortSignal,
): Promise<Result[]> {
  const failure = new AbortController();
  const stop = signal ? AbortSignal.any([signal, failure.signal]) : failure.signal;
  const results = new Array<Result>(items.length);
  const queue = items.entries();
  async function worker(): Promise<void> {
    try {
      for (const [index, item] of queue) {
        stop.throwIfAborted();
        // A signal of its own, so that the listeners an SDK leaves on it go when the item does.
        results[index] = await work(item, AbortSignal.any([stop]));
      }
    } catch (error) {
      failure.abort(error);
    }
  }
  await Promise.all(Array.from({ length: Math.min(limit, items.length) }, worker));
  stop.throwIfAborted();
  return results;
}
