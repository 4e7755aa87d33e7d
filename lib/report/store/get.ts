import { joinMessages } from "../../core/locale.ts";
import { skillRecord } from "../../shelf/records.ts";
import type { StoredSkillReading } from "../../store/get.ts";
import { line, type Reporter } from "../reporter.ts";

export const getReporter: Reporter<StoredSkillReading> = {
  json: ({ skill }) => skillRecord(skill),
  *text({ skill, otherPaths }) {
    for (const file of skill.files.values()) yield line.raw(file.read());
    if (otherPaths.length === 0) return;
    const others = joinMessages(otherPaths);
    yield line.note({ en: `\nOther files: ${others.en}`, zh: `\n其他文件：${others.zh}` });
  },
};
