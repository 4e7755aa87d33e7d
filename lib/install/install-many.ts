// The work of `skillz install`.
import { setImmediate } from "node:timers/promises";
import type { Diagnostic } from "../core/diagnostic.ts";
import { SkillzError, toSkillzError } from "../core/errors.ts";
import { textOf } from "../core/files.ts";
import { relativePosix } from "../core/paths.ts";
import { DEFAULT_HOSTS } from "../hosts/table.ts";
import { ENTRY_FILE } from "../skill/manifest.ts";
import type { LeftOut, LeftOutReason } from "../skill/shipping.ts";
import type { SkippedSkill } from "../source/targets.ts";
import { destinationsFor } from "./destinations.ts";
import {
  installSkill,
  type PlacementRequest,
  type PlacementResult,
  toPlacementOptions,
  tryPlacing,
} from "./install.ts";
import { findInstallSources, type InstallOrigin, type PreparedSkill, STORE_PREFIX } from "./sources.ts";
import { type HostWarning, predictWarnings, surveyWarnings } from "./warnings.ts";

export interface InstallRequest extends PlacementRequest {
  readonly lint: boolean;
  readonly store?: string | undefined;
  /** Stops between two skills. The report then has those that are done. */
  readonly signal?: AbortSignal;
  onProgress?(done: number, total: number): void;
}

export interface InstallResult extends PlacementResult {
  readonly origin: InstallOrigin;
  readonly leftOut: readonly LeftOut[];
  /** Those of `leftOut` that the installed skill may need. */
  readonly missed: readonly LeftOut[];
  readonly diagnostics: readonly Diagnostic[];
  readonly warnings: readonly HostWarning[];
}

export interface InstallReport {
  readonly dryRun: boolean;
  readonly skills: readonly InstallResult[];
  readonly skipped: readonly SkippedSkill[];
  /** The signal's reason, where it stopped the work. */
  readonly interrupted?: SkillzError & { readonly exitCode?: number };
}

/** A skill that is refused stops no other. */
export async function installSkills(words: readonly string[], request: InstallRequest): Promise<InstallReport> {
  const { cwd, dryRun, signal } = request;
  const hosts = request.hosts.length > 0 ? request.hosts : DEFAULT_HOSTS;
  const destinations = destinationsFor({ ...request, hosts });
  const { sources, skipped } = await findInstallSources(words, { ...request, hosts });
  const labels = new Map<string, string>();

  function install(skill: PreparedSkill): InstallResult {
    const { origin, name, staged, leftOut, diagnostics } = skill;
    const label = origin.kind === "path" ? relativePosix(cwd, origin.path) : STORE_PREFIX + origin.id;
    const result = tryPlacing(name, () => {
      if (!staged) throw notInstallable(label);
      const other = labels.get(name.toLowerCase());
      if (other !== undefined) throw sameName(name, other, label);
      labels.set(name.toLowerCase(), label);
      const source = origin.kind === "path" ? origin.path : undefined;
      return installSkill(staged, destinations, { ...toPlacementOptions(request), source });
    });
    const warnings = dryRun && staged && !result.error ? predictWarnings(staged, hosts) : [];
    return { ...result, origin, leftOut, missed: result.error ? [] : missedBy(skill), diagnostics, warnings };
  }

  const skills: InstallResult[] = [];
  for (const prepare of sources) {
    const skill = await prepare();
    // Signals are heard only here, so Ctrl-C never falls in the middle of a write.
    await setImmediate();
    if (signal?.aborted) return { dryRun, skills, skipped, interrupted: toSkillzError(signal.reason) };
    skills.push(install(skill));
    request.onProgress?.(skills.length, sources.length);
  }
  if (dryRun) return { dryRun, skills, skipped };
  const warningsFor = surveyWarnings(hosts, request);
  return { dryRun, skills: skills.map((skill) => ({ ...skill, warnings: warningsFor(skill.placements) })), skipped };
}

/** A skill that was never built may count on these at run time. */
const MAY_BE_MISSED: readonly LeftOutReason[] = ["private", "tooling"];

function missedBy({ staged, leftOut }: PreparedSkill): LeftOut[] {
  const entry = staged?.files.get(ENTRY_FILE);
  const text = entry && leftOut.length > 0 ? textOf(entry) : "";
  return leftOut.filter(({ reason, path }) => MAY_BE_MISSED.includes(reason) || text.includes(path));
}

function notInstallable(label: string): SkillzError {
  return new SkillzError("invalid_skill", {
    en: `${label} has errors, and is not installed.`,
    zh: `${label} 有错误，未安装。`,
  });
}

function sameName(name: string, first: string, second: string): SkillzError {
  return new SkillzError(
    "duplicate_skill",
    {
      en: `${second} is not installed, because ${first} has the name "${name}" too.`,
      zh: `${second} 未安装，因为 ${first} 的名称也是“${name}”。`,
    },
    { hint: { en: "Name only the one that you want.", zh: "请只指定需要的那一个。" } },
  );
}
