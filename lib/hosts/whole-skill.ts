import { textOf } from "../core/files.ts";
import { LIMITS } from "../core/limits.ts";
import { isEntryName } from "../skill/manifest.ts";
import type { Skill } from "../skill/skill.ts";
import { parseYamlDocument } from "../skill/yaml-document.ts";
import { whyHiddenIn } from "./hiding.ts";
import type { UploadLimits } from "./loader-traits.ts";
import { HOSTS, type HostId } from "./table.ts";
import { type Dropped, drop, hide, type Verdict } from "./verdict.ts";

/** The verdict of every host on a skill whose entry file skillz could not read. */
export function unreadable({ problems }: Skill): Dropped {
  const problem = problems.at(-1);
  const reason = problem?.message ?? { en: "The skill cannot be read.", zh: "无法读取该技能。" };
  return drop(problem?.rule === "limit" ? "limit" : "unreadable", reason);
}

function checkUpload({ files, archiveFolder }: Skill, limits: UploadLimits): Dropped | undefined {
  if (archiveFolder?.slice(0, -1).includes("/")) {
    return drop("too-deep", {
      en: `the archive has SKILL.md in ${archiveFolder}, and not in its top folder`,
      zh: `压缩包中的 SKILL.md 位于 ${archiveFolder}，而不在顶层文件夹中`,
    });
  }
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
  const paths = [...files.keys()];
  const nested = paths.find((path) => path.includes("/") && isEntryName(path.split("/").at(-1) ?? ""));
  if (nested !== undefined) {
    const reason = { en: `${nested} is a second SKILL.md`, zh: `${nested} 是多余的 SKILL.md` };
    return { ...drop("nested-skill", reason), startsWithName: true };
  }
  const foreign = paths.find((path) => /[^ -~]/.test(path));
  if (foreign === undefined) return undefined;
  return drop("path-invalid", {
    en: `the path ${foreign} holds characters outside ASCII`,
    zh: `路径 ${foreign} 含有 ASCII 以外的字符`,
  });
}

const PRODUCT = /^(?:codex|CODEX|chatgpt|CHATGPT|atlas|ATLAS)$/;

interface Policy {
  readonly allowImplicitInvocation?: boolean | undefined;
  /** None means all. */
  readonly products?: readonly string[];
}

/** The host ignores the whole of a policy file that it cannot read, or in which a value has the wrong type. */
function policyIn({ files }: Skill, policyFile: string): Policy {
  const file = files.get(policyFile);
  if (!file || file.size > LIMITS.frontmatterBytes) return {};
  try {
    const text = textOf(file);
    const document = text.includes("policy") ? parseYamlDocument(text) : undefined;
    const policy = document?.errors.length === 0 ? document.toJS()?.policy : undefined;
    const [allowImplicitInvocation, products] = [
      policy?.allow_implicit_invocation ?? undefined,
      policy?.products ?? [],
    ];
    const isSound =
      typeof (allowImplicitInvocation ?? true) === "boolean" &&
      Array.isArray(products) &&
      products.every((product) => typeof product === "string" && PRODUCT.test(product));
    return isSound ? { allowImplicitInvocation, products } : {};
  } catch {
    return {};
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
  const { products = [], allowImplicitInvocation } = policyIn(skill, policyFile);
  if (products.length > 0 && !products.some((product) => product.toLowerCase() === host)) {
    const reason = {
      en: `${policyFile} keeps the skill for ${products.join(", ")} with policy.products`,
      zh: `${policyFile} 的 policy.products 把技能限定给了 ${products.join(", ")}`,
    };
    return { ...drop("other-product", reason), startsWithName: true };
  }
  const hidden = whyHiddenIn(host, { allowImplicitInvocation });
  return hidden ? hide(verdict, hidden) : verdict;
}
