// What `skillz dev` does: rebuilds on each change, and reruns the script.
import { join } from "node:path";
import { type OutputOptions, outputPlanner } from "../build/destination.ts";
import { findNode } from "../build/node.ts";
import { refreshEditorTypes } from "../build/types.ts";
import { SkillzError, UsageError } from "../core/errors.ts";
import { isWithin } from "../core/paths.ts";
import { type Executable, runProcess } from "../core/process.ts";
import { parseHostIds } from "../hosts/table.ts";
import { destinationsFor } from "../install/destinations.ts";
import { BUNDLE_FILE } from "../skill/shipping.ts";
import { openTarget } from "../source/open.ts";
import { type FoundTargets, findTargets, type SkippedSkill, type Target } from "../source/targets.ts";
import { rebuildOnChange } from "./loop.ts";
import type { RebuildRequest, RebuildResult } from "./rebuild.ts";
import { scriptRunner } from "./script-runner.ts";

/** A rebuild that changed the output, or found something new. */
export interface DevUpdate extends Omit<RebuildResult, "error"> {
  readonly error: SkillzError | undefined;
  readonly hasNewFindings: boolean;
  readonly time: Date;
}

export type DevNotice =
  | { readonly kind: "no-node" }
  | { readonly kind: "watching"; readonly skipped: readonly SkippedSkill[] }
  | { readonly kind: "rebuild-failed"; readonly stderr: string }
  | { readonly kind: "script-ended"; readonly code: number };

export interface DevOptions extends OutputOptions {
  /** The ids of the hosts to install for, as they were typed. */
  readonly hosts: readonly string[];
  readonly global: boolean;
  readonly sourceMap: boolean;
  /** The script's arguments, as one line for the shell. Without them, the script is not run. */
  readonly run: string | undefined;
  /** This binary. Bun caches what it has resolved for good, so each rebuild is a new process. */
  readonly skillz: Executable;
  readonly signal: AbortSignal;
  onUpdate(update: DevUpdate): void;
  onNotice(notice: DevNotice): void;
}

/** Goes on until the signal is aborted. Throws only at the start. */
export async function develop(words: readonly string[], options: DevOptions): Promise<undefined> {
  const { cwd, env, run, signal, onNotice } = options;
  let found = findWatchedTargets(words, cwd);
  const request = checkedRequest(found.targets, options);
  await refreshEditorTypes(found.targets.map(({ workspace }) => workspace));
  const onExit = (code: number): void => onNotice({ kind: "script-ended", code });
  const runner = run === undefined ? undefined : scriptRunner({ args: run, cwd, env, onExit });
  if (runner && !findNode(env)) onNotice({ kind: "no-node" });
  const announce = updateAnnouncer(options.onUpdate);
  let isFirstRound = true;
  let runningDigest: string | undefined;

  async function rebuild(paths: readonly string[]): Promise<readonly RebuildResult[]> {
    const results = await rebuildInChild(request, paths, options);
    if (signal.aborted) return [];
    const refusal = isFirstRound && results.find(({ error }) => error?.code.startsWith("destination_"));
    if (refusal) throw restoreError(refusal);
    results.forEach(announce);
    if (isFirstRound) onNotice({ kind: "watching", skipped: found.skipped });
    isFirstRound = false;
    if (runner && results[0]) {
      const [folder] = results[0].folders;
      const digest = folder && results[0].scriptDigest;
      if (folder && digest && digest !== runningDigest) await runner.restart(join(folder, BUNDLE_FILE));
      runningDigest = digest;
    }
    return results;
  }

  function currentTargets(): readonly Target[] {
    try {
      found = findWatchedTargets(words, cwd);
    } catch {
      // The last targets are kept. Their rebuild meets the same error and reports it.
    }
    return found.targets;
  }

  try {
    await rebuildOnChange({ targets: currentTargets, rebuild, signal });
  } finally {
    await runner?.stop();
  }
}

/** With no name, the skill that holds `cwd`, else all. */
function findWatchedTargets(words: readonly string[], cwd: string): FoundTargets {
  const found = findTargets(words, cwd, { packagesOnly: true });
  const here = words.length === 0 ? found.targets.filter(({ realPath }) => isWithin(realPath, cwd)) : [];
  return here.length > 0 ? { targets: here, skipped: [] } : found;
}

/** Refuses, before anything is written, what could not work. */
function checkedRequest(targets: readonly Target[], options: DevOptions): RebuildRequest {
  const { cwd, env, out, force, global, run, sourceMap } = options;
  if (targets.some(({ kind }) => kind === "archive")) {
    throw new UsageError("bad_usage", {
      en: "An archive cannot be watched. Unpack it first.",
      zh: "无法监听压缩包，请先解压。",
    });
  }
  if (run !== undefined && !(targets.length === 1 && targets.every((target) => openTarget(target).hasBundle))) {
    throw new UsageError("bad_usage", {
      en: "--run needs the name of one skill that has a src/main.ts.",
      zh: "使用 --run 时，请指定一个含有 src/main.ts 的技能。",
    });
  }
  const hosts = parseHostIds(options.hosts);
  const installs = hosts.length > 0 || global ? destinationsFor({ cwd, env, hosts, global }) : [];
  if (out !== undefined) {
    const planner = outputPlanner(targets, options);
    for (const target of targets) planner.reserve(target, openTarget(target).name);
  }
  return { out, force, installs, sourceMap };
}

/** The child gets no signal from here, so that it finishes what it is writing. */
async function rebuildInChild(
  request: RebuildRequest,
  paths: readonly string[],
  { skillz, cwd, signal, onNotice }: DevOptions,
): Promise<RebuildResult[]> {
  const args = ["_rebuild", "--json", JSON.stringify(request), ...paths];
  const { code, stdout, stderr } = await runProcess(skillz, args, { cwd, capture: true });
  if (code === 0) return JSON.parse(stdout).results;
  if (!signal.aborted) onNotice({ kind: "rebuild-failed", stderr });
  return [];
}

const restoreError = ({ error }: RebuildResult): SkillzError | undefined =>
  error && new SkillzError(error.code, error.wording, error);

/** Passes over a rebuild that changed nothing and found nothing new. */
function updateAnnouncer(onUpdate: DevOptions["onUpdate"]): (result: RebuildResult) => void {
  const lastFindings = new Map<string, string>();
  return (result) => {
    const findings = JSON.stringify([result.diagnostics, result.error]);
    const hasNewFindings = findings !== lastFindings.get(result.path);
    lastFindings.set(result.path, findings);
    if (result.changed || hasNewFindings)
      onUpdate({ ...result, error: restoreError(result), hasNewFindings, time: new Date() });
  };
}
