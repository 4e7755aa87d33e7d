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
      en: "A folder or file may not be read, a file's name holds a backslash or a control character, or an archive is damaged, encrypted or has an entry that leads out of it. The message gives the cause, and the other skills are still checked.",
      zh: "文件夹或文件没有读取权限、文件名含有反斜杠或控制字符，或者压缩包已损坏、已加密、含有指向包外的条目。消息中会给出原因，其他技能仍会继续检查。",
    },
  },
  {
    id: "limit",
    severity: "error",
    summary: { en: "The skill is within the limits of skillz", zh: "技能不能超出 skillz 的上限" },
    explanation: {
      en: "A SKILL.md may have 2 MiB, and its frontmatter 64 KiB, 32 levels and 100 aliases. A skill may have 5,000 files and 256 MiB, also when unpacked from an archive. A path in it may have 1,024 bytes, and each name 255.",
      zh: "SKILL.md 最大 2 MiB；frontmatter 最大 64 KiB，最多嵌套 32 层、使用 100 个别名。一个技能（包括从压缩包解压后）最多 5000 个文件、256 MiB。其中的路径最长 1024 字节，每个名称最长 255 字节。",
    },
  },
  {
    id: "symlink-outside",
    severity: "error",
    summary: { en: "No link leaves the workspace or repository", zh: "符号链接不能指向工作区或仓库之外" },
    explanation: {
      en: "What such a link leads to is on your machine only, and may be private, so it is never packed. Codex and OpenClaw drop a skill whose SKILL.md is one. A link to a file elsewhere in the workspace, the Git repository or the plugin is copied in, unless that file is a secret or Git ignores it.",
      zh: "这种链接指向的内容只存在于你的机器上，还可能涉及隐私，因此不会被打包。如果 SKILL.md 本身是这种链接，Codex 和 OpenClaw 会丢弃该技能。指向工作区、Git 仓库或插件内其他文件的链接会被复制进来，除非该文件是机密或被 Git 忽略。",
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
  {
    id: "file-name",
    severity: "warn",
    summary: { en: "Every file can be created on every system", zh: "每个文件都应能在各个系统上创建" },
    explanation: {
      en: "Windows cannot create a name such as aux.md, one that ends in a dot or a space, or one with a colon, a question mark or the like, so a clone or an install fails there. Two names that differ only in letter case, or in how an accent is encoded, are one file on macOS or Windows. A file whose name is not UTF-8 is left out.",
      zh: "Windows 无法创建 aux.md 这类名称、以点或空格结尾的名称，以及含有冒号、问号等字符的名称，克隆或安装会因此失败。仅大小写或重音符号编码不同的两个名称，在 macOS 或 Windows 上是同一个文件。名称不是 UTF-8 的文件不会被包含。",
    },
  },
  {
    id: "private-key",
    severity: "error",
    summary: { en: "No private key ships", zh: "不能发布私钥" },
    explanation: {
      en: "Whoever gets the skill would get the key, so it is not built, installed or stored. Lowering the rule's level does not let it through; to ship a key on purpose, list its exact path in build.include. It is checked when a skill ships, because that reads every file. A placeholder with no real body is not a key.",
      zh: "拿到技能的人都会拿到该私钥，因此技能不会被构建、安装或存储。降低此规则的级别并不会放行；如确需发布私钥，请在 build.include 中写出它的完整路径。由于需要读取所有文件，此检查在技能发布时进行。没有真实内容的占位符不算私钥。",
    },
  },
];
