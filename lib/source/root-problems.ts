// What can be wrong with a root, a folder that holds skills for use.
import type { Diagnostic } from "../core/diagnostic.ts";
import { toSkillzError } from "../core/errors.ts";
import type { Message } from "../core/locale.ts";
import { errorToDiagnostic } from "../skill/skill.ts";
import type { WalkObstacle } from "./walk.ts";

/** A diagnostic whose `file` is absolute. An error means that something was skipped. */
export interface RootProblem extends Omit<Diagnostic, "rule"> {
  /** Two are about a root itself, which lint never judges. */
  readonly rule: Diagnostic["rule"] | "root-missing" | "root-is-skill";
}

/** Folders that hold no skill, per root. It bounds the cost of a root that leads into some large tree. */
export const MAX_OTHER_FOLDERS = 10_000;

/** The message, after the file and line that it is about. */
export function locatedMessage({ file, start, message }: Pick<Diagnostic, "file" | "start" | "message">): Message {
  const place = start ? `${file}:${start.line}:${start.column}` : file;
  return { en: `${place}: ${message.en}`, zh: `${place}：${message.zh}` };
}

export const unreadablePath = (path: string, error: unknown): RootProblem =>
  errorToDiagnostic(toSkillzError(error), path);

const OBSTACLES: Readonly<Record<Exclude<WalkObstacle["kind"], "unreadable">, Omit<RootProblem, "file">>> = {
  "broken-link": {
    rule: "symlink-broken",
    severity: "error",
    message: { en: "This is a dangling symlink: it leads nowhere.", zh: "这是一个失效的链接。" },
  },
  "entry-in-root": {
    rule: "root-is-skill",
    severity: "error",
    message: {
      en: "It lies in the root itself. Give the skill a folder of its own, or take the folder above as the root.",
      zh: "它直接位于根目录中。请把技能放进单独的文件夹，或改用上一级文件夹作为根目录。",
    },
  },
  "too-deep": {
    rule: "limit",
    severity: "info",
    message: {
      en: "The folders below this one lie too deep, and were not searched.",
      zh: "此文件夹之下的层级太深，未作查找。",
    },
    hint: { en: "Raise maxDepth, or add this folder as a root.", zh: "请调高 maxDepth，或把该文件夹添加为根目录。" },
  },
  "too-many-folders": {
    rule: "limit",
    severity: "warn",
    message: {
      en: `The search for nested skills stopped at the limit of ${MAX_OTHER_FOLDERS / 1000},000 folders.`,
      zh: `查找嵌套技能时达到了 ${MAX_OTHER_FOLDERS} 个文件夹的上限，已停止。`,
    },
    hint: { en: "Name the folder that holds the skills.", zh: "请直接指定存放技能的文件夹。" },
  },
};

export function obstacleProblem(obstacle: WalkObstacle): RootProblem {
  if (obstacle.kind === "unreadable") return unreadablePath(obstacle.path, obstacle.error);
  return { ...OBSTACLES[obstacle.kind], file: obstacle.path };
}

export function missingRoot(path: string): RootProblem {
  return {
    rule: "root-missing",
    severity: "error",
    file: path,
    message: { en: "This root does not exist, or is not a folder.", zh: "该根目录不存在或不是文件夹。" },
    hint: { en: "Correct the path, or give the root optional: true.", zh: "请更正路径，或为它设置 optional: true。" },
  };
}

export function nameTaken(name: string, firstFolder: string, file: string): RootProblem {
  return {
    rule: "name-duplicate",
    severity: "error",
    file,
    message: {
      en: `This is a duplicate skill: ${firstFolder} has the name "${name}" already.`,
      zh: `名称“${name}”重复：${firstFolder} 已经使用了它。`,
    },
    hint: { en: "Rename one of the two, or remove it.", zh: "请重命名或删除其中一个。" },
  };
}
