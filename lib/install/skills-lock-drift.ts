// How the copies that `npx skills` installed differ from its lock, which is only read.
import { basename, join } from "node:path";
import { SHARED_DIRECTORY } from "../hosts/table.ts";
import type { RootBases } from "../source/host-roots.ts";
import { hashAsSkills, readSkillsLock, skillsFolderName } from "../source/install-records.ts";
import type { ListedFolder } from "../source/list-installed.ts";
import { entriesAt, settingsReader } from "../source/settings-files.ts";
import type { Drift } from "./drift.ts";

/** That installer makes one copy, and links the others to it. */
export function findEditedBySkillsLock(folders: readonly ListedFolder[]): Drift[] {
  const byRealPath = Map.groupBy(
    folders.filter(({ record }) => record?.hash),
    ({ skill }) => skill.realPath,
  );
  return [...byRealPath].flatMap(([realPath, copies]): Drift[] => {
    const copy = copies.find(({ skill }) => skill.path === realPath) ?? copies[0];
    if (!copy || tryHashing(realPath) === copy.record?.hash) return [];
    const { path } = copy.skill;
    return [{ name: basename(path), path, kind: "edited", against: "skills-lock", command: undefined }];
  });
}

/** A folder that cannot be read in full is not what was installed. */
function tryHashing(folder: string): string | undefined {
  try {
    return hashAsSkills(folder);
  } catch {
    return undefined;
  }
}

/** Only for the project: the user's lock keeps the entries of skills that were removed by hand. */
export function findMissingBySkillsLock(bases: RootBases, isInstalled: (folderName: string) => boolean): Drift[] {
  const command = ["npx", "skills", "experimental_install"];
  return entriesAt(readSkillsLock(settingsReader(bases), "workspace").data, "skills")
    .map(([name]) => skillsFolderName(name))
    .filter((name) => name !== "" && !isInstalled(name))
    .map((name) => ({
      name,
      path: join(bases.project, SHARED_DIRECTORY, name),
      kind: "missing",
      against: "skills-lock",
      command,
    }));
}
