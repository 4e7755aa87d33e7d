import { oneLine, quoteShell } from "../../core/escape.ts";
import { joinMessages, type Message } from "../../core/locale.ts";
import type { PathChange, ShelfChange } from "../../shelf/shelf.ts";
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

export const PATH_CHANGE_KINDS: Readonly<Record<PathChange["kind"], Message>> = {
  added: { en: "added", zh: "新增" },
  modified: { en: "modified", zh: "修改" },
  deleted: { en: "deleted", zh: "删除" },
};

export interface NamedStore {
  /** As it was typed, since a command that the report suggests needs it too. */
  readonly storeFile: string | undefined;
}

export function storeCommand({ storeFile }: NamedStore, ...words: readonly (string | number)[]): string {
  const all = [...words.map(String), ...(storeFile === undefined ? [] : ["--store", storeFile])];
  return `skillz store ${all.map(quoteShell).join(" ")}`;
}

export function joinAuthors(authors: readonly string[]): Message {
  return authors.length > 0 ? joinMessages(authors.map(oneLine)) : { en: "someone", zh: "他人" };
}

function actionOf({ action, renamedFrom, renamedTo }: ShelfChange): Message {
  if (renamedFrom) return { en: `renamed from ${renamedFrom}`, zh: `由 ${renamedFrom} 改名而来` };
  return renamedTo ? { en: `renamed to ${renamedTo}`, zh: `改名为 ${renamedTo}` } : ACTIONS[action];
}

export function changeHeading({ paint, say }: View, change: ShelfChange): string {
  const { revision, createdAt, message, author } = change;
  const parts = [
    paint.bold(say({ en: `change ${revision}`, zh: `变更 ${revision}` })),
    paint.dim(localTime(createdAt)),
    author && oneLine(author),
    say(actionOf(change)),
  ];
  return parts.filter(Boolean).join("  ") + (message ? say({ en: ": ", zh: "：" }) + oneLine(message) : "");
}
