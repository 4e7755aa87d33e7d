import type { Range } from "../../core/diagnostic.ts";
import { type DropCause, type Dropped, entryFileVerdicts } from "../../hosts/load.ts";
import type { HostId } from "../../hosts/table.ts";
import type { RuleContext } from "../context.ts";

export interface Drop extends Dropped {
  readonly host: HostId;
}

export function dropsOf({ hostResults }: RuleContext): Drop[] {
  const drops: Drop[] = [];
  for (const { host, verdict } of hostResults) if (!verdict.loads) drops.push({ ...verdict, host });
  return drops;
}

/** The chosen hosts that drop the skill for one of these causes and, where it is given, at this key. */
export function droppedFor(context: RuleContext, causes: readonly DropCause[], key?: string): HostId[] {
  return dropsOf(context)
    .filter((drop) => causes.includes(drop.cause) && (key === undefined || drop.key === key))
    .map(({ host }) => host);
}

/**
 * A host gives only its first reason to drop a skill. This puts one entry of the frontmatter to the hosts that drop
 * it, in a skill that is otherwise sound, so that each fault is laid to the hosts that mind it.
 */
export function dropsForEntry(context: RuleContext, entry: Range): Drop[] {
  const hosts = dropsOf(context).map(({ host }) => host);
  if (hosts.length === 0) return [];
  const source = context.manifest.text.slice(...entry);
  const others = ["name", "description"].filter((key) => !source.startsWith(key)).map((key) => `${key}: demo\n`);
  const bytes = Buffer.from(`---\n${others.join("")}${source}\n---\n`);
  const verdicts = entryFileVerdicts(hosts, { folderName: context.skill.name, entryName: "SKILL.md", bytes });
  return [...verdicts].flatMap(([host, verdict]) => (verdict.loads ? [] : [{ ...verdict, host }]));
}

/** Those that load the skill, but show the model another description than its author wrote. */
export function misreadBy({ hostResults }: RuleContext): HostId[] {
  return hostResults.filter(({ fidelity }) => fidelity && fidelity !== "whole").map(({ host }) => host);
}
