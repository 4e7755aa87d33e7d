// What the commands that use the store have in common.
import { UsageError } from "../../lib/core/errors.ts";
import type { Message } from "../../lib/core/locale.ts";
import type { Store, StoreOptions } from "../../lib/store/store.ts";
import type { Context, Flag } from "../cli/command.ts";

export const MESSAGE_FLAG = {
  short: "m",
  value: "TEXT",
  description: { en: "Why, for the history", zh: "变更说明，会记入历史" },
} as const satisfies Flag;

export const AT_FLAG = {
  value: "CHANGE",
  count: true,
  description: { en: "Take the skill as that change left it", zh: "取该次变更之后的技能内容" },
} as const satisfies Flag;

/** Opens the store that --store or the environment names, and closes it when `work` ends. */
export async function withStore<T>(
  { env, cwd, resolvePath }: Context,
  file: string | undefined,
  work: (store: Store) => T | Promise<T>,
  options: StoreOptions = {},
): Promise<T> {
  const { defaultStorePath, storeAt } = await import("../../lib/store/store.ts");
  const store = storeAt(file === undefined ? defaultStorePath(env, cwd) : resolvePath(file), { env, ...options });
  try {
    return await work(store);
  } finally {
    store.close();
  }
}

export function numberArgument(word: string, hint: Message): number {
  if (/^[1-9]\d{0,14}$/.test(word)) return Number(word);
  throw new UsageError(
    "bad_usage",
    { en: `"${word}" is not a number above 0.`, zh: `“${word}”不是大于 0 的整数。` },
    { hint },
  );
}
