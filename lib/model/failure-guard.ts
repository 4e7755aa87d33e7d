import type { Message } from "../core/locale.ts";
import { ModelError } from "./model.ts";

export type FailureGuard = <T>(job: () => Promise<T>, counts: (error: unknown) => boolean) => Promise<T>;

/**
 * Gives a function that runs jobs, until `limit` in a row have failed. Each later one is refused with `wording`.
 * A failure that does not count neither lengthens the row nor ends it.
 */
export function failureGuard(limit: number, wording: Message): FailureGuard {
  let failuresInRow = 0;
  return async (job, counts) => {
    if (failuresInRow >= limit) throw new ModelError("not_sent", wording);
    try {
      const result = await job();
      failuresInRow = 0;
      return result;
    } catch (error) {
      if (counts(error)) failuresInRow++;
      throw error;
    }
  };
}
