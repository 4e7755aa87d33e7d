// The work of `skillz update`.
import { setImmediate } from "node:timers/promises";
import { SkillzError, toSkillzError } from "../core/errors.ts";
import { quoteShell } from "../core/escape.ts";
import type { Message } from "../core/locale.ts";
import { isModelledHost } from "../hosts/folders.ts";
import { DEFAULT_HOSTS } from "../hosts/table.ts";
import { digestOfFiles, type Pin, pinLabel, pinOf } from "../place/pin.ts";
import { type Remotes, withRemotes } from "../remote/remotes.ts";
import { changeSkillLock, type LockedSkill, readSkillLock, type SkillLock } from "../remote/skill-lock.ts";
import type { OfferedSkill, RemoteSource } from "../remote/source.ts";
import type { StagedSkill } from "../skill/stage.ts";
import { configFinder } from "../source/config.ts";
import { destinationFinder, findInstallProject, findSkillLockPath } from "./destinations.ts";
import type { PlacementRequest, PlacementResult } from "./install.ts";
import { type InstallReport, type InstallRequest, notInstallable } from "./install-many.ts";
import { placePinned, readPinnedCopy } from "./pinned.ts";
import { prepareRemote } from "./remote-sources.ts";
import { findRenamed } from "./renamed.ts";
import { selectLocked } from "./restore.ts";
import { type Findings, NO_FINDINGS, reviewFiles } from "./review.ts";
import {
  type ChangedSkillFile,
  listChangedFiles,
  listVerdictChanges,
  type VerdictChange,
  withoutKnownFindings,
} from "./version-changes.ts";

export interface UpdateRequest
  extends PlacementRequest,
    Pick<InstallRequest, "mayPrompt" | "onFetch" | "signal" | "onProgress"> {
  /** Whether the text of each change is wanted. */
  readonly diff: boolean;
}

export interface UpdateResult extends PlacementResult {
  readonly status: "current" | "updated" | "conflict" | "renamed" | "removed" | "failed";
  readonly from: Pin;
  /** Undefined where the source's latest version could not be had. */
  readonly to?: Pin | undefined;
  readonly renamedTo?: string | undefined;
  readonly files: readonly ChangedSkillFile[];
  /** Only those that the old version did not have. */
  readonly findings: Findings;
  readonly verdicts: readonly VerdictChange[];
  readonly notes: readonly Message[];
}

export interface UpdateReport extends Pick<InstallReport, "dryRun" | "interrupted"> {
  readonly diff: boolean;
  readonly skills: readonly UpdateResult[];
}

/** A skill that cannot be updated is left whole, with its entry in the lock, and stops no other. */
export function updateSkills(names: readonly string[], request: UpdateRequest): Promise<UpdateReport> {
  const { dryRun, diff, signal, env, mayPrompt, onFetch } = request;
  const lockPath = findSkillLockPath(request);
  const lock = readSkillLock(lockPath);
  const selected = selectLocked(lockPath, lock, names);
  return withRemotes({ env, signal, mayPrompt, onFetch }, async (remotes) => {
    const update = skillUpdater(lock, selected, request, remotes);
    const changes = new Map<string, LockedSkill>();
    const skills: UpdateResult[] = [];
    try {
      for (const [name, locked] of selected) {
        const result = await update(name, locked);
        if (result.to && !result.error) changes.set(name, { ...result.to, hosts: locked.hosts });
        if (result.error?.code !== "interrupted") skills.push(result);
        // Signals are heard only between writes.
        await setImmediate();
        if (signal?.aborted) return { dryRun, diff, skills, interrupted: toSkillzError(signal.reason) };
        request.onProgress?.(skills.length, selected.length);
      }
    } finally {
      if (!dryRun) changeSkillLock(lockPath, changes);
    }
    return { dryRun, diff, skills };
  });
}

/** A source as it is now, with the skills that the lock takes from it made ready. */
interface Latest {
  readonly source: RemoteSource;
  readonly offered: readonly OfferedSkill[];
  /** Where each locked skill lies now, by name. */
  readonly paths: ReadonlyMap<string, string>;
  readonly open: Awaited<ReturnType<RemoteSource["fetchSkills"]>>;
}

async function readLatest(source: RemoteSource, locked: readonly [string, LockedSkill][]): Promise<Latest> {
  const { skills: offered, skipped } = await source.readOffer();
  const known = new Set([...offered, ...skipped].map(({ path }) => path));
  const paths = new Map<string, string>();
  for (const [name, { path }] of locked) {
    const moved = offered.find((skill) => skill.name === name)?.path;
    const isTakenOver = offered.some((skill) => skill.path === path && skill.name !== name);
    // A path that the search does not reach, such as a link, is tried all the same.
    paths.set(name, known.has(path) && !isTakenOver ? path : (moved ?? path));
  }
  return { source, offered, paths, open: await source.fetchSkills([...paths.values()]) };
}

