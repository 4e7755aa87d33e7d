import { type Message, plural } from "../../core/locale.ts";
import type { CheckReport } from "../../eval/check/check.ts";
import type { SkillFindings } from "../findings.ts";
import { failedFiles, fileFindings } from "../overview.ts";
import type { View } from "../reporter.ts";
import { layerFindings } from "./table.ts";
import { verdictWording } from "./wording.ts";

/** Those of the files around the skills, and of every layer. */
export function checkFindings({ skills, files }: CheckReport, view: View): SkillFindings[] {
  return [...files.map((file) => fileFindings(file, view)), ...skills.map((skill) => layerFindings(skill, view))];
}

export function checkVerdict(report: CheckReport): Message {
  const { en, zh } = verdictWording(report.skills);
  const files = failedFiles(report).length;
  return files > 0
    ? { en: `${en}; ${plural(files, "other file")} failed`, zh: `${zh}；另有 ${files} 个文件未通过` }
    : { en, zh };
}
