// Why the writer leaves something alone. The codes are the same for every command.
import { SkillzError } from "../core/errors.ts";
import { joinMessages, type Message } from "../core/locale.ts";
import type { FileDifference } from "./changes.ts";
import type { FolderState } from "./state.ts";

const FORCE_HINT: Message = {
  en: "Move it away, or pass --force, which first saves a copy of it.",
  zh: "请先把它移走，或使用 --force（会先保存一份副本）。",
};

export function stateError(path: string, state: FolderState): SkillzError {
  if (state.kind === "edited") return editedError(path, state.differences);
  if (state.kind !== "link") return foreignError(path);
  const hint = {
    en: "Pass --force to take the link away. What it leads to is not touched.",
    zh: "使用 --force 可去掉该链接，它指向的内容不会被改动。",
  };
  const wording = { en: `${path} is a link to ${state.target}.`, zh: `${path} 是指向 ${state.target} 的链接。` };
  return new SkillzError("destination_linked", wording, { hint });
}

export function foreignError(path: string): SkillzError {
  const wording = { en: `${path} was not written by skillz.`, zh: `${path} 不是由 skillz 写入的。` };
  return new SkillzError("destination_foreign", wording, { hint: FORCE_HINT });
}

export function editedError(path: string, differences: readonly FileDifference[] = []): SkillzError {
  const { en, zh } = listDifferences(differences);
  const wording = {
    en: `${path} has changed since skillz wrote it${en && `: ${en}`}.`,
    zh: `${path} 在 skillz 写入后被改动过${zh && `：${zh}`}。`,
  };
  return new SkillzError("destination_edited", wording, { hint: FORCE_HINT });
}

/** The user's version was set aside, and its place has been taken since. */
export function strandedError(path: string, aside: string): SkillzError {
  const wording = {
    en: `${path} was edited while skillz replaced it. That version now lies in ${aside}.`,
    zh: `${path} 在 skillz 替换它的过程中被改动，该版本现位于 ${aside}。`,
  };
  return new SkillzError("destination_edited", wording, { hint: FORCE_HINT });
}

export function busyError(path: string, claim: string): SkillzError {
  const wording = {
    en: `Another run of skillz is still writing ${path}.`,
    zh: `另一个 skillz 进程仍在写入 ${path}。`,
  };
  const hint = {
    en: `Try again when it has ended. If none is running, in any container or on any machine, remove ${claim}.`,
    zh: `请等它结束后重试。如果任何容器或机器上都没有 skillz 在运行，请删除 ${claim}。`,
  };
  return new SkillzError("destination_busy", wording, { hint });
}

const MAX_LISTED = 5;
const KIND_ZH = { edited: "已修改", added: "新增", removed: "已删除" } as const;

export function listDifferences(differences: readonly FileDifference[]): Message {
  const listed = differences.slice(0, MAX_LISTED);
  const more = differences.length - listed.length;
  const { en, zh } = joinMessages(
    listed.map(({ kind, path }) => ({ en: `${path} (${kind})`, zh: `${path}（${KIND_ZH[kind]}）` })),
  );
  return more > 0 ? { en: `${en} and ${more} more`, zh: `${zh}，另有 ${more} 处` } : { en, zh };
}
