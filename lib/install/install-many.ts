// The work of `skillz install`.
import { basename } from "node:path";
import { setImmediate } from "node:timers/promises";
import { SkillzError, toSkillzError } from "../core/errors.ts";
import { sha256, textOf } from "../core/files.ts";
import type { Message } from "../core/locale.ts";
import { isWithin, relativePosix } from "../core/paths.ts";
import { type AnyHostId, isModelledHost } from "../hosts/folders.ts";
import { DEFAULT_HOSTS, type HostId } from "../hosts/table.ts";
import { digestOfFiles, type Pin, pinLabel } from "../place/pin.ts";
import { type RemoteOptions, type Remotes, withRemotes } from "../remote/remotes.ts";
import { changeSkillLock, type LockedSkill, readSkillLock, type SkillLock } from "../remote/skill-lock.ts";
import { ENTRY_FILE } from "../skill/manifest.ts";
import type { LeftOut, LeftOutReason } from "../skill/shipping.ts";
import type { StagedSkill } from "../skill/stage.ts";
import { configFinder } from "../source/config.ts";
import type { SkippedSkill } from "../source/targets.ts";
import { findCandidates } from "./candidates.ts";
import { destinationFinder, findInstallProject, findSkillLockPath } from "./destinations.ts";
import {
  installSkill,
  lockedError,
  type Placement,
  type PlacementRequest,
  type PlacementResult,
  toPlacementOptions,
} from "./install.ts";
import { hasSameSource, placePinned } from "./pinned.ts";
import type { RemoteChoice } from "./remote-sources.ts";
import { findLockedCandidates, removeUnlocked } from "./restore.ts";
import { type Findings, NO_FINDINGS, type ReviewContext, reviewFiles, type SkillReview } from "./review.ts";
import { type InstallOrigin, type PreparedSkill, STORE_PREFIX } from "./sources.ts";
import { predictWarnings, surveyWarnings } from "./warnings.ts";

export interface InstallRequest
  extends PlacementRequest,
    Pick<RemoteChoice, "skills" | "choose">,
    Pick<RemoteOptions, "mayPrompt" | "onFetch"> {
  readonly lint: boolean;
  readonly store?: string | undefined;
  /** Stops between two skills. The report then has those that are done. */
  readonly signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
  /** Shows what there is to know of a skill, before it is written. False declines it. */
  readonly onReview?: ((review: SkillReview) => Promise<boolean>) | undefined;
}

export interface InstallResult extends PlacementResult, SkillReview {
  readonly pin: Pin | undefined;
  readonly leftOut: readonly LeftOut[];
  /** Those of `leftOut` that the installed skill may need. */
  readonly missed: readonly LeftOut[];
  /** What `onReview` has shown already. */
  readonly shown: SkillReview | undefined;
}

export interface InstallReport {
  readonly dryRun: boolean;
  readonly skills: readonly InstallResult[];
  /** What a restore took away, because the lock no longer has it. */
  readonly removed: readonly PlacementResult[];
  readonly skipped: readonly SkippedSkill[];
  /** The lock's file, where the run has pinned skills in it. */
  readonly pinnedIn?: string | undefined;
  /** Of a source as a whole. */
  readonly notes: readonly Message[];
  /** The signal's reason, where it stopped the work. */
  readonly interrupted?: SkillzError & { readonly exitCode?: number };
}

/**
 * With no word, it restores the lock. A skill that is refused stops no other. The lock is written last and in one
 * step, so after a kill it is the old one, and a restore puts the skills back in line with it.
 */
