// Which skills a repository publishes, and their builds.

import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { buildSkill } from "../build/build.ts";
import { duplicateError } from "../build/destination.ts";
import type { Diagnostic } from "../core/diagnostic.ts";
import { ancestorsOf, isFolder, realPath } from "../core/disk.ts";
import { SkillzError, UsageError } from "../core/errors.ts";
import type { Message } from "../core/locale.ts";
import { isWithin } from "../core/paths.ts";
import { mapInOrder } from "../core/pool.ts";
import { BUNDLE_SOURCE } from "../skill/shipping.ts";
import type { StagedSkill } from "../skill/stage.ts";
import { isPublishedCopy, PUBLISHED_FOLDER } from "../source/published-record.ts";
import { findTargets, type Target } from "../source/targets.ts";
import { findWorkspace, isWorkspace, SKILLS_FOLDER } from "../source/workspace.ts";

export interface BuiltSkill {
  readonly target: Target;
  readonly name: string;
  readonly description: string;
  /** False for a skill that is written in skills/ by hand, and published as it lies there. */
  readonly isCopied: boolean;
  readonly staged: StagedSkill | undefined;
  readonly diagnostics: readonly Diagnostic[];
}

export interface BuildSettings {
  readonly lint: boolean;
  readonly signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

/** The workspace around a folder. Else the nearest folder with a skills/ that is this one, holds it, or is its repository. */
export function findPublishRoot(folder: string): string {
  const cwd = realPath(folder);
  const workspace = findWorkspace(cwd);
  if (workspace !== undefined) return workspace;
  for (const above of ancestorsOf(cwd)) {
    const skills = join(above, PUBLISHED_FOLDER);
    if (existsSync(join(above, ".git"))) return above;
    // An agent's own folder, such as .claude, is nobody's plugin.
    const isCandidate = above === cwd || (isWithin(skills, cwd) && !basename(above).startsWith("."));
    if (isCandidate && isFolder(skills)) return above;
  }
  return cwd;
}

const SKILLS_AT_ONCE = 4;

/** `elsewhere` are the repository's other skills, which no plugin at its root would load. */
export async function buildPublishedSkills(
  root: string,
  { lint, signal, onProgress }: BuildSettings,
): Promise<{ skills: BuiltSkill[]; elsewhere: string[] }> {
  const { sources, handWritten, elsewhere } = findRepositorySkills(root);
  const targets = [...sources, ...handWritten];
  const copied = new Set(sources);
  const skills = new Map<string, BuiltSkill>();
  const build = async (target: Target) => ({ target, ...(await buildSkill(target, { lint })) });
  let done = 0;
  for await (const { target, skill, staged, diagnostics } of mapInOrder(targets, build, {
    concurrency: SKILLS_AT_ONCE,
    signal,
  })) {
    onProgress?.(++done, targets.length);
    const { name, manifest, hasBundle } = skill;
    const isCopied = copied.has(target);
    if (!isCopied) {
      // It stands where a source's copy goes, and is judged as that copy.
      if (skills.get(basename(target.path).toLowerCase())?.isCopied) continue;
      if (hasBundle) throw unbundledError(target.path);
    }
    const namesake = skills.get(name.toLowerCase());
    if (namesake) throw duplicateError(namesake.target.path, target.path, name, RENAME_ONE);
    const description = manifest?.description ?? "";
    skills.set(name.toLowerCase(), { target, name, description, isCopied, staged, diagnostics });
  }
  return { skills: [...skills.values()], elsewhere };
}

function findRepositorySkills(root: string): { sources: Target[]; handWritten: Target[]; elsewhere: string[] } {
  const hasSources = isWorkspace(root);
  const parent = join(root, PUBLISHED_FOLDER);
  const isOriginal = ({ path }: Target): boolean => !hasSources || !isPublishedCopy(path);
  const sources = hasSources ? findTargetsIfAny([], root, { packagesOnly: true }) : [];
  const handWritten = findTargetsIfAny([parent], root).filter(
    (target) => dirname(target.path) === parent && isOriginal(target),
  );
  const published = new Set([...sources, ...handWritten].map((target) => target.realPath));
  const others = findTargetsIfAny([root], root).filter((other) => !published.has(other.realPath) && isOriginal(other));
  // The skills in a hidden folder, such as an agent's, are for work on the repository itself.
  const elsewhere = others.map(({ path }) => path).filter((path) => !/[/\\]\./.test(path.slice(root.length)));
  return { sources, handWritten, elsewhere };
}

function findTargetsIfAny(...search: Parameters<typeof findTargets>): Target[] {
  try {
    return [...findTargets(...search).targets];
  } catch (error) {
    // The last skill's source may be gone, and its copy still has to be removed.
    if (error instanceof SkillzError && error.code === "no_skill") return [];
    throw error;
  }
}

export function nothingToPublishError(root: string, elsewhere: readonly string[]): UsageError {
  if (elsewhere.includes(root)) return rootSkillError(root);
  const wording = {
    en: `There is no skill to publish in ${root}.`,
    zh: `${root} 中没有可发布的技能。`,
  };
  const hint = elsewhere[0]
    ? {
        en: `Hosts look in ${PUBLISHED_FOLDER}/<name>/. Move the skills there, such as ${elsewhere[0]}, or publish from the folder that holds their ${PUBLISHED_FOLDER}/.`,
        zh: `宿主只在 ${PUBLISHED_FOLDER}/<name>/ 中查找。请把 ${elsewhere[0]} 等技能移到那里，或在含有其 ${PUBLISHED_FOLDER}/ 的文件夹中发布。`,
      }
    : {
        en: `Skills are published from ${SKILLS_FOLDER}/ and ${PUBLISHED_FOLDER}/. Add one with: skillz new <name>`,
        zh: `只有 ${SKILLS_FOLDER}/ 和 ${PUBLISHED_FOLDER}/ 中的技能会被发布。可运行 skillz new <name> 添加技能。`,
      };
  return new UsageError("no_skill", wording, { hint });
}

function rootSkillError(root: string): UsageError {
  const wording = {
    en: `${root} is itself a skill, and a plugin holds its skills in ${PUBLISHED_FOLDER}/<name>/.`,
    zh: `${root} 本身就是一个技能，而插件的技能须位于 ${PUBLISHED_FOLDER}/<name>/。`,
  };
  const hint = {
    en: "To make it a plugin, move SKILL.md and its files there. As it is, people can install it with: skillz install GIT_URL",
    zh: "如需做成插件，请把 SKILL.md 及其文件移到那里。保持原样时，用户可以这样安装：skillz install GIT_URL",
  };
  return new UsageError("no_skill", wording, { hint });
}

function unbundledError(path: string): SkillzError {
  return new SkillzError(
    "not_shippable",
    {
      en: `${path} has a ${BUNDLE_SOURCE}, but users would get the folder as it is, without the built script.`,
      zh: `${path} 含有 ${BUNDLE_SOURCE}，但用户得到的是该文件夹的原样内容，其中没有构建后的脚本。`,
    },
    {
      hint: {
        en: `Move it to ${SKILLS_FOLDER}/. skillz init makes the repository a workspace.`,
        zh: `请把它移到 ${SKILLS_FOLDER}/。运行 skillz init 可把该仓库变成工作区。`,
      },
    },
  );
}

const RENAME_ONE: Message = { en: "Rename one.", zh: "请重命名其中一个。" };
