// Spares the build of a skill whose sources and output are as an earlier build left them.
import { join } from "node:path";
import { isWithin } from "../core/paths.ts";
import { ReadLog } from "../core/read-log.ts";
import { isOutputIntact, type OutputState } from "../place/output.ts";
import { receiptPath } from "../place/receipt.ts";
import { ENTRY_FILE } from "../skill/manifest.ts";
import type { Skill } from "../skill/skill.ts";
import { openTarget } from "../source/open.ts";
import { distFolder } from "../source/output-folders.ts";
import { type ResultCache, targetKey } from "../source/result-cache.ts";
import type { Target } from "../source/targets.ts";
import { isInDist } from "./build.ts";
import type { BuildResult } from "./build-result.ts";
import { workspacePackagesKey } from "./packages.ts";

interface KeptBuild {
  readonly result: BuildResult;
  readonly outputs: readonly OutputState[];
}

export interface BuildSlot {
  /** What a build would report now, where it would have nothing to write. */
  readonly result: BuildResult | undefined;
  /** Build the skill under it. */
  readonly log: ReadLog;
  keep(skill: Skill, result: BuildResult, outputs: readonly OutputState[]): void;
}

/** `settings` are all else that decides what is built, and where it goes. */
export function buildSlot(cache: ResultCache, target: Target, settings: unknown): BuildSlot | undefined {
  const slot = cache.slot<KeptBuild>(() => [
    "build",
    targetKey(target),
    workspacePackagesKey(target.workspace),
    settings,
  ]);
  if (!slot) return undefined;
  const log = new ReadLog();
  return {
    result: slot.result?.outputs.every(isOutputIntact) ? slot.result.result : undefined,
    log,
    keep(skill, result, outputs) {
      if (!result.written || result.written.strayCopy !== undefined) return;
      const reopened = reopenAfterWrite(target, skill, log);
      const written = { ...result.written, changed: false, saved: [] };
      if (reopened) slot.keep({ result: { ...result, leftOut: reopened.leftOut, written }, outputs }, log);
    },
  };
}

/**
 * A build writes dist/ into the folder that it has read, so the log is brought up to date by opening the skill once
 * more. Undefined where more than the build's own output has changed.
 */
function reopenAfterWrite(target: Target, built: Skill, log: ReadLog): Skill | undefined {
  const dist = distFolder(target);
  log.forget(([kind, path]) => kind === "list" && (path === target.path || isWithin(dist, path)));
  // The receipt vouches for these.
  const folder = join(dist, built.name);
  const outputFiles = [`${folder}.zip`, receiptPath(folder), join(folder, ENTRY_FILE)];
  const forgetOutput = (): void => log.forget(([, path]) => outputFiles.includes(path));
  forgetOutput();
  const reopened = log.record(() => openTarget(target));
  forgetOutput();
  const outline = ({ files, leftOut, emptyFolders, problems }: Skill): string =>
    JSON.stringify([[...files.keys()], leftOut.filter((left) => !isInDist(left)), emptyFolders, problems]);
  return outline(reopened) === outline(built) ? reopened : undefined;
}
