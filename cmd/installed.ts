// The old shapes, until install and uninstall use lib/source.
import type { Copy } from "../lib/compat/clarvis/survey.ts";
import type { HostId } from "../lib/hosts/table.ts";
import { findInstalled, rootBases } from "../lib/source/installed.ts";
import { type InstalledSkill, surveyHosts } from "../lib/source/survey.ts";
import type { Context } from "./cli/command.ts";

export const homePath = ({ view }: Context, path: string): string => view.homePath(path);

const toCopy = ({ path, realPath, hosts }: InstalledSkill): Copy => ({
  dir: path,
  realDir: realPath,
  standings: new Map(
    [...hosts].map(([host, it]) => [host, it.status === "shadowed" ? { ...it, by: toCopy(it.by) } : it]),
  ),
});

export function survey(context: Context, hosts: readonly HostId[]): Promise<{ copies: Copy[] }> {
  return Promise.resolve({ copies: surveyHosts({ ...rootBases(context), hosts }).installed.map(toCopy) });
}

export function installedSkills(context: Context) {
  const skills = findInstalled(context).skills.map(({ name, path, shadowed }) => ({
    info: { name, dir: path, shadowed: shadowed.map((other) => ({ dir: other.path })) },
  }));
  return { skills };
}
