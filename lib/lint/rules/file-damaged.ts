import { posix } from "node:path";
import type { SkillFile } from "../../core/files.ts";
import { LIMITS } from "../../core/limits.ts";
import type { Message } from "../../core/locale.ts";
import { isSample } from "../../source/folder-kinds.ts";
import { absentFilesOf } from "../content/absent-files.ts";
import { documentsOf } from "../content/documents.ts";
import { withBody } from "../content/example.ts";
import { pathsOf } from "../content/paths.ts";
import type { RuleContext } from "../context.ts";
import type { Rule } from "../rule.ts";

/** `what` follows the file's path. */
const DAMAGE = {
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
} as const satisfies Record<string, { what: Message; hint: Message }>;

type Damage = keyof typeof DAMAGE;

/** Only a file as small as this can be a pointer or a link, so no larger one is read to find out. */
const MAX_STAND_IN_BYTES = 256;
const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n(?:ext-.*\r?\n)*oid sha256:[\da-f]{64}\r?\n/;
const LINK_TEXT = /^(?:\.\.?\/)*[\w.@-]+(?:\/[\w.@-]+)*\/?$/;
const READ_OR_RUN = /\.(?:md|py|(?:ba|z)?sh|[cm]?[jt]s|rb)$/i;

export const fileDamaged: Rule = {
  id: "file-damaged",
  scope: "content",
  severity: "warn",
  summary: { en: "Each file holds what it should", zh: "每个文件的内容必须完好" },
  explanation: {
    en: "Git, an editor or a sync service can leave something else in a file's place: a Git LFS pointer, a symbolic link checked out as text, an empty submodule or an iCloud placeholder. A document or script can also be saved as UTF-16, filled with NUL bytes, or be empty though SKILL.md refers to it. The message names the cause.",
    zh: "Git、编辑器或同步服务可能在文件的位置留下别的东西：Git LFS 指针、被检出为文本的符号链接、空的子模块或 iCloud 占位文件。文档或脚本也可能以 UTF-16 保存、被 NUL 字节填满，或者被 SKILL.md 引用却是空的。消息中会给出原因。",
  },
  examples: {
    bad: withBody("See [the units](references/units.md).", { "references/units.md": "../SKILL.md" }),
    good: withBody("See [the units](references/units.md).", { "references/units.md": "Grams.\n" }),
  },
  *check(context) {
    const finding = (file: string, path: string, damage: Damage) => {
      const { what, hint } = DAMAGE[damage];
      return { file, message: { en: `${path} ${what.en}`, zh: `${path} ${what.zh}` }, hint };
    };
    for (const { path, cause, standIn } of absentFilesOf(context)) {
      // This stands in for the errors of the references to it.
      const isNeeded = context.manifest.text.includes(path);
      yield { ...finding(standIn, path, cause), severity: isNeeded ? "error" : "warn" };
    }
    const texts = new Map(documentsOf(context).map(({ file, text }) => [file, text]));
    for (const [path, file] of context.skill.files) {
      const damage = damageOf(context, path, file, texts.get(path));
      if (!damage) continue;
      const isUnused = /^examples?\//.test(path) && !context.manifest.text.includes(posix.basename(path));
      yield { ...finding(path, path, damage), severity: isUnused ? "info" : "warn" };
    }
  },
};

/** `text` is given where the file was read as text already. */
function damageOf(context: RuleContext, path: string, file: SkillFile, text: string | undefined): Damage | undefined {
  if (file.size === 0) {
    const hasContent = READ_OR_RUN.test(path) && !isSample(path) && !path.endsWith("__init__.py");
    // An empty file at the top is as likely a log that the agent fills.
    return hasContent && /^(?:references?|scripts)\//.test(path) && context.manifest.text.includes(path)
      ? "empty"
      : undefined;
  }
  if (text === undefined && READ_OR_RUN.test(path) && file.size <= LIMITS.entryBytes) {
    const bytes = readBytes(file);
    if (bytes?.every((byte) => byte === 0)) return "zeros";
    return bytes && isUtf16(bytes) ? "utf16" : undefined;
  }
  if (file.size > MAX_STAND_IN_BYTES) return undefined;
  const content = text ?? new TextDecoder().decode(readBytes(file));
  if (LFS_POINTER.test(content)) return "lfs";
  return isLinkText(context, path, content) ? "link" : undefined;
}

/** By its byte order mark, or by the NUL beside each of the first two letters. */
function isUtf16([a, b, c, d]: Uint8Array): boolean {
  if ((a === 0xff && b === 0xfe) || (a === 0xfe && b === 0xff)) return true;
  return (a !== 0 && b === 0 && c !== 0 && d === 0) || (a === 0 && b !== 0 && c === 0 && d !== 0);
}

/** Git writes the link's target with no line end. A setting may hold a path too, so the two must be of one kind. */
function isLinkText(context: RuleContext, path: string, content: string): boolean {
  if (!LINK_TEXT.test(content) || !/[./]/.test(content) || posix.extname(content) !== posix.extname(path)) return false;
  if (posix.basename(path).startsWith(".")) return false;
  const target = pathsOf(context).resolve(posix.join(posix.dirname(path), content));
  return target.path !== path && (target.state !== "missing" || content.startsWith("../"));
}

function readBytes(file: SkillFile): Uint8Array | undefined {
  try {
    return file.read();
  } catch {
    // Whatever ships the file reports why it cannot be read.
    return undefined;
  }
}
