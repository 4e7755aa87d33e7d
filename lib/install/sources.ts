// From the words of a command line to skills that are ready to be installed.
import { basename, dirname, join } from "node:path";
import { buildSkill, lazyBundler } from "../build/build.ts";
import type { Diagnostic } from "../core/diagnostic.ts";
import type { SkillzError } from "../core/errors.ts";
import type { Message } from "../core/locale.ts";
import type { Environment } from "../core/platform.ts";
import { hostVerdicts } from "../hosts/load.ts";
import { HOST_IDS, type HostId } from "../hosts/table.ts";
import type { Pin } from "../place/pin.ts";
import type { LeftOut } from "../skill/shipping.ts";
import type { Skill } from "../skill/skill.ts";
import type { StagedSkill } from "../skill/stage.ts";
import { bundleAndStage } from "../source/bundle-and-stage.ts";
import { openTarget } from "../source/open.ts";
import { findTargets, type SkippedSkill, type Target } from "../source/targets.ts";
import { SKILLS_FOLDER } from "../source/workspace.ts";

export type InstallOrigin =
  | { readonly kind: "path"; readonly path: string }
  | { readonly kind: "store"; readonly id: string }
  | ({ readonly kind: "remote" } & Omit<Pin, "digest">);

export interface PreparedSkill {
  readonly origin: InstallOrigin;
  readonly name: string;
  readonly leftOut: readonly LeftOut[];
  /** Undefined where `diagnostics` says why it cannot be installed. */
  readonly staged: StagedSkill | undefined;
  readonly diagnostics: readonly Diagnostic[];
  /** Why it could not even be read. */
  readonly error?: SkillzError | undefined;
  /** What it lacks because that was not in its remote source. */
  readonly notes?: readonly Message[] | undefined;
  /** Whether it is the workspace's own, whose `diagnostics` are all that lint finds. */
  readonly isOwn?: boolean | undefined;
  /** Whether a copy of this very version is in place already, so that it needs no second review. */
  readonly isInstalled?: boolean | undefined;
}

export interface InstallSourceOptions {
  readonly cwd: string;
  readonly env: Environment;
  readonly hosts: readonly HostId[];
  /** Whether a workspace's own skill has to pass lint, or only its essentials. */
  readonly lint: boolean;
  /** The store's file, if it is not the default one. */
  readonly store?: string | undefined;
}

export interface Candidate {
  /** What `--skill` may call it. */
  readNames(): readonly string[];
  /** Builds it only now, so that one skill at a time is in memory. */
  prepare(): Promise<PreparedSkill>;
}

export interface InstallSources {
  readonly candidates: readonly Candidate[];
  readonly skipped: readonly SkippedSkill[];
}

export const STORE_PREFIX = "store:";

/** Throws for a word that leads to no skill, so that nothing is installed before that is known. */
export async function findLocalSources(
  words: readonly string[],
  options: InstallSourceOptions,
): Promise<InstallSources> {
  const paths = words.filter((word) => !word.startsWith(STORE_PREFIX));
  const ids = words.filter((word) => word.startsWith(STORE_PREFIX)).map((word) => word.slice(STORE_PREFIX.length));
  const { targets, skipped } = paths.length > 0 ? findTargets(paths, options.cwd) : { targets: [], skipped: [] };
  const stored = ids.length > 0 ? await readStored([...new Set(ids)], options) : [];
  const candidates = [
    ...stored.map((skill) => ({ readNames: () => [skill.name], prepare: async () => skill })),
    ...targets.map((target) => ({
      readNames: () => [openTarget(target, { files: "entry" }).name, basename(target.path)],
      prepare: () => prepare(target, options),
    })),
  ];
  return { candidates, skipped };
}

async function readStored(
  ids: readonly string[],
  { store: file, env, cwd }: InstallSourceOptions,
): Promise<PreparedSkill[]> {
  const [{ defaultStorePath, storeAt }, { stageStored }] = await Promise.all([
    import("../store/store.ts"),
    import("../store/export.ts"),
  ]);
  const store = storeAt(file ?? defaultStorePath(env, cwd));
  try {
    return ids.map((id) => {
      const staged = stageStored(store, id);
      return { origin: { kind: "store", id }, name: staged.name, leftOut: [], staged, diagnostics: [] };
    });
  } finally {
    store.close();
  }
}

async function prepare(target: Target, { lint, hosts }: InstallSourceOptions): Promise<PreparedSkill> {
  const { path, workspace } = target;
  const isOwn = workspace !== undefined && dirname(path) === join(workspace, SKILLS_FOLDER);
  const { skill, staged, diagnostics } = await buildSkill(target, { lint: lint && isOwn });
  const built = {
    origin: { kind: "path", path },
    name: skill.name,
    leftOut: skill.leftOut,
    staged,
    diagnostics,
    isOwn,
  } as const;
  if (staged || isOwn || !isUsable(skill, hosts)) return built;
  // Someone else's skill is not the user's to mend, so what lint finds does not hold it back.
  const asItIs = await bundleAndStage(target, skill, lazyBundler);
  return { ...built, staged: asItIs.staged, diagnostics: [...asItIs.bundle.diagnostics, ...asItIs.problems] };
}

/** One with a description is worth installing, with a warning, even if only other hosts load it. */
export function isUsable(skill: Skill, hosts: readonly HostId[]): boolean {
  if (!skill.manifest) return false;
  return (skill.manifest.description ? HOST_IDS : hosts).some((host) => hostVerdicts([host], skill).get(host)?.loads);
}
