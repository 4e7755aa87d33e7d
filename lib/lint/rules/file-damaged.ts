import { isUtf8 } from "node:buffer";
import { posix } from "node:path";
import type { SkillFile } from "../../core/files.ts";
import { LIMITS } from "../../core/limits.ts";
import { isSample } from "../../source/folder-kinds.ts";
import { absentFilesOf } from "../content/absent-files.ts";
import { DAMAGE, type Damage } from "../content/damage.ts";
import { documentsOf } from "../content/documents.ts";
import { withBody } from "../content/example.ts";
import { pathsOf } from "../content/paths.ts";
import type { RuleContext } from "../context.ts";
import type { Rule } from "../rule.ts";

/** Only a file as small as this can be a pointer or a link, so no larger one is read to find out. */
const MAX_STAND_IN_BYTES = 256;
const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n(?:ext-.*\r?\n)*oid sha256:[\da-f]{64}\r?\n/;
const LINK_TEXT = /^(?:\.\.?\/)*[\w.@-]+(?:\/[\w.@-]+)*\/?$/;
const CONFLICTED_COPY = /conflicted copy|\.sync-conflict-\d|冲突副本/i;
/** A quote or a dash of UTF-8, read as Windows-1252, in running text. */
const GARBLED = /[a-z]â€™[a-z]| â€[”“] /;
const BINARY = /\.(?:pdf|png|jpe?g|gif|zip|docx|xlsx|pptx|ttf|otf|woff2?)$/i;
const READ_OR_RUN = /\.(?:md|py|(?:ba|z)?sh|[cm]?[jt]s|rb)$/i;

export const fileDamaged: Rule = {
  id: "file-damaged",
  scope: "content",
  severity: "warn",
  summary: { en: "Each file holds what it should", zh: "每个文件的内容必须完好" },
  explanation: {
    en: "Git, an editor or a sync service can leave something else in a file's place: a Git LFS pointer, a symbolic link checked out as text, an empty submodule or an iCloud placeholder. A document or script can also be saved in another encoding than UTF-8, filled with NUL bytes, or be empty though SKILL.md refers to it. The message names the cause.",
    zh: "Git、编辑器或同步服务可能在文件的位置留下别的东西：Git LFS 指针、被检出为文本的符号链接、空的子模块或 iCloud 占位文件。文档或脚本也可能以 UTF-8 之外的编码保存、被 NUL 字节填满，或者被 SKILL.md 引用却是空的。消息中会给出原因。",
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
  if (CONFLICTED_COPY.test(path)) return "conflict";
  if (text === undefined && READ_OR_RUN.test(path) && file.size <= LIMITS.entryBytes) {
    const bytes = readBytes(file);
    if (bytes?.every((byte) => byte === 0)) return "zeros";
    if (startOf(bytes).startsWith("\0GITCRYPT")) return "encrypted";
    return bytes && isUtf16(bytes) ? "utf16" : undefined;
  }
  // SKILL.md's encoding has a rule of its own.
  if (text?.includes("\ufffd") && path !== context.manifest.file && isLegacyText(path, file, text)) return "legacy";
  if (path.endsWith(".md") && text?.includes("â€") && GARBLED.test(text.replace(/`[^`]*`/g, ""))) return "twice";
  if (BINARY.test(path) && file.size <= LIMITS.entryBytes && context.manifest.text.includes(path)) {
    const start = startOf(readBytes(file));
    if (/^\s*<(?:!doctype html|html)/i.test(start)) return "page";
    if (start.startsWith("PNG", 1) && /^\n\cZ|^\r\n\cZ\r|^\r\r/.test(start.slice(4))) return "converted";
  }
  if (file.size > MAX_STAND_IN_BYTES) return undefined;
  const content = text ?? new TextDecoder().decode(readBytes(file));
  if (LFS_POINTER.test(content)) return "lfs";
  if (/^\S*\/annex\/objects\/\S+\s*$/.test(content)) return "annex";
  return isLinkText(context, path, content) ? "link" : undefined;
}

const startOf = (bytes: Uint8Array | undefined): string => Buffer.from(bytes?.subarray(0, 64) ?? []).toString("latin1");

/** A shell passes any bytes on, and Python may be told the encoding. */
function isLegacyText(path: string, file: SkillFile, text: string): boolean {
  if (!/\.(?:md|py|[cm]?[jt]s|json)$/.test(path) || /^(?:.*\n)?#.*coding[:=]/.test(text)) return false;
  return !isUtf8(readBytes(file) ?? new Uint8Array());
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
