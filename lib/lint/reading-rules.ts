import type { ListedRule } from "./rule.ts";

/** What opening a skill reports, before any rule looks at it. */
export const READING_RULES: readonly ListedRule[] = [
  {
    id: "entry-missing",
    severity: "error",
    summary: { en: "The skill has a SKILL.md", zh: "技能必须有 SKILL.md" },
    explanation: {
      en: "An archive, or a workspace folder with sources, holds no SKILL.md. In an archive it belongs at the top, or in the one top folder.",
      zh: "压缩包或含有源码的工作区文件夹中没有 SKILL.md。在压缩包中，它应位于顶层，或唯一的顶层文件夹中。",
    },
  },
  {
    id: "unreadable",
    severity: "error",
    summary: { en: "The skill can be opened", zh: "技能必须能够打开" },
    explanation: {
      en: "A folder or file may not be read, a file's name is not portable, or an archive is damaged, encrypted or has an entry that leads out of it. The message gives the cause, and the other skills are still checked.",
      zh: "文件夹或文件没有读取权限、文件名无法跨平台使用，或者压缩包已损坏、已加密、含有指向包外的条目。消息中会给出原因，其他技能仍会继续检查。",
    },
  },
  {
    id: "limit",
    severity: "error",
    summary: { en: "The skill is within the limits of skillz", zh: "技能不能超出 skillz 的上限" },
    explanation: {
      en: "A SKILL.md may have 2 MiB, and its frontmatter 64 KiB, 32 levels and 100 aliases. A skill may have 5,000 files and 256 MiB, also when unpacked from an archive.",
      zh: "SKILL.md 最大 2 MiB；frontmatter 最大 64 KiB，最多嵌套 32 层、使用 100 个别名。一个技能（包括从压缩包解压后）最多 5000 个文件、256 MiB。",
    },
  },
  {
    id: "symlink-outside",
    severity: "error",
    summary: { en: "No link leaves the skill or its workspace", zh: "符号链接不能指向技能或工作区之外" },
    explanation: {
      en: "What such a link leads to is on your machine only, and may be private, so it is never packed. Codex and OpenClaw drop a skill whose SKILL.md is one. A link to a file elsewhere in the workspace is copied in.",
      zh: "这种链接指向的内容只存在于你的机器上，还可能涉及隐私，因此不会被打包。如果 SKILL.md 本身是这种链接，Codex 和 OpenClaw 会丢弃该技能。指向工作区内其他文件的链接会被复制进来。",
    },
  },
  {
    id: "symlink-broken",
    severity: "error",
    summary: { en: "Every link leads to something", zh: "符号链接不能失效" },
    explanation: {
      en: "The link's target has moved or was never there. Put the real file in its place, or remove the link.",
      zh: "链接的目标已被移走或从未存在。请用实际文件替换该链接，或将它删除。",
    },
  },
];
