import { basename, join, posix, resolve } from "node:path";
import { lstatIfExists, resolveRealPath, statIfExists } from "../../core/disk.ts";
import { readFolder, type UnusableEntry } from "../../core/folder.ts";
import { isWithin, parentsOf, pathProblem, relativePosix } from "../../core/paths.ts";
import { isEntryName } from "../../skill/manifest.ts";
import { neverContent } from "../../skill/shipping.ts";
import { fsError, SkillError } from "./errors.ts";
import type { Finding } from "./findings.ts";
import type { SkillInfo } from "./merge.ts";
import { brokenLink, unreadable } from "./walk.ts";

const KINDS = ["scripts", "references", "assets", "examples"] as const;

export interface SkillResource {
  kind: (typeof KINDS)[number] | "other";
  /** Relative to the skill, with forward slashes. */
  rel: string;
  path: string;
}

type Located = Pick<SkillInfo, "name" | "dir">;

const isWithheld = (rel: string): boolean => rel.split("/").some((name) => neverContent(name));

/** Every file that `resourceOf` gives, but the entry file. Never throws. */
export function listResources(
  skill: Located,
  followSymlinks: boolean,
): { resources: SkillResource[]; findings: Finding[] } {
  const { dir } = skill;
  try {
    const realDir = resolveRealPath(dir);
    const { files, unusable } = readFolder(dir, {
      skip(rel, { target }) {
        if (isEntryName(rel) || neverContent(basename(rel)) || pathProblem(rel)) return true;
        if (target === undefined) return false;
        return !followSymlinks || (isWithin(realDir, target) && isWithheld(relativePosix(realDir, target)));
      },
    });
    const resources = [...files.keys()].map((rel): SkillResource => {
      return { kind: KINDS.find((kind) => rel.startsWith(`${kind}/`)) ?? "other", rel, path: join(dir, rel) };
    });
    return { resources, findings: followSymlinks ? unusable.flatMap((oddity) => findingOf(oddity, dir)) : [] };
  } catch (error) {
    return { resources: [], findings: [unreadable(dir, error)] };
  }
}

function findingOf({ kind, path }: UnusableEntry, dir: string): Finding[] {
  const file = join(dir, path);
  if (kind === "broken-link") return [brokenLink(file)];
  const message = { en: "This symlink escapes the skill's folder.", zh: "该链接指向技能文件夹之外。" };
  return kind === "outside-link" ? [{ rule: "symlink-outside", severity: "error", file, message }] : [];
}

/** The absolute path of `rel`, which need not exist. Throws unless it stays inside the skill, links resolved. */
export function resolveResourcePath(skillDir: string, rel: string): string {
  if (typeof rel !== "string" || rel === "") {
    throw new SkillError("invalid_input", { en: "The resource's path is empty.", zh: "资源路径为空。" });
  }
  const shown = JSON.stringify(rel);
  const escapes = (): SkillError =>
    new SkillError(
      "path_escape",
      { en: `${shown} escapes the skill's folder.`, zh: `${shown} 超出了技能文件夹。` },
      { rel },
    );
  // A backslash is refused below. One that climbs out on Windows is called by its name on every system.
  if (/^\.\.(?:\/|$)/.test(posix.normalize(rel.replaceAll("\\", "/")))) throw escapes();
  const plain = posix.normalize(rel).replace(/(?<=.)\/$/, "");
  const problem = plain === "." ? undefined : pathProblem(plain);
  if (problem) {
    const wording = { en: `The path ${shown} is refused: ${problem.en}.`, zh: `路径 ${shown} 被拒绝：${problem.zh}。` };
    throw new SkillError("invalid_input", wording, { rel });
  }
  const path = resolve(skillDir, plain);
  try {
    if (isWithin(resolveRealPath(resolve(skillDir)), resolveRealPath(path))) return path;
  } catch (error) {
    throw fsError(error, path);
  }
  throw escapes();
}

/** The same for a file that exists and is the skill's to hand out. */
export function resourceOf({ name, dir }: Located, rel: string, followSymlinks: boolean): string {
  const path = resolveResourcePath(dir, rel);
  const route = relativePosix(dir, path);
  const isLink = (part: string): boolean => part !== "." && !!lstatIfExists(join(dir, part))?.isSymbolicLink();
  const withheld =
    isWithheld(route) ||
    isWithheld(relativePosix(resolveRealPath(dir), resolveRealPath(path))) ||
    (!followSymlinks && [route, ...parentsOf(route)].some(isLink));
  const stats = withheld ? undefined : statIfExists(path);
  if (stats?.isFile()) return path;
  const fields = { name, rel };
  throw stats
    ? new SkillError(
        "not_a_file",
        { en: `${rel} of ${name} is not a file.`, zh: `${name} 的 ${rel} 不是文件。` },
        fields,
      )
    : new SkillError("not_found", { en: `${name} has no resource ${rel}.`, zh: `${name} 没有资源 ${rel}。` }, fields);
}
