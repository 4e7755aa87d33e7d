import { oneLine } from "../../core/escape.ts";
import type { Message } from "../../core/locale.ts";
import type { ShelfChange } from "../../shelf/shelf.ts";
import type { View } from "../reporter.ts";

/** `2026-03-01 14:05`, in local time. An imported registry may hold any text here, which is shown as it is. */
export function localTime(stored: string): string {
  const time = new Date(stored);
  if (!stored.endsWith("Z") || Number.isNaN(time.getTime())) return oneLine(stored);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace("T", " ");
}

const ACTIONS: Readonly<Record<ShelfChange["action"], Message>> = {
  create: { en: "created", zh: "创建" },
  edit: { en: "edited", zh: "编辑" },
  delete: { en: "deleted", zh: "删除" },
};

export function changeHeading({ paint, say }: View, { revision, action, createdAt, message }: ShelfChange): string {
  const number = paint.bold(say({ en: `change ${revision}`, zh: `变更 ${revision}` }));
  return `${number}  ${paint.dim(localTime(createdAt))}  ${say(ACTIONS[action])}${message ? say({ en: ": ", zh: "：" }) + oneLine(message) : ""}`;
}
