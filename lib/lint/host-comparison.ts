import { dirname } from "node:path";
import { ancestorsOf } from "../core/disk.ts";
import type { Environment } from "../core/platform.ts";
import { compareHosts, type HostResult, isDroppedOrCut, isUnread } from "../hosts/compare.ts";
import { HOST_IDS, type HostId } from "../hosts/table.ts";
import { placeFinder } from "../source/find-place.ts";
import { withoutIgnored } from "../source/lint-ignore.ts";
import { openTarget } from "../source/open.ts";
import { placedJudge } from "../source/placed-verdicts.ts";
import { findTargets, type SkippedSkill } from "../source/targets.ts";

export interface SkillInHosts {
  readonly path: string;
  readonly name: string;
  readonly results: readonly HostResult[];
  /** Whether a chosen host drops or cuts it. */
  readonly fails: boolean;
}

export interface HostsReport {
  readonly hosts: readonly HostId[];
  readonly skills: readonly SkillInHosts[];
  readonly skipped: readonly SkippedSkill[];
}

/** `skillz hosts`. With no host chosen every host is shown, but only those that lint targets can fail a skill. */
export function compareTargets(
  words: readonly string[],
  { cwd, env, chosen }: { readonly cwd: string; readonly env: Environment; readonly chosen: readonly HostId[] },
): HostsReport {
  const hosts = chosen.length > 0 ? chosen : HOST_IDS;
  const found = findTargets(words, cwd, { nested: true });
  // lint.ignore is about lint. It holds here only for a skill inside another, which nobody pointed at.
  const folders = new Set(found.targets.map(({ path }) => path));
  const isNested = (path: string): boolean => [...ancestorsOf(dirname(path))].some((folder) => folders.has(folder));
  const { targets, skipped } = withoutIgnored(found, ({ path }) => isNested(path));
  const [judge, findPlace] = [placedJudge(env), placeFinder(env)];
  const skills = targets.map((target) => {
    const skill = openTarget(target);
    const placeFor = target.kind === "folder" ? findPlace(target.path) : () => undefined;
    const results = compareHosts(hosts, skill, judge(hosts, skill, placeFor));
    const judgedFor = chosen.length > 0 ? chosen : target.config.lint.hosts;
    // A skill that is installed for some hosts only is at fault for no other, unless that one was asked about.
    const counted = chosen.length > 0 ? results : results.filter((result) => !isUnread(result));
    const fails = counted.some((result) => judgedFor.includes(result.host) && isDroppedOrCut(result));
    return { path: target.path, name: skill.name, results, fails };
  });
  return { hosts, skills, skipped };
}
