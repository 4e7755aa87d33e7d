import { joinMessages, type Message } from "../../core/locale.ts";
import type { SkillCopy, SkillStatus } from "../../install/status.ts";
import type { View } from "../reporter.ts";

export const DIFFERS: Message = { en: "differs", zh: "不一致" };
export const MISPLACED: Message = { en: "misplaced", zh: "放错位置" };

export function versionsNote({ versions }: SkillStatus, { homePath }: View): Message {
  const groups = versions.map((copies) => joinMessages(copies.map(({ skill }) => homePath(skill.path))));
  return joinMessages(groups, { en: " ≠ ", zh: " ≠ " });
}

/** Says each reason once, after all that it concerns. */
export function joinByReason(items: readonly (readonly [subject: string, reason: Message])[]): Message {
  const parts = [...Map.groupBy(items, ([, reason]) => reason.en).values()].map((same) => {
    const subjects = joinMessages([...new Set(same.map(([subject]) => subject))]);
    return joinMessages([subjects, same[0]?.[1] ?? ""], { en: ": ", zh: "：" });
  });
  return joinMessages(parts, { en: "; ", zh: "；" });
}

export const INSTALLERS = {
  skillz: { en: "by skillz", zh: "由 skillz 安装" },
  skills: { en: "by npx skills", zh: "由 npx skills 安装" },
  gh: { en: "by gh skill", zh: "由 gh skill 安装" },
  plugin: { en: "in plugins", zh: "属于插件" },
} as const;

export const installerOf = ({ receipt, record }: SkillCopy): keyof typeof INSTALLERS | undefined =>
  receipt ? "skillz" : record?.installer;
