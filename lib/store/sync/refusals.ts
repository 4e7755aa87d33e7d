// Why a sync leaves a skill as it is, on both sides.

import type { Diagnostic } from "../../core/diagnostic.ts";
import type { ErrorCode } from "../../core/error-codes.ts";
import { SkillzError } from "../../core/errors.ts";
import { joinMessages, type Message } from "../../core/locale.ts";
import type { MergeConflict } from "../../place/three-way.ts";
import { BUNDLE_FILE, BUNDLE_SOURCE } from "../../skill/shipping.ts";

function leftAsItIs(code: ErrorCode, id: string, { en, zh }: Message, hint: Message | undefined): SkillzError {
  return new SkillzError(code, { en: `${id} is left as it is: ${en}`, zh: `${id} 保持不变：${zh}` }, { hint });
}

export function conflictError(id: string, conflicts: readonly MergeConflict[]): SkillzError {
  const paths = joinMessages(conflicts.map(({ path }) => path));
  return leftAsItIs(
    "merge_conflict",
    id,
    { en: `the folder and the store conflict in ${paths.en}.`, zh: `文件夹与存储库在 ${paths.zh} 上有冲突。` },
    {
      en: "Make both sides agree there, or say which one wins with --prefer folder or --prefer store.",
      zh: "请让双方在该处一致，或用 --prefer folder 或 --prefer store 指定以哪一方为准。",
    },
  );
}

export function unsavableError(id: string, diagnostics: readonly Diagnostic[]): SkillzError {
  const first = diagnostics.find(({ severity }) => severity === "error");
  const place = first?.start ? `${first.file}:${first.start.line}` : first?.file;
  const reason = { en: `${place}: ${first?.message.en}`, zh: `${place}：${first?.message.zh}` };
  return leftAsItIs("invalid_skill", id, reason, first?.hint);
}

export function duplicateError(id: string, folders: readonly string[]): SkillzError {
  const { en, zh } = joinMessages(folders);
  return leftAsItIs(
    "duplicate_skill",
    id,
    { en: `several folders hold it: ${en}.`, zh: `有多个文件夹包含该技能：${zh}。` },
    {
      en: "Rename one, or sync a folder that holds only one of them.",
      zh: "请为其中一个改名，或同步只包含其中之一的文件夹。",
    },
  );
}

export function noStoredEntryError(id: string): SkillzError {
  return leftAsItIs(
    "invalid_skill",
    id,
    { en: "it has no SKILL.md in the store.", zh: "它在存储库中没有 SKILL.md。" },
    { en: "Save or revert that file, or delete the whole skill.", zh: "请保存或恢复该文件，或删除整个技能。" },
  );
}

export function halfDeletedError(id: string, folder: string, remaining: string): SkillzError {
  return leftAsItIs(
    "invalid_skill",
    id,
    {
      en: `${folder} has lost its SKILL.md, but still has ${remaining}.`,
      zh: `${folder} 中没有 SKILL.md，却仍有 ${remaining}。`,
    },
    {
      en: "Put SKILL.md back, or delete the skill's other files too.",
      zh: "请放回 SKILL.md，或把该技能的其他文件一并删除。",
    },
  );
}

export function brokenLinkError(id: string, link: string): SkillzError {
  return leftAsItIs(
    "invalid_skill",
    id,
    { en: `the link ${link} leads to no folder.`, zh: `链接 ${link} 指向的文件夹不存在。` },
    { en: "Mend the link, or remove it to delete the skill.", zh: "请修复该链接；若要删除该技能，请移除链接。" },
  );
}

export function placeTakenError(id: string, folder: string): SkillzError {
  return leftAsItIs(
    "destination_foreign",
    id,
    {
      en: `its folder would be ${folder}, which holds something else.`,
      zh: `它的文件夹应为 ${folder}，但那里已有其他内容。`,
    },
    { en: "Move that away, or rename the skill.", zh: "请移走那些内容，或为该技能改名。" },
  );
}

export function editedBundleError(id: string): SkillzError {
  return leftAsItIs(
    "merge_conflict",
    id,
    {
      en: `${BUNDLE_FILE} was edited in the store, but the folder builds it from ${BUNDLE_SOURCE}.`,
      zh: `${BUNDLE_FILE} 在存储库中被改动，而文件夹中的它由 ${BUNDLE_SOURCE} 构建而来。`,
    },
    {
      en: `See the edit with skillz store diff ${id}, make it in the sources, and sync with --prefer folder.`,
      zh: `请用 skillz store diff ${id} 查看该改动，在源码中修改，再用 --prefer folder 同步。`,
    },
  );
}

export function linkedFileError(id: string, link: string): SkillzError {
  return leftAsItIs(
    "destination_linked",
    id,
    {
      en: `the store's change would go through the link ${link}.`,
      zh: `存储库中的改动需要经过链接 ${link} 才能写入。`,
    },
    {
      en: `See the change with skillz store diff ${id}, and make it by hand or revert it.`,
      zh: `请用 skillz store diff ${id} 查看该改动，然后手动修改或将其撤销。`,
    },
  );
}

export function changedMeanwhileError(id: string, cause?: unknown): SkillzError {
  const wording = {
    en: `${id} is left as it is: its folder changed during the sync, or something that is not stored is in the way.`,
    zh: `${id} 保持不变：它的文件夹在同步期间发生了变化，或有未存储的内容占用了所需的位置。`,
  };
  const hint = {
    en: "Sync again. With --dry-run, it lists the files to write.",
    zh: "请重新同步。加上 --dry-run 可列出将要写入的文件。",
  };
  return new SkillzError("destination_edited", wording, { hint, cause });
}