export function installSkills(words: readonly string[], request: InstallRequest): Promise<InstallReport> {
  const { dryRun, signal, env, mayPrompt, onFetch } = request;
  const lockPath = findSkillLockPath(request);
  const lock = readSkillLock(lockPath);
  const isRestore = words.length === 0;
  const hosts = (request.hosts.length > 0 ? request.hosts : DEFAULT_HOSTS).filter(isModelledHost);
  // Refuses a host that reads no folder before anything is fetched.
  destinationFinder(request)(request.hosts);

  return withRemotes({ env, signal, mayPrompt, onFetch }, async (remotes) => {
    const { candidates, skipped, notes } = isRestore
      ? { candidates: findLockedCandidates(lockPath, lock, request, remotes), skipped: [], notes: [] }
      : await findCandidates(words, { ...request, hosts }, remotes);
    const changes = new Map<string, LockedSkill | undefined>();
    let names: ReadonlySet<string | undefined> | undefined;
    const isNeighbour = (name: string): boolean => {
      names ??= new Set([...(lock?.keys() ?? []), ...candidates.map(({ readNames }) => readNames()[0])]);
      return names.has(name);
    };
    const install = skillInstaller({ request, remotes, lock: lock ?? new Map(), isRestore, changes, isNeighbour });
    const skills: InstallResult[] = [];
    const report = { dryRun, skills, removed: [], skipped, notes };
    try {
      for (const { prepare } of candidates) {
        const skill = await prepare();
        // Signals are heard only between writes, so Ctrl-C never falls in the middle of one.
        await setImmediate();
        if (signal?.aborted) return { ...report, interrupted: toSkillzError(signal.reason) };
        skills.push(await install(skill));
        request.onProgress?.(skills.length, candidates.length);
      }
    } finally {
      if (!dryRun) changeSkillLock(lockPath, changes);
    }
    const removed = isRestore && lock ? removeUnlocked(lock, request) : [];
    if (dryRun) return { ...report, removed };
    const warningsFor = surveyWarnings(hosts, request);
    return {
      ...report,
      removed,
      pinnedIn: !isRestore && skills.some(({ pin }) => pin) ? lockPath : undefined,
      skills: skills.map((skill) => ({ ...skill, warnings: warningsFor(skill.placements) })),
    };
  });
}

interface InstallRun extends Pick<ReviewContext, "isNeighbour"> {
  readonly request: InstallRequest;
  readonly remotes: Remotes;
  readonly lock: SkillLock;
  readonly isRestore: boolean;
  /** Collects what the lock has to say once the run ends. */
  readonly changes: Map<string, LockedSkill | undefined>;
}

