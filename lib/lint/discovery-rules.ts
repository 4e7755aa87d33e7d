import type { ListedRule } from "./rule.ts";

/** What `list`, `show`, `search` and the library report as they look through folders of installed skills. */
export const DISCOVERY_RULES: readonly ListedRule[] = [
  {
    id: "root-missing",
    severity: "error",
    summary: { en: "Each root exists", zh: "每个根目录都必须存在" },
    explanation: {
      en: "A folder that was named as a root of skills does not exist, or is a file. Correct the path. In the library, a root that may be absent takes `optional: true`.",
      zh: "被指定为技能根目录的文件夹不存在，或者是一个文件。请更正路径。在库中，可能不存在的根目录应设置 `optional: true`。",
    },
  },
  {
    id: "root-is-skill",
    severity: "error",
    summary: { en: "A root holds skills, and is none itself", zh: "根目录用于存放技能，本身不是技能" },
    explanation: {
      en: "A SKILL.md lies in the root itself, where hosts do not look for one. Give the skill a folder of its own, or take the folder above as the root.",
      zh: "SKILL.md 直接位于根目录中，宿主不会在那里查找。请把技能放进单独的文件夹，或改用上一级文件夹作为根目录。",
    },
  },
  {
    id: "field-type",
    severity: "warn",
    summary: { en: "Each field of an installed skill has its type", zh: "已安装技能的每个字段类型正确" },
    explanation: {
      en: "A frontmatter value has the wrong type, and was read as its author most likely meant it. `skillz lint` reports the same fault as `frontmatter-type`, with the hosts that mind it.",
      zh: "frontmatter 中某个值的类型不对，已按作者最可能的本意读取。`skillz lint` 会以 `frontmatter-type` 报告同一问题，并列出受影响的宿主。",
    },
  },
];
