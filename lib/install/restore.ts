// What a bare `skillz install` has to add and to remove, so that the skills are those of the lock.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { isFolder, resolveRealPath } from "../core/disk.ts";
import { SkillzError, toSkillzError, UsageError } from "../core/errors.ts";
import { compareText, isWithin } from "../core/paths.ts";
import { closest, didYouMean } from "../core/suggest.ts";
import { ANY_HOST_IDS } from "../hosts/folders.ts";
import { pinOf } from "../place/pin.ts";
import { readCurrentReceipt } from "../place/receipt.ts";
import type { Remotes } from "../remote/remotes.ts";
import type { LockedSkill, SkillLock } from "../remote/skill-lock.ts";
import { isSkillFolderName } from "../skill/name.ts";
import { readsFolders } from "../source/host-roots.ts";
import { destinationFinder, findInstallProject } from "./destinations.ts";
import {
  type PlacementRequest,
  type PlacementResult,
  toPlacementOptions,
  tryPlacing,
  uninstallSkill,
} from "./install.ts";
import { readPinnedCopy } from "./pinned.ts";
import type { Candidate, PreparedSkill } from "./sources.ts";

type RestoreRequest = PlacementRequest & { readonly skills: readonly string[] };

/** The named skills of the lock, or all of them. Throws where there is no lock, or no such skill in it. */
export function selectLocked(
  path: string,
  lock: SkillLock | undefined,
  names: readonly string[],
): [string, LockedSkill][] {
  if (!lock) {
    throw new UsageError(
      "no_lock",
      { en: `There is no ${path}.`, zh: `${path} 不存在。` },
      {
        hint: {
          en: "Name what to install: skillz install <source>. A remote source makes the lock.",
          zh: "请指定要安装的内容：skillz install <source>。安装远程来源时会生成锁文件。",
        },
      },
    );
  }
  const missing = names.find((name) => !lock.has(name));
  if (missing === undefined) return [...lock].filter(([name]) => names.length === 0 || names.includes(name));
  const meant = closest(missing, [...lock.keys()]);
  const onlyRemote = {
    en: "Only skills from remote sources are locked. Install a local one again instead.",
    zh: "只有来自远程来源的技能会被锁定；本地技能请重新安装。",
  };
  throw new UsageError(
    "not_installed",
    { en: `${path} has no skill "${missing}".`, zh: `${path} 中没有技能“${missing}”。` },
    { hint: meant ? didYouMean(meant) : onlyRemote },
  );
}

export function findLockedCandidates(
  path: string,
  lock: SkillLock | undefined,
  request: RestoreRequest,
  remotes: Remotes,
): Candidate[] {
  const selected = selectLocked(path, lock, request.skills);
  const destinationsOf = destinationFinder(request);
  const openPinned = remotes.pinnedOpener(selected.map(([, locked]) => locked));

  async function prepare(name: string, locked: LockedSkill): Promise<PreparedSkill> {
    const skill = { origin: { kind: "remote", ...pinOf(locked) }, name, leftOut: [], diagnostics: [] } as const;
    try {
      const installed = readPinnedCopy(name, destinationsOf(locked.hosts), locked);
      const { staged, notes } = installed ? { staged: installed, notes: [] } : await openPinned(locked);
      if (staged.name === name) return { ...skill, staged, notes, isInstalled: installed !== undefined };
      throw new SkillzError("bad_lock", {
        en: `The lock calls a skill "${name}", but its name is "${staged.name}".`,
        zh: `锁文件把某个技能记作“${name}”，但它的名称是“${staged.name}”。`,
      });
    } catch (error) {
      return { ...skill, staged: undefined, error: toSkillzError(error) };
    }
  }

  return selected.map(([name, locked]) => ({ readNames: () => [name], prepare: () => prepare(name, locked) }));
}

/** Removes the copies that came from a remote source and that the lock no longer has. An edited one is refused. */
export function removeUnlocked(lock: SkillLock, request: RestoreRequest): PlacementResult[] {
  if (request.skills.length > 0 || request.hosts.length > 0) return [];
  const destinationsOf = destinationFinder(request);
  const project = request.global ? undefined : resolveRealPath(findInstallProject(request));
  const unlocked = new Map<string, string[]>();
  for (const destination of destinationsOf(ANY_HOST_IDS.filter(readsFolders)).filter(isFolder)) {
    const real = resolveRealPath(destination);
    // Another project may use a folder that is linked from outside, and lock its skills.
    if (project !== undefined && !isWithin(project, real)) continue;
    for (const name of readdirSync(real).filter(isSkillFolderName)) {
      if (!lock.has(name) && readCurrentReceipt(join(real, name))?.pin)
        unlocked.set(name, [...(unlocked.get(name) ?? []), destination]);
    }
  }
  return [...unlocked]
    .sort(([a], [b]) => compareText(a, b))
    .map(([name, destinations]) =>
      tryPlacing(name, () => uninstallSkill(name, destinations, toPlacementOptions(request))),
    );
}
