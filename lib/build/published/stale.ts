// What `check` says of a workspace's published output.
import { join } from "node:path";
import { toSkillzError } from "../../core/errors.ts";
import { joinMessages, type Message } from "../../core/locale.ts";
import { relativePosix } from "../../core/paths.ts";
import type { StagedSkill } from "../../skill/stage.ts";
import { openTarget } from "../../source/open.ts";
import { listPublishedNames, PUBLISHED_FOLDER } from "../../source/published-record.ts";
import type { Target } from "../../source/targets.ts";
import { listWorkspaceSkills } from "../../source/workspace.ts";
import { isOutdated, type PublishedFolderPlan, planPublishedFolder } from "./folder.ts";
import { planManifests } from "./manifests.ts";

export interface StaleOutput {
  /** Absolute: a folder in skills/, or a manifest. */
  readonly path: string;
  /** The skill that it is made from. Absent for a manifest, and for a copy whose source is gone. */
  readonly target?: Target;
  readonly message: Message;
  readonly hint: Message | undefined;
}

interface BuiltTarget {
  readonly target: Target;
  /** Undefined for a skill that does not build, which has findings of its own. */
  readonly staged: StagedSkill | undefined;
}

const PUBLISH_HINT: Message = {
  en: "Run skillz publish, and commit what it writes.",
  zh: "请运行 skillz publish，并提交它写入的文件。",
};
export const EDITED_COPY_HINT: Message = {
  en: "Make the change in the source. Then run skillz publish --force, which saves a copy of this folder's version.",
  zh: "请在源文件中做这项修改，然后运行 skillz publish --force（会先保存该文件夹中现有版本的副本）。",
};

/** Never throws. A workspace that has never been published has nothing stale. */
export function findStaleOutput(skills: readonly BuiltTarget[]): StaleOutput[] {
  const byWorkspace = Map.groupBy(skills, ({ target }) => target.workspace);
  return [...byWorkspace].flatMap(([root, inside]) => {
    if (root === undefined) return [];
    try {
      return findStaleIn(root, inside);
    } catch (error) {
      const { wording, hint } = toSkillzError(error);
      return [{ path: root, message: wording, hint }];
    }
  });
}

function findStaleIn(root: string, skills: readonly BuiltTarget[]): StaleOutput[] {
  const published = listPublishedNames(root);
  if (published.length === 0) return [];
  const members = listWorkspaceSkills(root);
  const memberPaths = new Set(members.map(({ realPath }) => realPath));
  const sources = skills.filter(({ target }) => memberPaths.has(target.realPath));
  const folderOf = (name: string): string => join(root, PUBLISHED_FOLDER, name);
  const shown = (path: string): string => relativePosix(root, path);

  const outdated = sources.flatMap(({ target, staged }): StaleOutput[] => {
    const plan = staged && planPublishedFolder(folderOf(staged.name), staged.files);
    if (!plan || !isOutdated(plan)) return [];
    const message = outdatedMessage(shown(plan.folder), plan, published.includes(staged.name));
    return [{ path: plan.folder, target, message, hint: plan.edits.length > 0 ? EDITED_COPY_HINT : PUBLISH_HINT }];
  });

  // The check may be of one skill only, so the others' names are read from the disk.
  const names = new Set(members.map(({ path }) => openTarget({ kind: "folder", path }, { files: "entry" }).name));
  const orphans = published.filter((name) => !names.has(name)).map(folderOf);
  const manifests = planManifests(root).files.filter(({ isChanged }) => isChanged);
  return [
    ...outdated,
    ...orphans.map((path) => ({
      path,
      message: {
        en: `${shown(path)} is still published, but its source is gone.`,
        zh: `${shown(path)} 仍处于发布状态，但它的源文件已不存在。`,
      },
      hint: PUBLISH_HINT,
    })),
    ...manifests.map(({ path }) => ({
      path: join(root, path),
      message: { en: `${path} is missing or out of date.`, zh: `${path} 缺失或已过期。` },
      hint: PUBLISH_HINT,
    })),
  ];
}

const MAX_LISTED = 3;

function outdatedMessage(folder: string, { stale, edits }: PublishedFolderPlan, isPublished: boolean): Message {
  if (!isPublished && edits.length === 0) {
    return { en: `The skill is not published in ${folder} yet.`, zh: `该技能尚未发布到 ${folder}。` };
  }
  if (stale.length === 0) return { en: `The record of ${folder} is out of date.`, zh: `${folder} 的发布记录已过期。` };
  const { en, zh } = joinMessages([...stale.slice(0, MAX_LISTED), ...(stale.length > MAX_LISTED ? ["…"] : [])]);
  return {
    en: `${folder}, which users install, differs from the build in ${en}.`,
    zh: `用户安装的 ${folder} 与构建结果不一致：${zh}。`,
  };
}
