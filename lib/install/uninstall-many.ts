// The work of `skillz uninstall`.
import { dirname, join } from "node:path";
import { lstatIfExists, resolveRealPath } from "../core/disk.ts";
import { SkillzError } from "../core/errors.ts";
import type { Message } from "../core/locale.ts";
import { homeFolder } from "../core/platform.ts";
import { closest, didYouMean } from "../core/suggest.ts";
import type { AnyHostId } from "../hosts/folders.ts";
import { DEFAULT_HOSTS } from "../hosts/table.ts";
import { changeSkillLock, type LockedSkill, readSkillLock } from "../remote/skill-lock.ts";
import { readSkillsLock } from "../source/install-records.ts";
import { findInstalled } from "../source/installed.ts";
import { settingsReader, valueAt } from "../source/settings-files.ts";
import { destinationFinder, destinationsFor, findInstallProject, findSkillLockPath } from "./destinations.ts";
import {
  type PlacementRequest,
  type PlacementResult,
  toPlacementOptions,
  tryPlacing,
  uninstallSkill,
} from "./install.ts";

export interface UninstallRequest extends PlacementRequest {
  /** How an error's message names a folder. */
  showPath(path: string): string;
}

export interface UninstallResult extends PlacementResult {
  /** The hosts that were not named, but read a folder that it was taken from. */
  readonly alsoFrom: readonly AnyHostId[];
  /** The lock of another installer that still lists it. */
  readonly stillListedIn: string | undefined;
  /** Whether its entry in the lock was changed or removed. */
  readonly isUnlocked: boolean;
}

export interface UninstallReport {
  readonly dryRun: boolean;
  readonly skills: readonly UninstallResult[];
}

/** A skill that is refused stops no other. The lock changes last, so after a kill `install` brings the skill back. */
export function uninstallSkills(names: readonly string[], request: UninstallRequest): UninstallReport {
  const { hosts, dryRun } = request;
  const destinationsOf = destinationFinder(request);
  const lockPath = findSkillLockPath(request);
  const lock = readSkillLock(lockPath);
  const changes = new Map<string, LockedSkill | undefined>();

  const skills = [...new Set(names)].map((name): UninstallResult => {
    const locked = lock?.get(name);
    const everyHost = [...new Set([...DEFAULT_HOSTS, ...(locked?.hosts ?? [])])];
    const named = destinationsOf(hosts.length > 0 ? hosts : everyHost);
    // A link to a copy that goes would lead nowhere, so it goes too.
    const copies = named.map((folder) => join(resolveRealPath(folder), name));
    const destinations = [
      ...new Set([
        ...named,
        ...destinationsOf(everyHost).filter((folder) => {
          const path = join(folder, name);
          return lstatIfExists(path)?.isSymbolicLink() && copies.includes(resolveRealPath(path));
        }),
      ]),
    ];
    const emptied = destinations.map(resolveRealPath);
    const losesIt = (host: AnyHostId): boolean =>
      destinationsOf([host]).some((folder) => emptied.includes(resolveRealPath(folder)));
    const result = tryPlacing(name, () => {
      const placements = uninstallSkill(name, destinations, toPlacementOptions(request));
      if (locked?.hosts.some(losesIt)) {
        const left = locked.hosts.filter((host) => !losesIt(host));
        changes.set(name, left.length > 0 ? { ...locked, hosts: left } : undefined);
      } else if (placements.length === 0) throw notInstalled(name, destinations, request);
      return placements;
    });
    const isRemoved = result.placements.length > 0;
    return {
      ...result,
      alsoFrom: isRemoved && hosts.length > 0 ? everyHost.filter((host) => !hosts.includes(host) && losesIt(host)) : [],
      stillListedIn: isRemoved ? findOtherLock(name, request) : undefined,
      isUnlocked: changes.has(name),
    };
  });
  if (!dryRun) changeSkillLock(lockPath, changes);
  return { dryRun, skills };
}

/** The lock of `npx skills`, which skillz reads and never writes. */
function findOtherLock(name: string, request: UninstallRequest): string | undefined {
  const { env, global } = request;
  const reader = settingsReader({ project: findInstallProject(request), home: homeFolder(env), env });
  const { path, data } = readSkillsLock(reader, global ? "user" : "workspace");
  return valueAt(data, "skills", name) === undefined ? undefined : path;
}

function notInstalled(name: string, destinations: readonly string[], request: UninstallRequest): SkillzError {
  const folders = destinations.map((folder) => request.showPath(folder));
  return new SkillzError(
    "not_installed",
    { en: `"${name}" is not installed in ${folders.join(" or ")}.`, zh: `${folders.join("、")} 中没有安装“${name}”。` },
    { hint: findElsewhere(name, destinations, request) },
  );
}

/** `list` shows more than uninstall takes: other folders, and names that are not their folder's. */
function findElsewhere(
  name: string,
  destinations: readonly string[],
  { cwd, env, showPath }: UninstallRequest,
): Message {
  const { skills } = findInstalled({ cwd, env });
  const skill = skills.find((found) => found.name === name);
  if (!skill) {
    const meant = closest(
      name,
      skills.map((found) => found.name),
    );
    return meant ? didYouMean(meant) : { en: "See skillz list.", zh: "请查看 skillz list。" };
  }
  const copyIn = (folders: readonly string[]): string | undefined =>
    [skill, ...skill.shadowed].find(({ path }) => folders.includes(dirname(path)))?.path;
  const advice = (path: string, { en, zh }: Message): Message => ({
    en: `It is in ${showPath(path)}: ${en}.`,
    zh: `它位于 ${showPath(path)}：${zh}。`,
  });
  const renamed = copyIn(destinations);
  if (renamed) return advice(renamed, { en: "give that folder's name", zh: "请改用该文件夹的名称" });
  const local = copyIn(destinationsFor({ cwd, env }));
  if (local) return advice(local, { en: "leave out --global and --host", zh: "请去掉 --global 和 --host" });
  const global = copyIn(destinationsFor({ cwd, env, global: true }));
  if (global) return advice(global, { en: "pass --global and no --host", zh: "请加上 --global，且不要指定 --host" });
  return advice(skill.path, {
    en: "uninstall takes only what is in .agents/skills or .claude/skills of this folder or of your home folder",
    zh: "uninstall 只处理当前文件夹或主目录下的 .agents/skills 和 .claude/skills",
  });
}
