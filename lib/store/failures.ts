import type { ErrorCode } from "../core/error-codes.ts";
import { SkillzError, toSkillzError } from "../core/errors.ts";
import type { Message } from "../core/locale.ts";
import { FORMAT } from "./format.ts";

/** SQLite's primary result codes. */
export const SQLITE = {
  busy: 5,
  readOnly: 8,
  io: 10,
  corrupt: 11,
  full: 13,
  cannotOpen: 14,
  notADatabase: 26,
} as const;

export function sqliteCode(error: unknown): number | undefined {
  return error instanceof Error && "errcode" in error && typeof error.errcode === "number"
    ? error.errcode & 0xff
    : undefined;
}

const ANOTHER_FILE: Message = {
  en: "Name another file with --store or SKILLZ_STORE.",
  zh: "请用 --store 或 SKILLZ_STORE 指定其他文件。",
};

export function notAStore(path: string): SkillzError {
  return new SkillzError(
    "not_a_store",
    {
      en: `${path} is not a skillz store. It was left untouched.`,
      zh: `${path} 不是 skillz 存储库，未对它做任何改动。`,
    },
    { hint: ANOTHER_FILE },
  );
}

export function damaged(path: string, cause?: unknown): SkillzError {
  const hint = {
    en: "Restore it from a backup, or rescue a copy with the .recover command of sqlite3.",
    zh: "请从备份恢复，或用 sqlite3 的 .recover 命令抢救一份副本。",
  };
  return new SkillzError("store_damaged", { en: `${path} is damaged.`, zh: `${path} 已损坏。` }, { hint, cause });
}

export function contentDamaged(storePath: string, id: string, path: string): SkillzError {
  const hint = {
    en: "Save the file again, revert it to another version, or restore the store from a backup.",
    zh: "请重新保存该文件、把它恢复到其他版本，或从备份恢复存储库。",
  };
  const wording = {
    en: `${storePath} is damaged: ${path} of "${id}" no longer holds what was saved.`,
    zh: `${storePath} 已损坏：“${id}”的 ${path} 与保存时的内容不一致。`,
  };
  return new SkillzError("store_damaged", wording, { hint });
}

/** The name or description was altered, or a file's whole row is gone. */
export function skillDamaged(storePath: string, id: string): SkillzError {
  const hint = {
    en: "Save the skill's folder again, revert it to a change, or restore the store from a backup.",
    zh: "请重新保存该技能的文件夹、把它恢复到某次变更，或从备份恢复存储库。",
  };
  const wording = {
    en: `${storePath} is damaged: "${id}" no longer has the name, description or files that were saved.`,
    zh: `${storePath} 已损坏：“${id}”的名称、描述或文件与保存时不一致。`,
  };
  return new SkillzError("store_damaged", wording, { hint });
}

export const isDamage = (error: unknown): error is SkillzError =>
  error instanceof SkillzError && error.code === "store_damaged";

export function tooNew(path: string, format: number): SkillzError {
  return new SkillzError(
    "store_too_new",
    {
      en: `${path} was written by a newer skillz: its format is ${format}, and this one knows up to ${FORMAT}. It was left untouched.`,
      zh: `${path} 是由更新版本的 skillz 写入的：其格式为 ${format}，当前版本最高支持 ${FORMAT}。未对它做任何改动。`,
    },
    { hint: { en: "Upgrade skillz.", zh: "请升级 skillz。" } },
  );
}

/** Turns a failure of SQLite or of the system into a SkillzError. Any other error is returned as it is. */
export function explain(error: unknown, path: string): unknown {
  const failure = (code: ErrorCode, wording: Message, hint: Message): SkillzError =>
    new SkillzError(code, wording, { hint, cause: error });
  switch (sqliteCode(error)) {
    case SQLITE.notADatabase:
      return notAStore(path);
    case SQLITE.full:
      return failure(
        "disk_full",
        { en: `The disk of ${path} is full. The store is as it was.`, zh: `${path} 所在的磁盘已满，存储库保持原样。` },
        { en: "Free some space and try again.", zh: "请腾出空间后重试。" },
      );
    case SQLITE.io:
      return failure(
        "io_error",
        {
          en: `The disk refused to read or write ${path}: it may be full, or the file at a size limit.`,
          zh: `磁盘拒绝读写 ${path}：可能是磁盘已满，或文件达到了大小上限。`,
        },
        { en: "Check the free space and your quota, and try again.", zh: "请检查剩余空间和配额后重试。" },
      );
    case SQLITE.busy:
      return failure(
        "store_busy",
        {
          en: `Another program keeps ${path} locked. Nothing was written.`,
          zh: `${path} 一直被另一个程序锁定，未写入任何内容。`,
        },
        { en: "Close that program, or try again later.", zh: "请关闭该程序，或稍后重试。" },
      );
    case SQLITE.corrupt:
      return damaged(path, error);
    case SQLITE.readOnly:
    case SQLITE.cannotOpen:
      return failure(
        "io_error",
        { en: `${path} cannot be opened or written.`, zh: `无法打开或写入 ${path}。` },
        {
          en: "Check the permissions of the file and its folder, and that the disk is neither read-only nor full.",
          zh: "请检查文件及其文件夹的权限，并确认磁盘既非只读也未写满。",
        },
      );
    default:
      return error instanceof Error && "syscall" in error ? toSkillzError(error) : error;
  }
}
