// The words for a copy that departs from its record, and for the way back.
import { quoteShell } from "../../core/escape.ts";
import type { Message } from "../../core/locale.ts";
import type { Drift } from "../../install/drift.ts";
import { shortVersion } from "../../place/pin.ts";
import { listDifferences } from "../../place/refusals.ts";

export const DRIFT_WORDS: Readonly<Record<Drift["kind"], Message>> = {
  edited: { en: "edited", zh: "已改动" },
  missing: { en: "missing", zh: "缺失" },
  stale: { en: "stale", zh: "已过时" },
  unlocked: { en: "unlocked", zh: "未锁定" },
};

export const commandLine = (words: readonly string[]): string => words.map(quoteShell).join(" ");

export function runRemedy(words: readonly string[]): Message {
  return { en: `Run: ${commandLine(words)}`, zh: `请运行：${commandLine(words)}` };
}

export function driftReason({ kind, against, files, has, wants }: Drift): Message {
  if (files) return listDifferences(files);
  if (against === "source") return { en: "its source has changed", zh: "它的来源已有改动" };
  if (against === "receipt") return { en: "skillz installed it, and it is gone", zh: "曾由 skillz 安装，现已不存在" };
  if (against === "skills-lock") {
    return kind === "missing"
      ? { en: "skills-lock.json has it", zh: "skills-lock.json 中有它" }
      : { en: "its hash is not the one that npx skills recorded", zh: "它的哈希与 npx skills 记录的不一致" };
  }
  if (!wants) return { en: "the lock no longer has it", zh: "锁文件中已没有它" };
  const [locked, own] = [shortVersion(wants), has && shortVersion(has)];
  if (kind === "missing") return { en: `the lock has it at ${locked}`, zh: `锁文件中有它，版本为 ${locked}` };
  return own
    ? { en: `it is at ${own}, and the lock at ${locked}`, zh: `它的版本是 ${own}，而锁定的是 ${locked}` }
    : { en: `it is not the locked version, ${locked}`, zh: `它不是锁定的版本 ${locked}` };
}

export function driftRemedy({ kind, against, name, wants, command }: Drift): Message {
  const line = command && commandLine(command);
  if (kind === "edited" && against === "skills-lock") {
    return {
      en: "Save any edits: npx skills overwrites them when it updates. A source with a metadata.json never matches.",
      zh: "请自行保存改动：npx skills 更新时会覆盖它们。若来源含有 metadata.json，哈希总是不一致。",
    };
  }
  if (kind === "edited") {
    const keep = wants
      ? { en: "skillz update keeps your edits.", zh: "skillz update 会保留这些改动。" }
      : { en: "To keep your edits, make them in its source.", zh: "如需保留改动，请在它的来源中修改。" };
    const drop = line ?? "skillz install <source> --force";
    return { en: `${keep.en} To drop them: ${drop}`, zh: `${keep.zh}如需放弃：${drop}` };
  }
  if (kind === "unlocked") return { en: `To remove it: ${line}`, zh: `如需移除：${line}` };
  if (command) return runRemedy(command);
  const forget = commandLine(["skillz", "uninstall", name]);
  return { en: `Install it again, or forget it with ${forget}`, zh: `请重新安装，或运行 ${forget} 清除记录` };
}
