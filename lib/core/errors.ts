import type { ErrorCode } from "./error-codes.ts";
import { type Locale, type Message, translate, verbatim } from "./locale.ts";

export interface ErrorDetails {
  /** The way out. */
  readonly hint?: Message | undefined;
  readonly cause?: unknown;
}

/** An expected failure: shown as a message and a hint, never as a stack trace. */
export class SkillzError extends Error {
  override readonly name: string = "SkillzError";
  /** Stable and never translated, for programs. */
  readonly code: ErrorCode;
  readonly wording: Message;
  readonly hint: Message | undefined;

  constructor(code: ErrorCode, wording: Message, details: ErrorDetails = {}) {
    super(wording.en, "cause" in details ? { cause: details.cause } : {});
    this.code = code;
    this.wording = wording;
    this.hint = details.hint;
  }
}

/** The same class as the library exports it. Its users may subclass it, with codes of their own. */
export type LibraryError = Omit<SkillzError, "code"> & { readonly code: string };
export const LibraryError = SkillzError as unknown as {
  new (code: string, wording: Message, details?: ErrorDetails): LibraryError;
  readonly prototype: LibraryError;
} & Pick<ErrorConstructor, keyof ErrorConstructor>;

/** Unlike `instanceof` with the library's class, this types `code` as skillz's own codes, so a misspelt one does not compile. */
export const isSkillzError = (error: unknown): error is SkillzError => error instanceof SkillzError;

/** Bad usage or configuration: the command could not start its work. */
export class UsageError extends SkillzError {
  override readonly name: string = "UsageError";
}

export function errorJson({ code, wording, hint }: SkillzError, locale: Locale): object {
  return { code, message: translate(wording, locale), hint: hint && translate(hint, locale) };
}

export function systemCode(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

const DENIED: Message = { en: "permission denied; check its owner and mode", zh: "没有权限，请检查所有者和权限位" };
const DISK_FULL: Message = { en: "the disk is full; free some space", zh: "磁盘已满，请先腾出空间" };
const SYSTEM_CAUSES: Readonly<Record<string, Message>> = {
  EACCES: DENIED,
  EPERM: DENIED,
  ENOSPC: DISK_FULL,
  EDQUOT: DISK_FULL,
  ENOENT: { en: "no such file or folder", zh: "文件或文件夹不存在" },
  EROFS: { en: "the file system is read-only", zh: "文件系统是只读的" },
  EISDIR: { en: "this is a folder, where a file is needed", zh: "这里需要文件，实际是文件夹" },
  ENOTDIR: { en: "a file stands where a folder is needed", zh: "这里需要文件夹，实际是文件" },
  EEXIST: { en: "something else already has this name", zh: "该名称已被占用" },
  ELOOP: { en: "its links form a loop", zh: "符号链接形成了循环" },
  ENAMETOOLONG: { en: "the name is too long for this file system", zh: "名称超出了文件系统的长度限制" },
};

/** Gives any thrown value a code and a wording, so that one code path reports them all. */
export function toSkillzError(error: unknown): SkillzError {
  if (error instanceof SkillzError) return error;
  const said = error instanceof Error ? error.message : String(error);
  if (!(error instanceof Error && "syscall" in error)) {
    const wording = { en: `Unexpected failure: ${said}`, zh: `意外错误：${said}` };
    const hint = {
      en: "This is a bug in skillz. Set SKILLZ_DEBUG=1 to see where it happened.",
      zh: "这是 skillz 的缺陷。设置 SKILLZ_DEBUG=1 可查看出错位置。",
    };
    return new SkillzError("internal", wording, { hint, cause: error });
  }
  const cause = SYSTEM_CAUSES[systemCode(error) ?? ""];
  const path = "path" in error ? `${String(error.path)}: ` : "";
  const wording = cause ? { en: `${path}${cause.en}.`, zh: `${path}${cause.zh}。` } : verbatim(said);
  return new SkillzError("io_error", wording, { cause: error });
}
