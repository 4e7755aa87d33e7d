// Why some hosts will not use a skill that was installed for them.
import { resolveRealPath } from "../core/disk.ts";
import type { Message } from "../core/locale.ts";
import { hostVerdicts } from "../hosts/load.ts";
import type { HostId } from "../hosts/table.ts";
import { skillOf } from "../skill/skill.ts";
import type { StagedSkill } from "../skill/stage.ts";
import { type InstalledOptions, rootBases } from "../source/installed.ts";
import { sameFilesChecker } from "../source/same-files.ts";
import { type InstalledSkill, surveyHosts } from "../source/survey.ts";
import type { Placement } from "./install.ts";

export type NotLoadedCause = { readonly reason: Message } | { readonly shadowedBy: string };

export interface HostWarning {
  readonly hosts: readonly HostId[];
  readonly cause: NotLoadedCause;
}

function groupByCause(hosts: readonly HostId[], causeFor: (host: HostId) => NotLoadedCause | undefined): HostWarning[] {
  const groups = new Map<string, HostWarning>();
  for (const host of hosts) {
    const cause = causeFor(host);
    const key = JSON.stringify(cause);
    if (cause) groups.set(key, { hosts: [...(groups.get(key)?.hosts ?? []), host], cause });
  }
  return [...groups.values()];
}

/** From the files alone, which is all that a dry run has. */
export function predictWarnings({ name, files }: StagedSkill, hosts: readonly HostId[]): HostWarning[] {
  const verdicts = hostVerdicts(hosts, skillOf(files, { folderName: name }));
  return groupByCause(hosts, (host) => {
    const verdict = verdicts.get(host);
    return verdict && !verdict.loads ? { reason: verdict.reason } : undefined;
  });
}

/** Reads the hosts' folders once, where another skill of the same name may win, and then answers for each skill. */
export function surveyWarnings(
  hosts: readonly HostId[],
  options: InstalledOptions,
): (placements: readonly Placement[]) => HostWarning[] {
  const byRealPath = Map.groupBy(surveyHosts({ ...rootBases(options), hosts }).installed, ({ realPath }) => realPath);
  const haveSameFiles = sameFilesChecker();

  /** `copies` are those that were just installed, which need no comparing. */
  function findCause(
    copy: InstalledSkill,
    host: HostId,
    copies: readonly InstalledSkill[],
  ): NotLoadedCause | undefined {
    const status = copy.hosts.get(host);
    if (status?.status === "dropped") return { reason: status.reason };
    if (status?.status === "disabled") {
      const { setting, file } = status.restriction;
      return { reason: { en: `${setting} in ${file} turns it off`, zh: `${file} 中的 ${setting} 停用了它` } };
    }
    if (status?.status !== "shadowed" || copies.includes(status.by)) return undefined;
    return haveSameFiles(status.by.realPath, copy.realPath) ? undefined : { shadowedBy: status.by.path };
  }

  return (placements) => {
    const copies = placements.flatMap(({ path }) => byRealPath.get(resolveRealPath(path)) ?? []);
    return groupByCause(hosts, (host) => {
      const causes = copies.filter((copy) => copy.hosts.has(host)).map((copy) => findCause(copy, host, copies));
      return causes.every(Boolean) ? causes[0] : undefined;
    });
  };
}
