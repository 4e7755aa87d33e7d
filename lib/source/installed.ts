// Where list, show, search and catalog look for skills, and what they find there.
import type { Message } from "../core/locale.ts";
import { type Environment, homeFolder } from "../core/platform.ts";
import { HOST_IDS, type HostId } from "../hosts/table.ts";
import { assertReadsFolders, findProjectWithSkills, hostRoots, type RootBases } from "./host-roots.ts";
import type { Root } from "./root-folders.ts";
import type { RootProblem } from "./root-problems.ts";
import { type RootedSkill, type RootsSnapshot, readRoots } from "./roots.ts";
import type { LoadedStatus } from "./survey.ts";

export interface InstalledOptions {
  readonly cwd: string;
  readonly env: Environment;
  /** Instead of the hosts' own folders. The last one wins. */
  readonly roots?: readonly Root[] | undefined;
}

export interface AvailableOptions extends InstalledOptions {
  /** Takes the skills as this host loads them. */
  readonly host?: HostId | undefined;
  /** With no host, also takes the skills of every host's plugins, below all others. */
  readonly withPlugins?: boolean;
}

export interface AvailableSkill extends RootedSkill {
  /** The host has the skill, but does not tell its model. */
  readonly hidden?: boolean;
  /** The host's settings keep its description from the model. */
  readonly nameOnly?: boolean;
}

/** What an agent would not have, and why. */
export interface Unavailable {
  readonly problems: readonly RootProblem[];
  readonly dropped: readonly { readonly host: HostId; readonly skill: RootedSkill; readonly reason: Message }[];
}

export function rootBases({ cwd, env }: InstalledOptions): RootBases {
  return { project: findProjectWithSkills(cwd), home: homeFolder(env), env };
}

/** One skill for each name, as a tolerant host reads it. */
export function findInstalled(options: InstalledOptions): RootsSnapshot {
  return readRoots<Root>({ roots: options.roots ?? hostRoots(rootBases(options)) });
}

/** Lowest precedence first. */
async function findEnabledPluginRoots(bases: RootBases): Promise<Root[]> {
  const [{ findPluginRoots }, { settingsReader }] = await Promise.all([
    import("./installed-plugins.ts"),
    import("./settings-files.ts"),
  ]);
  const settings = settingsReader(bases);
  const roots = HOST_IDS.flatMap((host) => findPluginRoots(host, settings));
  return roots.filter(({ plugin }) => !plugin.disabledBy).reverse();
}

export function toAvailable({ skill, hidden, restriction }: LoadedStatus): AvailableSkill {
  return { ...skill, hidden, nameOnly: restriction?.effect === "name-only" };
}

/** The skills that an agent would have, highest precedence first. */
export async function findAvailable(
  options: AvailableOptions,
): Promise<{ readonly skills: readonly AvailableSkill[]; readonly unavailable: Unavailable }> {
  const { host, roots } = options;
  if (!host) {
    const plugins = options.withPlugins && !roots ? await findEnabledPluginRoots(rootBases(options)) : [];
    const { skills, problems } = readRoots<Root>({ roots: roots ?? [...plugins, ...hostRoots(rootBases(options))] });
    return { skills, unavailable: { problems, dropped: [] } };
  }
  if (!roots) assertReadsFolders(host);
  const { surveyHosts } = await import("./survey.ts");
  const { installed, problems } = surveyHosts({ ...rootBases(options), hosts: [host], roots });
  const skills: AvailableSkill[] = [];
  const dropped: Unavailable["dropped"][number][] = [];
  for (const skill of installed) {
    const status = skill.hosts.get(host);
    if (status?.status === "loads") skills.push(toAvailable(status));
    else if (status?.status === "dropped") dropped.push({ host, skill, reason: status.reason });
  }
  return { skills, unavailable: { problems, dropped } };
}
