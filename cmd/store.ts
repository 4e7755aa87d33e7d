// What the commands that use the store have in common.
import { UsageError } from "../lib/core/errors.ts";
import { oneLine } from "../lib/core/escape.ts";
import type { Message } from "../lib/core/locale.ts";
import type { Change } from "../lib/shelf/shelf.ts";
import type { Store } from "../lib/store/store.ts";
import type { Context, Flag } from "./cli/command.ts";
import type { Terminal } from "./cli/terminal.ts";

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
): Promise<T> {
  const { defaultStorePath, storeAt } = await import("../lib/store/store.ts");
  const store = storeAt(file === undefined ? defaultStorePath(env, cwd) : resolvePath(file));
  try {
    return await work(store);
  } finally {
    store.close();
  }
}

/** Says what a write did: as JSON, as a line, or under --quiet not at all. */
export function confirm({ json, quiet, terminal }: Context, document: object, line: Message): true {
  if (json) terminal.json(document);
  else if (!quiet) terminal.print(line);
  return true;
}

export function numberArgument(word: string, hint: Message): number {
  if (/^[1-9]\d{0,14}$/.test(word)) return Number(word);
  throw new UsageError(
    "bad_usage",
    { en: `"${word}" is not a number above 0.`, zh: `“${word}”不是大于 0 的整数。` },
    { hint },
  );
}

/** `2026-03-01 14:05`, in local time. An imported registry may hold any text here, which is shown as it is. */
export function timeOf(stored: string): string {
  const time = new Date(stored);
  if (!stored.endsWith("Z") || Number.isNaN(time.getTime())) return oneLine(stored);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}

const ACTIONS: Readonly<Record<Change["action"], Message>> = {
  create: { en: "created", zh: "创建" },
  edit: { en: "edited", zh: "编辑" },
  delete: { en: "deleted", zh: "删除" },
};

export function changeHeading({ paint, say }: Terminal, { revision, action, createdAt, message }: Change): string {
  const number = paint.bold(say({ en: `change ${revision}`, zh: `变更 ${revision}` }));
  return `${number}  ${paint.dim(timeOf(createdAt))}  ${say(ACTIONS[action])}${message ? say({ en: ": ", zh: "：" }) + oneLine(message) : ""}`;
}
