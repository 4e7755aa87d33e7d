// The ways in which another program leaves something else in a file's place.
import type { Message } from "../../core/locale.ts";

/** `what` follows the file's path. */
export const DAMAGE = {
  lfs: {
    what: { en: "is a Git LFS pointer, and not the file itself.", zh: "是 Git LFS 指针，而不是文件本身。" },
    hint: {
      en: "Run git lfs pull. An installer without LFS gets the pointer too, so it is safer to keep the skill's files out of LFS.",
      zh: "请运行 git lfs pull。没有 LFS 的安装工具同样只会拿到指针，因此最好不要用 LFS 存放技能的文件。",
    },
  },
  link: {
    what: {
      en: "holds only a path: it is a symbolic link that Git checked out as text.",
      zh: "的内容只有一个路径：它是被 Git 检出为文本的符号链接。",
    },
    hint: {
      en: "Clone with git -c core.symlinks=true, or put the real file in its place.",
      zh: "请用 git -c core.symlinks=true 重新克隆，或用实际文件替换它。",
    },
  },
  submodule: {
    what: { en: "is empty: it is a Git submodule that is not checked out.", zh: "是空的：它是尚未检出的 Git 子模块。" },
    hint: {
      en: "Run git submodule update --init. A plain clone or a download lacks it too, so it is safer to copy its files in.",
      zh: "请运行 git submodule update --init。普通克隆和下载同样不含子模块，因此最好把它的文件复制进来。",
    },
  },
  icloud: {
    what: { en: "is in iCloud, and only its placeholder is here.", zh: "还在 iCloud 中，这里只有它的占位文件。" },
    hint: {
      en: "Download it in Finder, and keep the folder downloaded.",
      zh: "请在访达中下载它，并让该文件夹保持已下载。",
    },
  },
  empty: {
    what: { en: "is empty, though SKILL.md refers to it.", zh: "是空文件，但 SKILL.md 引用了它。" },
    hint: { en: "Write or restore it, or remove the reference.", zh: "请补写或恢复它的内容，或删除该引用。" },
  },
  zeros: {
    what: {
      en: "holds only NUL bytes, as after a crash or a broken sync.",
      zh: "的内容全是 NUL 字节，通常是崩溃或同步中断所致。",
    },
    hint: { en: "Restore it from Git or a backup.", zh: "请从 Git 或备份中恢复。" },
  },
  utf16: {
    what: {
      en: "is saved as UTF-16, which agents and interpreters do not read as text.",
      zh: "以 UTF-16 保存，智能体和解释器无法把它当作文本读取。",
    },
    hint: {
      en: "Save it as UTF-8. Windows PowerShell's > writes UTF-16.",
      zh: "请另存为 UTF-8。Windows PowerShell 的 > 会写出 UTF-16。",
    },
  },
  annex: {
    what: { en: "is a git-annex pointer, and not the file itself.", zh: "是 git-annex 指针，而不是文件本身。" },
    hint: { en: "Commit the file itself.", zh: "请提交文件本身。" },
  },
  encrypted: {
    what: { en: "is encrypted by git-crypt.", zh: "已被 git-crypt 加密。" },
    hint: { en: "Keep the skill's files out of git-crypt.", zh: "请不要用 git-crypt 加密技能的文件。" },
  },
  legacy: {
    what: { en: "is not UTF-8, so agents and interpreters misread it.", zh: "不是 UTF-8 编码，智能体和解释器会读错。" },
    hint: { en: "Save it as UTF-8.", zh: "请另存为 UTF-8。" },
  },
  twice: {
    what: {
      en: "has garbled characters such as â€™: it was opened in the wrong encoding, and saved.",
      zh: "含有 â€™ 之类的乱码：它曾以错误的编码打开并保存。",
    },
    hint: { en: "Restore it from Git, or retype those characters.", zh: "请从 Git 恢复，或重新输入这些字符。" },
  },
  page: {
    what: { en: "holds a web page, as after a failed download.", zh: "的内容是网页，通常是下载失败所致。" },
    hint: { en: "Download the file itself.", zh: "请下载文件本身。" },
  },
  converted: {
    what: { en: "is an image whose bytes were converted like line ends.", zh: "是图片，但其字节被当作换行符转换过。" },
    hint: {
      en: "Restore it, and mark it binary in .gitattributes.",
      zh: "请恢复它，并在 .gitattributes 中标记为 binary。",
    },
  },
  conflict: {
    what: { en: "is a copy that a sync service made of two rival edits.", zh: "是同步服务因编辑冲突而产生的副本。" },
    hint: { en: "Merge it into the original, and delete it.", zh: "请把它合并到原文件，然后删除。" },
  },
} as const satisfies Record<string, { what: Message; hint: Message }>;

export type Damage = keyof typeof DAMAGE;
