import { textOf } from "../core/files.ts";
import { LIMITS } from "../core/limits.ts";
import { isEntryName } from "../skill/manifest.ts";
import type { Skill } from "../skill/skill.ts";
import { parseYamlDocument } from "../skill/yaml-document.ts";
import { isHiddenIn } from "./hiding.ts";
import type { UploadLimits } from "./loader-traits.ts";
import { HOSTS, type HostId } from "./table.ts";
import { type Dropped, drop, type Verdict } from "./verdict.ts";

/** The verdict of every host on a skill whose entry file skillz could not read. */
export function unreadable({ problems }: Skill): Dropped {
  const problem = problems.at(-1);
  const reason = problem?.message ?? { en: "The skill cannot be read.", zh: "无法读取该技能。" };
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
  const reason = { en: `${nested} is a second SKILL.md`, zh: `${nested} 是多余的 SKILL.md` };
  return { ...drop("nested-skill", reason), startsWithName: true };
}

/** `policy.allow_implicit_invocation` of a policy file, where it is set. */
function implicitInvocationIn({ files }: Skill, policyFile: string): boolean | undefined {
  const file = files.get(policyFile);
  if (!file || file.size > LIMITS.frontmatterBytes) return undefined;
  try {
    const text = textOf(file);
    const document = text.includes("allow_implicit_invocation") ? parseYamlDocument(text) : undefined;
    const value = document?.errors.length === 0 ? document.toJS()?.policy?.allow_implicit_invocation : undefined;
    return typeof value === "boolean" ? value : undefined;
  } catch {
    // The host ignores a policy file that it cannot read.
    return undefined;
  }
}

/** Adds what a host makes of the skill's other files to its verdict on the entry file. */
export function judgeWholeSkill(host: HostId, skill: Skill, verdict: Verdict): Verdict {
  if (!verdict.loads) return verdict;
  const { upload, policyFile } = HOSTS[host].loader;
  if (upload) return checkUpload(skill, upload) ?? verdict;
  const linksOut = skill.problems.some(({ rule, file }) => rule === "symlink-outside" && file === skill.manifest?.file);
  if (linksOut && !HOSTS[host].scan.linkedEntries) {
    return drop("entry-linked", {
      en: "SKILL.md is a link that leaves the skill",
      zh: "SKILL.md 是指向技能之外的链接",
    });
  }
  if (policyFile === undefined) return verdict;
  return isHiddenIn(host, { allowImplicitInvocation: implicitInvocationIn(skill, policyFile) })
    ? { ...verdict, hidden: true }
    : verdict;
}
