import { inNameOrder } from "../lib/catalog/entries.ts";
import { sameFilesTest } from "../lib/compat/clarvis/same-files.ts";
import type { Copy, Standing } from "../lib/compat/clarvis/survey.ts";
import { oneLine } from "../lib/core/escape.ts";
import { type Message, translate } from "../lib/core/locale.ts";
import type { HostId } from "../lib/hosts/table.ts";
import { columns, descriptionCell } from "../lib/report/columns.ts";
import type { Context } from "./cli/command.ts";
import { homePath } from "./installed.ts";

/** All the folders that hold a skill of one name. */
export interface Listed {
  readonly name: string;
  readonly description: string;
  /** The copy of highest precedence that something loads. */
  readonly first: Copy;
  readonly copies: readonly Copy[];
  /** Whether two copies have the same files. One such shadowing another is what a plain install makes. */
  same(one: Copy, other: Copy): boolean;
}

const hostsLoading = ({ standings }: Copy): HostId[] =>
  [...standings].filter(([, { status }]) => status === "loads").map(([host]) => host);

export function listingOf(all: readonly Copy[]): Listed[] {
  const sameFiles = sameFilesTest();
  const same = (one: Copy, other: Copy): boolean => sameFiles(one.realDir, other.realDir);
  const byName = new Map<string, [Copy, ...Copy[]]>();
  for (const copy of all) {
    const known = byName.get(copy.skill.info.name);
    if (known) known.push(copy);
    else byName.set(copy.skill.info.name, [copy]);
  }
  return inNameOrder(
    [...byName].map(([name, copies]) => {
      const first = copies.find((copy) => hostsLoading(copy).length > 0) ?? copies[0];
      return { name, description: first.skill.info.description, first, copies, same };
    }),
  );
}

/** The copies that differ from one that wins over them. Under a root that no host reads, only the first wins. */
function shadowersOf(copy: Copy, { first, same }: Listed): Copy[] {
  const winners = [...copy.standings.values()].flatMap((standing) =>
    standing.status === "shadowed" ? standing.by : [],
  );
  return copy.standings.size === 0
    ? [first].filter(({ realDir }) => realDir !== copy.realDir)
    : winners.filter((by) => !same(by, copy));
}

export function listingJson(listed: Listed, { showPath, locale }: Context): object {
  const { name, description, first, copies, same } = listed;
  const standingJson = (copy: Copy, standing: Standing): object => {
    if (standing.status === "loads") return { status: "loads", hidden: standing.hidden };
    if (standing.status === "dropped") return { status: "dropped", reason: translate(standing.reason, locale) };
    return { status: "shadowed", by: showPath(standing.by.dir), identical: same(standing.by, copy) };
  };
  return {
    name,
    description,
    path: showPath(first.dir),
    scope: first.skill.info.scope,
    hosts: [...new Set(copies.flatMap(hostsLoading))],
    shadowed: copies.filter((copy) => shadowersOf(copy, listed).length > 0).map(({ dir }) => showPath(dir)),
    copies: copies.map((copy) => ({
      path: showPath(copy.dir),
      scope: copy.skill.info.scope,
      hosts: Object.fromEntries([...copy.standings].map(([host, standing]) => [host, standingJson(copy, standing)])),
    })),
  };
}

const SPARE: Message = { en: "unused: an identical copy wins", zh: "未使用：另一份相同的副本优先" };

export function listingText(listed: Listed, context: Context): string {
  const { paint, say } = context.terminal;
  const rows = listed.copies.flatMap((copy) => {
    const loading = hostsLoading(copy).join(", ");
    const remarks = [...(loading ? [loading] : []), ...troublesOf(copy, listed, context).map(paint.yellow)];
    const [head = copy.standings.size > 0 ? paint.dim(say(SPARE)) : "", ...rest] = remarks;
    return [[oneLine(homePath(context, copy.dir)), head], ...rest.map((remark) => ["", remark])];
  });
  return `${paint.bold(oneLine(listed.name))}  ${paint.dim(descriptionCell(listed.description))}\n${columns(rows, "  ")}`;
}

/** One line for each cause, with the hosts that it concerns. */
function troublesOf(copy: Copy, listed: Listed, context: Context): string[] {
  const { say } = context.terminal;
  const shadowedBy = ({ dir }: Copy): Message => {
    const path = oneLine(homePath(context, dir));
    return { en: `shadowed by ${path}`, zh: `被 ${path} 遮蔽` };
  };
  const shadowers = shadowersOf(copy, listed);
  if (copy.standings.size === 0) return shadowers.map((by) => say(shadowedBy(by)));
  const causes = new Map<string, HostId[]>();
  const note = (host: HostId, cause: Message): void =>
    void causes.set(say(cause), [...(causes.get(say(cause)) ?? []), host]);
  for (const [host, standing] of copy.standings) {
    if (standing.status === "dropped") {
      note(host, { en: `dropped, because ${standing.reason.en}`, zh: `不加载，因为${standing.reason.zh}` });
    } else if (standing.status === "shadowed" && shadowers.includes(standing.by)) note(host, shadowedBy(standing.by));
  }
  return [...causes].map(([cause, hosts]) => `${hosts.join(", ")}: ${cause}`);
}