function skillInstaller({
  request,
  remotes,
  lock,
  isRestore,
  changes,
  isNeighbour,
}: InstallRun): (skill: PreparedSkill) => Promise<InstallResult> {
  const project = findInstallProject(request);
  const destinationsOf = destinationFinder(request);
  const settings = configFinder()(project).lint;
  const labels = new Map<string, string>();

  /** A locked skill keeps the hosts that it has, so that its copies never drift apart. */
  function hostsFor(name: string): readonly AnyHostId[] {
    const locked = lock.get(name)?.hosts ?? [];
    if (isRestore) return request.hosts.length > 0 ? request.hosts : locked;
    return [...new Set([...locked, ...(request.hosts.length > 0 ? request.hosts : DEFAULT_HOSTS)])];
  }

  function assertNameIsFree({ name, origin }: PreparedSkill): void {
    const label = labelOf(origin, request.cwd);
    const other = labels.get(name.toLowerCase());
    if (other !== undefined) throw sameName(name, other, label);
    labels.set(name.toLowerCase(), label);
    const locked = lock.get(name);
    const isLockedOne =
      origin.kind === "remote" && locked && hasSameSource(locked, origin) && locked.path === origin.path;
    if (locked && !isLockedOne && !request.force) throw lockedError(name, pinLabel(locked));
  }

  async function place(
    { name, origin }: PreparedSkill,
    staged: StagedSkill,
    pin: Pin | undefined,
  ): Promise<Placement[]> {
    const hosts = hostsFor(name);
    const destinations = destinationsOf(hosts);
    const source = origin.kind === "path" ? origin.path : undefined;
    const placements = pin
      ? await placePinned(
          { staged, pin, destinations, hosts, purpose: isRestore ? "restore" : "install" },
          request,
          remotes,
        )
      : installSkill(staged, destinations, {
          ...toPlacementOptions(request),
          source,
          origin: receiptOrigin(origin, project),
        });
    if (!isRestore && (pin || lock.has(name))) changes.set(name, pin && { ...pin, hosts: [...hosts] });
    return placements;
  }

  function review(skill: PreparedSkill, staged: StagedSkill, hosts: readonly HostId[]): Findings {
    const isKnown = skill.isOwn || skill.isInstalled || !request.lint;
    const { diagnostics, sourceLines } = isKnown ? NO_FINDINGS : reviewFiles(staged, { settings, hosts, isNeighbour });
    return { diagnostics: [...skill.diagnostics, ...diagnostics], sourceLines };
  }

  return async (skill) => {
    const { origin, name, staged, leftOut, diagnostics, notes = [] } = skill;
    let seen: SkillReview = { name, origin, notes, diagnostics, sourceLines: {}, warnings: [] };
    let shown: SkillReview | undefined;
    try {
      if (!staged) throw skill.error ?? notInstallable(labelOf(origin, request.cwd));
      assertNameIsFree(skill);
      const hosts = hostsFor(name).filter(isModelledHost);
      seen = { ...seen, ...review(skill, staged, hosts), warnings: predictWarnings(staged, hosts) };
      shown = request.onReview && seen;
      if ((await request.onReview?.(seen)) === false) throw declined(name);
      const pin = origin.kind === "remote" ? { ...origin, digest: digestOfFiles(staged.files) } : undefined;
      return { ...seen, shown, pin, leftOut, missed: missedBy(skill), placements: await place(skill, staged, pin) };
    } catch (error) {
      return {
        ...seen,
        shown,
        pin: undefined,
        leftOut,
        missed: [],
        warnings: [],
        placements: [],
        error: toSkillzError(error),
      };
    }
  };
}

function labelOf(origin: InstallOrigin, cwd: string): string {
  if (origin.kind === "remote") return pinLabel(origin);
  return origin.kind === "path" ? relativePosix(cwd, origin.path) : STORE_PREFIX + origin.id;
}

/** A receipt may be committed, so of a path outside the project it holds only the last name and a hash. */
function receiptOrigin(origin: InstallOrigin, project: string): string {
  if (origin.kind !== "path" || isWithin(project, origin.path)) return labelOf(origin, project);
  return `…/${basename(origin.path)} (${sha256(origin.path).slice(0, 8)})`;
}

/** A skill that was never built may count on these at run time. */
const MAY_BE_MISSED: readonly LeftOutReason[] = ["private", "tooling"];

function missedBy({ staged, leftOut }: PreparedSkill): LeftOut[] {
  const entry = staged?.files.get(ENTRY_FILE);
  const text = entry && leftOut.length > 0 ? textOf(entry) : "";
  return leftOut.filter(({ reason, path }) => MAY_BE_MISSED.includes(reason) || text.includes(path));
}

export function notInstallable(label: string): SkillzError {
  return new SkillzError("invalid_skill", {
    en: `${label} has errors, and is not installed.`,
    zh: `${label} 有错误，未安装。`,
  });
}

function declined(name: string): SkillzError {
  return new SkillzError("refused", {
    en: `${name} is not installed, as you chose.`,
    zh: `已按你的选择跳过 ${name}。`,
  });
}

function sameName(name: string, first: string, second: string): SkillzError {
  return new SkillzError(
    "duplicate_skill",
    {
      en: `${second} is not installed, because ${first} has the name "${name}" too.`,
      zh: `${second} 未安装，因为 ${first} 的名称也是“${name}”。`,
    },
    { hint: { en: "Name only the one that you want, by its path.", zh: "请用路径只指定需要的那一个。" } },
  );
}
