// What a search for skills passed over, worded alike by every command that takes targets.
import { joinMessages, type Message, plural, translate } from "../core/locale.ts";
import type { SkippedSkill, SkipReason } from "../source/targets.ts";
import { type Line, line, type View } from "./reporter.ts";

const REASONS: Readonly<Record<SkipReason, Message>> = {
  fixture: { en: "a test fixture", zh: "测试用的样例" },
  copy: { en: "a copy that skillz wrote", zh: "skillz 写入的副本" },
  ignored: { en: "covered by lint.ignore", zh: "已被 lint.ignore 忽略" },
  nested: { en: "part of the skill around it", zh: "属于外层技能" },
  outside: { en: "outside packages/skills", zh: "位于 packages/skills 之外" },
  namesake: { en: "a second skill of its name", zh: "与另一个技能同名" },
};

/** One note with a count for each reason, or none where nothing was skipped. */
export function skippedLines(skipped: readonly SkippedSkill[]): Line[] {
  if (skipped.length === 0) return [];
  const counts = Object.entries(REASONS).flatMap(([reason, { en, zh }]) => {
    const count = skipped.filter((skill) => skill.reason === reason).length;
    if (count === 0) return [];
    if (count < skipped.length) return [{ en: `${count} as ${en}`, zh: `${zh}（${count} 个）` }];
    return [{ en: count === 1 ? en : `each is ${en}`, zh }];
  });
  const { en, zh } = joinMessages(counts);
  return [
    line.note({
      en: `Skipped ${plural(skipped.length, "skill")}: ${en}. --json lists them.`,
      zh: `已跳过 ${skipped.length} 个技能：${zh}。可用 --json 查看列表。`,
    }),
  ];
}

/** The value of a document's `skipped` key. */
export function skippedJson(skipped: readonly SkippedSkill[], { showPath, locale }: View): object[] {
  return skipped.map(({ path, reason }) => ({
    path: showPath(path),
    reason,
    message: translate(REASONS[reason], locale),
  }));
}
