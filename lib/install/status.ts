// The work of `skillz status`. It writes and fetches nothing.
import { basename } from "node:path";
import { UsageError } from "../core/errors.ts";
import { compareText } from "../core/paths.ts";
import { homeFolder } from "../core/platform.ts";
import { closest, didYouMean } from "../core/suggest.ts";
import type { AnyHostId } from "../hosts/folders.ts";
import type { Receipt } from "../place/receipt.ts";
import { type HostAnswer, hostAnswerer, unusableFolderName } from "../source/host-answers.ts";
import { assertReadsFolders, findPresentHosts } from "../source/host-roots.ts";
import type { InstalledOptions } from "../source/installed.ts";
import { type ListedFolder, listInstalled } from "../source/list-installed.ts";
import type { MisplacedSkill } from "../source/misplaced.ts";
import type { RootProblem } from "../source/root-problems.ts";
import { sameFilesChecker } from "../source/same-files.ts";
import { listWorkspaceSkillNames } from "../source/workspace.ts";
import { findInstallProject, findSkillLockPath } from "./destinations.ts";
import { type Drift, findDrift } from "./drift.ts";
import { findEditedBySkillsLock, findMissingBySkillsLock } from "./skills-lock-drift.ts";

export interface StatusRequest extends Omit<InstalledOptions, "roots"> {
  /** None means every host that reads folders here. */
  readonly hosts: readonly AnyHostId[];
}

export interface SkillCopy extends ListedFolder {
  /** Where skillz wrote it. */
  readonly receipt: Receipt | undefined;
}

export interface SkillStatus {
  readonly name: string;
  readonly copies: readonly SkillCopy[];
  /** The copies by their content, where that is not one. */
  readonly versions: readonly (readonly SkillCopy[])[];
  readonly drifts: readonly Drift[];
  readonly misplaced: readonly MisplacedSkill[];
  readonly answers: readonly HostAnswer[];
  /** Whether the workspace has a skill of this name to install. */
  readonly isInWorkspace: boolean;
}

export interface StatusReport {
  /** Whether the skills were asked for by name. */
  readonly isNamed: boolean;
  readonly skills: readonly SkillStatus[];
  readonly problems: readonly RootProblem[];
  /** Whether a copy differs from the lock or from its receipt, or could not be compared with them. */
  readonly fails: boolean;
}

/** All that a user may call a copy: by its frontmatter, by its folder, or as a host does. */
function namesOf({ skill }: ListedFolder): string[] {
  const prefix = skill.root.plugin?.prefix ?? "";
  return [skill.name, basename(skill.path)].flatMap((name) => [name, prefix + name]);
}

