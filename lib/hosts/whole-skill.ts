import { parse } from "yaml";
import { textOf } from "../core/files.ts";
import { LIMITS } from "../core/limits.ts";
import type { Message } from "../core/locale.ts";
import { isEntryName } from "../skill/manifest.ts";
import type { Skill } from "../skill/skill.ts";
import { LOADERS, type UploadLimits } from "./loaders.ts";
import { HOSTS, type HostId } from "./table.ts";
import { type Dropped, drop, type Verdict } from "./verdict.ts";

/** The verdict of every host on a skill whose entry file skillz could not read. */
export function unreadable({ problems }: Skill): Dropped {
  const problem = problems.at(-1);
  const clause = (sentence = ""): string => sentence.replace(/[.。]$/, "").replace(/^The /, "the ");
  const reason: Message = { en: clause(problem?.message.en), zh: clause(problem?.message.zh) };
  return drop(problem?.rule === "limit" ? "limit" : "unreadable", reason);
}

function checkUpload({ files }: Skill, limits: UploadLimits): Dropped | undefined {
  if (files.size > limits.files) {
    return drop("too-many-files", {
      en: `the skill has ${files.size} files, over the limit of ${limits.files}`,
      zh: `技能有 ${files.size} 个文件，超过了 ${limits.files} 的上限`,
    });
  }
  if ([...files.values()].reduce((sum, file) => sum + file.size, 0) >= limits.megabytes * 2 ** 20) {
    return drop("skill-too-large", {
      en: `the files come to ${limits.megabytes} MB or more`,
      zh: `文件总大小达到或超过了 ${limits.megabytes} MB`,
    });
  }
  const nested = [...files.keys()].find((path) => path.includes("/") && isEntryName(path.split("/").at(-1) ?? ""));
  if (nested === undefined) return undefined;
  return drop("nested-skill", { en: `${nested} is a second SKILL.md`, zh: `${nested} 是多余的 SKILL.md` });
}

function optsOut({ files }: Skill, policyFile: string): boolean {
  const file = files.get(policyFile);
  if (!file || file.size > LIMITS.frontmatterBytes) return false;
  try {
    const text = textOf(file);
    if (!text.includes("allow_implicit_invocation")) return false;
    return parse(text, { logLevel: "error", uniqueKeys: false })?.policy?.allow_implicit_invocation === false;
  } catch {
    // The host ignores a policy file that it cannot read.
    return false;
  }
}

/** Adds what a host makes of the skill's other files to its verdict on the entry file. */
export function judgeWholeSkill(host: HostId, skill: Skill, verdict: Verdict): Verdict {
  if (!verdict.loads) return verdict;
  const { upload, policyFile } = LOADERS[host];
  if (upload) return checkUpload(skill, upload) ?? verdict;
  const linksOut = skill.problems.some(({ rule, file }) => rule === "symlink-outside" && file === skill.manifest?.file);
  if (linksOut && !HOSTS[host].scan.linkedEntries) {
    return drop("entry-linked", {
      en: "SKILL.md is a link that leaves the skill",
      zh: "SKILL.md 是指向技能之外的链接",
    });
  }
  return policyFile && optsOut(skill, policyFile) ? { ...verdict, hidden: true } : verdict;
}
