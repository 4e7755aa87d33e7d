import { join, resolve } from "node:path";
import { SkillzError } from "../../core/errors.ts";
import { isEntryName } from "../../skill/manifest.ts";
import type { Skill } from "../../skill/skill.ts";
import { installedOpener } from "../../source/open-installed.ts";
import {
  normalizeResourcePath,
  noSuchResource,
  type ResourceKind,
  resolveInsideSkill,
  resourceKind,
} from "../../source/resource-path.ts";
import type { RootedSkill } from "../../source/roots.ts";
import { fsError, SkillError, type SkillErrorCode } from "./errors.ts";
import type { DiscoveryFinding } from "./findings.ts";

export interface SkillResource {
  kind: ResourceKind;
  /** Relative to the skill, with forward slashes. */
  rel: string;
  path: string;
}

type SkillLocation = Pick<RootedSkill, "name" | "path" | "realPath">;

/** This API lists a skill's tests and sources too, and follows no link out of the skill. */
const openResources = (skill: SkillLocation, followLinks: boolean, only?: string[]): Skill =>
  installedOpener({ files: "resources", followLinks, only, confined: true })(skill);

/** Every file that `findResource` gives, but the entry file. Never throws. */
export function listResources(
  skill: SkillLocation,
  followSymlinks: boolean,
): { resources: SkillResource[]; findings: DiscoveryFinding[] } {
  const { files, problems } = openResources(skill, followSymlinks);
  const paths = [...files.keys()].filter((rel) => !isEntryName(rel));
  // But for a key in it, SKILL.md was judged when the skill was discovered.
  const aboutResources = problems.filter(({ file, rule }) =>
    isEntryName(file) ? rule === "private-key" : followSymlinks || rule !== "symlink-broken",
  );
  return {
    resources: paths.map((rel) => ({ kind: resourceKind(rel), rel, path: join(skill.path, rel) })),
    findings: aboutResources.map((problem) => ({ ...problem, file: join(skill.path, problem.file) })),
  };
}

/** The absolute path of `rel`, which need not exist. Throws unless it stays inside the skill, links resolved. */
export function resolveResourcePath(skillDir: string, rel: string): string {
  checkInside(skillDir, rel);
  return resolve(skillDir, normalizeResourcePath(rel));
}

/** The same for a file that exists and is the skill's to hand out. */
export function findResource(skill: SkillLocation, rel: string, followSymlinks: boolean): string {
  const behindLinks = checkInside(skill.path, rel);
  const plain = normalizeResourcePath(rel);
  const { files } = openResources(skill, followSymlinks, [plain, behindLinks]);
  if (files.has(plain) || (followSymlinks && files.has(behindLinks))) return resolve(skill.path, plain);
  throw toSkillError(noSuchResource(skill.name, files, rel), { name: skill.name, rel });
}

function checkInside(skillDir: string, rel: string): string {
  try {
    return resolveInsideSkill(skillDir, rel);
  } catch (error) {
    if (!(error instanceof SkillzError)) throw fsError(error, resolve(skillDir, rel));
    throw toSkillError(error, typeof rel === "string" && rel !== "" ? { rel } : {});
  }
}

const toSkillError = ({ code, wording }: SkillzError, fields: Record<string, unknown>): SkillError =>
  new SkillError(code as SkillErrorCode, wording, fields);