export async function readStatus(typed: readonly string[], request: StatusRequest): Promise<StatusReport> {
  const { cwd, env } = request;
  const bases = { project: findInstallProject(request), home: homeFolder(env), env };
  const chosen = request.hosts.length > 0 ? request.hosts : undefined;
  const presentHosts = findPresentHosts(bases);
  chosen?.forEach(assertReadsFolders);
  // Other hosts' folders are read too, since that is where a skill lies that this host cannot see.
  const listing = listInstalled({ cwd, env, hosts: [...new Set([...presentHosts, ...request.hosts])] }, bases);
  const folders = new Map(listing.skills.map(({ name, folders }) => [name, folders]));
  const allFolders = [...folders.values()].flat();
  const nameAt = new Map(allFolders.map(({ skill }) => [skill.path, skill.name]));

  // The last part, so that a skill's path and its /command are names too.
  const words = new Set(typed.map((word) => basename(word).toLowerCase()));
  const isTyped = (name: string): boolean => words.has(name.toLowerCase());
  const matched = allFolders.filter((folder) => namesOf(folder).some(isTyped));
  const wanted = new Set(matched.flatMap(namesOf));
  const isWanted = (name: string): boolean => words.size === 0 || isTyped(name) || wanted.has(name);

  // In the home folder, the project's lock is the user's.
  const scopes =
    findSkillLockPath(request) === findSkillLockPath({ ...request, global: true }) ? [true] : [false, true];
  const found = await Promise.all(
    scopes.map((global) => findDrift({ cwd, env, global, hosts: chosen, presentHosts, isWanted })),
  );
  const receipts = new Map(found.flatMap((report) => [...report.receipts]));
  const isInView = ({ skill }: ListedFolder): boolean => !chosen || chosen.some((host) => skill.hosts.has(host));
  const inProject = new Set(
    allFolders.flatMap(({ skill }) => (skill.root.scope === "user" ? [] : basename(skill.path))),
  );
  const own = found.flatMap((report) => report.drifts);
  const drifts = [
    ...own,
    ...findEditedBySkillsLock(
      (words.size > 0 ? matched : allFolders).filter(
        (folder) => isInView(folder) && !receipts.has(folder.skill.realPath),
      ),
    ),
    ...findMissingBySkillsLock(bases, (name) => inProject.has(name)),
  ];
  const driftsOf = Map.groupBy(drifts, ({ name, path }) => nameAt.get(path) ?? name);
  const misplacedOf = Map.groupBy(listing.misplaced, ({ name }) => name);
  const unusable = listing.problems.flatMap(({ file }) => unusableFolderName(file) ?? []);
  const inWorkspace = words.size > 0 ? listWorkspaceSkillNames(cwd) : [];
  const known = [
    ...new Set([...folders.keys(), ...driftsOf.keys(), ...misplacedOf.keys(), ...unusable, ...inWorkspace]),
  ];
  const answered = new Set([...known, ...wanted].map((name) => name.toLowerCase()));
  const unknown = [...words].find((word) => !answered.has(word));
  if (unknown !== undefined) throw noSuchSkill(unknown, known);

  const answer = hostAnswerer(listing, chosen ?? presentHosts, bases);
  const haveSameFiles = sameFilesChecker();
  const skills = known
    .filter(isWanted)
    .sort(compareText)
    .map((name): SkillStatus => {
      const copies = (folders.get(name) ?? []).map((folder) => ({
        ...folder,
        receipt: receipts.get(folder.skill.realPath),
      }));
      const missing = (driftsOf.get(name) ?? []).flatMap(({ kind, path }) => (kind === "missing" ? path : []));
      return {
        name,
        copies,
        versions: groupByContent(copies.filter(isInView), haveSameFiles),
        drifts: driftsOf.get(name) ?? [],
        misplaced: misplacedOf.get(name) ?? [],
        answers: answer(name, copies, missing),
        isInWorkspace: inWorkspace.includes(name),
      };
    });
  const unchecked = found.flatMap((report) => report.problems);
  const isExplained = ({ file }: RootProblem): boolean => unusableFolderName(file) !== undefined;
  return {
    isNamed: words.size > 0,
    skills,
    problems: [...listing.problems.filter((problem) => !isExplained(problem)), ...unchecked],
    fails: unchecked.length > 0 || own.some(({ against }) => against !== "source"),
  };
}

/** A plugin's skill only shares a name with the others, unless a host has to choose between them. */
function groupByContent(
  copies: readonly SkillCopy[],
  haveSameFiles: ReturnType<typeof sameFilesChecker>,
): SkillCopy[][] {
  const groups: SkillCopy[][] = [];
  for (const copy of copies.filter(({ skill, conflicts }) => !skill.root.plugin || conflicts.length > 0)) {
    const group = groups.find(([first]) => first && haveSameFiles(first.skill.realPath, copy.skill.realPath));
    if (group) group.push(copy);
    else groups.push([copy]);
  }
  return groups.length > 1 ? groups : [];
}

function noSuchSkill(name: string, known: readonly string[]): UsageError {
  const meant = closest(name, known);
  const install = {
    en: "skillz list shows what is installed, and skillz install <source> adds a skill.",
    zh: "skillz list 可列出已安装的技能，skillz install <source> 可安装技能。",
  };
  return new UsageError(
    "no_skill",
    {
      en: `No host's folder, plugin or lock has a skill named "${name}".`,
      zh: `各宿主的文件夹、插件和锁文件中都没有名为“${name}”的技能。`,
    },
    { hint: meant ? didYouMean(meant) : install },
  );
}