function skillUpdater(
  lock: SkillLock | undefined,
  selected: readonly [string, LockedSkill][],
  request: UpdateRequest,
  remotes: Remotes,
): (name: string, locked: LockedSkill) => Promise<UpdateResult> {
  const destinationsOf = destinationFinder(request);
  const settings = configFinder()(findInstallProject(request)).lint;
  const openPinned = remotes.pinnedOpener(selected.map(([, locked]) => locked));
  const keyOf = ({ source, ref }: Pin): string => `${source}#${ref ?? ""}`;
  const groups = Map.groupBy(selected, ([, locked]) => keyOf(locked));
  const latestOf = new Map<string, Promise<Latest>>();

  /** The version that is locked. Where its commit is gone, the new one is shown as a whole. */
  async function readOld(name: string, locked: LockedSkill): Promise<StagedSkill | undefined> {
    const installed = readPinnedCopy(name, destinationsOf(locked.hosts), locked);
    return installed ?? (await openPinned(locked).catch(() => undefined))?.staged;
  }

  return async (name, locked) => {
    const from = pinOf(locked);
    let result: UpdateResult = {
      name,
      from,
      status: "failed",
      placements: [],
      files: [],
      findings: NO_FINDINGS,
      verdicts: [],
      notes: [],
    };
    try {
      const key = keyOf(locked);
      const reading =
        latestOf.get(key) ?? remotes.openLatest(locked).then((found) => readLatest(found, groups.get(key) ?? []));
      latestOf.set(key, reading);
      const { source, offered, paths, open } = await reading;
      const hosts = locked.hosts.filter(isModelledHost);
      const path = paths.get(name) ?? locked.path;
      const next = await prepareRemote(source, { name, path }, open, hosts);
      const { staged } = next;
      const isMissing = !staged && !offered.some((skill) => skill.path === path);
      if (isMissing || (staged && staged.name !== name)) {
        const old = staged ? undefined : await readOld(name, locked);
        const renamedTo = old ? await findRenamed(old, locked, { source, offered }, remotes) : staged?.name;
        return {
          ...result,
          status: renamedTo ? "renamed" : "removed",
          renamedTo,
          error: goneError(name, locked, renamedTo, request.global),
        };
      }
      result = { ...result, findings: { diagnostics: next.diagnostics, sourceLines: {} } };
      if (!staged) throw next.error ?? notInstallable(pinLabel({ source: source.url, path }));

      const to = { ...from, path, commit: source.commit, digest: digestOfFiles(staged.files) };
      const status = to.digest === from.digest ? "current" : "updated";
      result = { ...result, to, findings: NO_FINDINGS };
      if (status === "updated") {
        const old = await readOld(name, locked);
        const context = { settings, hosts, isNeighbour: (other: string) => lock?.has(other) ?? false };
        result = {
          ...result,
          files: listChangedFiles(old?.files ?? new Map(), staged.files, request.diff),
          findings: withoutKnownFindings(reviewFiles(staged, context), old ? reviewFiles(old, context) : NO_FINDINGS),
          verdicts: listVerdictChanges(old, staged, hosts),
          notes: next.notes ?? [],
        };
      }
      const destinations = destinationsOf(locked.hosts);
      return {
        ...result,
        status,
        placements: await placePinned({ staged, pin: to, destinations, hosts, purpose: "update" }, request, remotes),
      };
    } catch (thrown) {
      const error = toSkillzError(thrown);
      return { ...result, status: error.code === "merge_conflict" ? "conflict" : "failed", error };
    }
  };
}

function goneError(
  name: string,
  { source, ref, hosts }: LockedSkill,
  renamedTo: string | undefined,
  global: boolean,
): SkillzError {
  const command = (...words: string[]): string =>
    ["skillz", ...words, ...(global ? ["--global"] : [])].map(quoteShell).join(" ");
  const remove = command("uninstall", name);
  if (renamedTo === undefined) {
    return new SkillzError(
      "gone_upstream",
      {
        en: `${name} was removed from ${source}. It stays as it is.`,
        zh: `${name} 已从 ${source} 中移除，本地副本保持不变。`,
      },
      { hint: { en: `To remove it here too: ${remove}`, zh: `如需在本地也移除：${remove}` } },
    );
  }
  const hasDefaultHosts = hosts.toSorted().join() === DEFAULT_HOSTS.toSorted().join();
  const hostFlags = hasDefaultHosts ? [] : hosts.flatMap((host) => ["--host", host]);
  const add = command("install", ref === undefined ? source : `${source}#${ref}`, "--skill", renamedTo, ...hostFlags);
  return new SkillzError(
    "gone_upstream",
    {
      en: `${name} was renamed to ${renamedTo} in ${source}. It stays as it is.`,
      zh: `${name} 在 ${source} 中已更名为 ${renamedTo}，本地副本保持不变。`,
    },
    { hint: { en: `To follow: ${add}, and then ${remove}`, zh: `如需跟进：先运行 ${add}，再运行 ${remove}` } },
  );
}
