// The installed skills by name, with the hosts that load each folder.
import { inNameOrder } from "../catalog/entries.ts";
import type { AnyHostId } from "../hosts/folders.ts";
import { assertReadsFolders, findPresentHosts, type RootBases } from "./host-roots.ts";
import { type InstallRecord, recordFinder } from "./install-records.ts";
import { type InstalledOptions, rootBases } from "./installed.ts";
import { findMisplaced, type MisplacedSkill } from "./misplaced.ts";
import type { RootProblem } from "./root-problems.ts";
import { sameFilesChecker } from "./same-files.ts";
import { settingsReader } from "./settings-files.ts";
import { type InstalledSkill, surveyHosts } from "./survey.ts";

export interface ListedFolder {
  readonly skill: InstalledSkill;
  readonly loadedBy: readonly AnyHostId[];
  /** What another installer has on record of it. */
  readonly record: InstallRecord | undefined;
  /** The folders that win over it and have other files. */
  readonly conflicts: readonly InstalledSkill[];
}

/** All the folders that hold a skill of one name. */
export interface ListedSkill {
  readonly name: string;
  readonly description: string;
  /** The folder of highest precedence that some host loads. */
  readonly first: InstalledSkill;
  readonly folders: readonly ListedFolder[];
}

export interface InstalledListing {
  /** In name order. */
  readonly skills: readonly ListedSkill[];
  readonly problems: readonly RootProblem[];
  readonly misplaced: readonly MisplacedSkill[];
}

/** No host means every host, or with `roots`, none: the folders are then only read and ranked. */
export function listInstalled(
  options: InstalledOptions & { readonly hosts: readonly AnyHostId[] },
  bases: RootBases = rootBases(options),
): InstalledListing {
  const { roots } = options;
  if (!roots) options.hosts.forEach(assertReadsFolders);
  const hosts = roots || options.hosts.length > 0 ? options.hosts : findPresentHosts(bases);
  const { installed, problems } = surveyHosts({ ...bases, hosts, roots });

  const byName = new Map<string, [InstalledSkill, ...InstalledSkill[]]>();
  for (const skill of installed) {
    const namesakes = byName.get(skill.name);
    if (namesakes) namesakes.push(skill);
    else byName.set(skill.name, [skill]);
  }
  const haveSameFiles = sameFilesChecker();
  const records = settingsReader(bases);
  const findRecord = recordFinder(records);
  const skills = Array.from(byName, ([name, namesakes]): ListedSkill => {
    const first = namesakes.find((skill) => hostsLoading(skill).length > 0) ?? namesakes[0];
    const folders = namesakes.map((skill): ListedFolder => {
      const winners = [...skill.hosts.values()].flatMap((status) => (status.status === "shadowed" ? status.by : []));
      const conflicts =
        skill.hosts.size === 0
          ? [first].filter(({ realPath }) => realPath !== skill.realPath)
          : winners.filter(({ realPath }) => !haveSameFiles(realPath, skill.realPath));
      return { skill, loadedBy: hostsLoading(skill), record: roots ? undefined : findRecord(skill), conflicts };
    });
    return { name, description: first.description, first, folders };
  });
  return {
    skills: inNameOrder(skills),
    problems: [...problems, ...records.problems],
    misplaced: roots ? [] : findMisplaced(bases, hosts),
  };
}

const hostsLoading = ({ hosts }: InstalledSkill): AnyHostId[] =>
  [...hosts].filter(([, { status }]) => status === "loads").map(([host]) => host);
