import { sameFilesTest } from "../lib/compat/clarvis/same-files.ts";
import type { Copy, Standing } from "../lib/compat/clarvis/survey.ts";
import { resolveRealPath } from "../lib/core/disk.ts";
import type { Message } from "../lib/core/locale.ts";
import { loadSkill } from "../lib/hosts/load.ts";
import type { HostId } from "../lib/hosts/table.ts";
import type { Placement } from "../lib/install/install.ts";
import { skillOf } from "../lib/skill/skill.ts";
import type { StagedSkill } from "../lib/skill/stage.ts";
import type { Context } from "./cli/command.ts";
import { homePath } from "./installed.ts";

/** Why some hosts will not use a skill that was installed for them. */
export interface Warning {
  readonly hosts: readonly HostId[];
  readonly message: Message;
}

/** One warning for each reason. */
export function warningsOf(name: string, reasons: Iterable<readonly [HostId, Message]>): Warning[] {
  const groups = new Map<string, { hosts: HostId[]; reason: Message }>();
  for (const [host, reason] of reasons)
    groups.set(reason.en, { hosts: [...(groups.get(reason.en)?.hosts ?? []), host], reason });
  return [...groups.values()].map(({ hosts, reason }) => ({
    hosts,
    message: {
      en: `${hosts.join(", ")} will not load ${name}: ${reason.en}.`,
      zh: `${hosts.join("、")} 不会加载 ${name}：${reason.zh}。`,
    },
  }));
}

/** From the files alone, which is all that a dry run has. */
export function* reasonsInFiles({ name, files }: StagedSkill, hosts: readonly HostId[]): Generator<[HostId, Message]> {
  for (const [host, verdict] of loadSkill(hosts, skillOf(files, { folderName: name }))) {
    if (!verdict.loads) yield [host, verdict.reason];
  }
}

/** From the disk, where another skill of that name may win. */
export function* reasonsOnDisk(
  context: Context,
  placements: readonly Placement[],
  copies: readonly Copy[],
  hosts: readonly HostId[],
): Generator<[HostId, Message]> {
  const same = sameFilesTest();
  const folders = placements.map(({ path }) => resolveRealPath(path));
  const placed = copies.filter(({ realDir }) => folders.includes(realDir));
  const reasonOf = (copy: Copy, standing: Standing): Message | undefined => {
    if (standing.status === "dropped") return standing.reason;
    if (standing.status === "loads" || same(standing.by.realDir, copy.realDir)) return undefined;
    const path = homePath(context, standing.by.dir);
    return { en: `it is shadowed by ${path}`, zh: `它被 ${path} 遮蔽` };
  };
  for (const host of hosts) {
    const reasons = placed.flatMap((copy) => {
      const standing = copy.standings.get(host);
      return standing ? [reasonOf(copy, standing)] : [];
    });
    if (reasons[0] && reasons.every(Boolean)) yield [host, reasons[0]];
  }
}
