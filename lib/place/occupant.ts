import { readlinkSync } from "node:fs";
import { lstatIfExists } from "../core/disk.ts";
import { SkillzError } from "../core/errors.ts";
import type { Message } from "../core/locale.ts";
import { type Change, changesIn } from "./changes.ts";
import type { Receipt } from "./receipt.ts";

/** What stands where a skill's folder goes. Only `nothing` and `ours` may be replaced unasked. */
export type Occupant =
  | { readonly kind: "nothing" | "ours" | "foreign" }
  | { readonly kind: "link"; readonly target: string }
  | { readonly kind: "edited"; readonly changes: readonly Change[] };

export function occupantOf(folder: string, receipt: Receipt | undefined): Occupant {
  const stats = lstatIfExists(folder);
  if (!stats) return { kind: "nothing" };
  if (stats.isSymbolicLink()) return { kind: "link", target: readlinkSync(folder) };
  if (!stats.isDirectory()) return { kind: "foreign" };
  if (changesIn(folder, []).length === 0) return { kind: "nothing" };
  if (!receipt) return { kind: "foreign" };
  const changes = changesIn(folder, receipt.files);
  return changes.length === 0 ? { kind: "ours" } : { kind: "edited", changes };
}

export const isUsers = ({ kind }: Occupant): boolean => kind !== "nothing" && kind !== "ours";

const KEEPS_A_COPY: Message = {
  en: "Move it away, or pass --force, which first saves a copy of it.",
  zh: "请先把它移走，或使用 --force（会先保存一份副本）。",
};

export function refusal(folder: string, occupant: Occupant): SkillzError {
  if (occupant.kind === "link") {
    return new SkillzError(
      "destination_linked",
      { en: `${folder} is a link to ${occupant.target}.`, zh: `${folder} 是指向 ${occupant.target} 的链接。` },
      {
        hint: {
          en: "Pass --force to take the link away. What it leads to is not touched.",
          zh: "使用 --force 可去掉该链接，它指向的内容不会被改动。",
        },
      },
    );
  }
  if (occupant.kind === "edited") {
    const { en, zh } = listChanges(occupant.changes);
    return new SkillzError(
      "destination_edited",
      { en: `${folder} has changed since skillz wrote it: ${en}.`, zh: `${folder} 在 skillz 写入后被改动过：${zh}。` },
      { hint: KEEPS_A_COPY },
    );
  }
  return new SkillzError(
    "destination_foreign",
    { en: `${folder} was not written by skillz.`, zh: `${folder} 不是由 skillz 写入的。` },
    { hint: KEEPS_A_COPY },
  );
}

const CHANGES_SHOWN = 5;
const CHANGE_ZH = { edited: "已修改", added: "新增", removed: "已删除" } as const;

function listChanges(changes: readonly Change[]): Message {
  const shown = changes.slice(0, CHANGES_SHOWN);
  const more = changes.length - shown.length;
  return {
    en: shown.map(({ kind, path }) => `${path} (${kind})`).join(", ") + (more ? ` and ${more} more` : ""),
    zh: shown.map(({ kind, path }) => `${path}（${CHANGE_ZH[kind]}）`).join("、") + (more ? `，另有 ${more} 处` : ""),
  };
}
