// The tasks that a skill gets from cases of `claude plugin eval`, and from the evals/ of its plugin.
import { basename, join, posix } from "node:path";
import { type Diagnostic, hasErrors } from "../../core/diagnostic.ts";
import { isFolder, realPath } from "../../core/disk.ts";
import { isWithin } from "../../core/paths.ts";
import type { Target } from "../../source/targets.ts";
import { findSkillFolders } from "../../source/walk.ts";
import { parseDataFile } from "../spec/data-file.ts";
import { DataNode } from "../spec/data-node.ts";
import { listDataFiles } from "../spec/test-files.ts";
import { evalsTasks } from "./evals-tasks.ts";
import type { SkillLocation } from "./inputs.ts";
import { asWarning, type PluginCase, readPluginCase } from "./plugin-cases.ts";
import { listCaseFolders } from "./plugin-folders.ts";
import type { TaskList } from "./task.ts";

export function pluginTasks(target: SkillLocation & Pick<Target, "findTravel">): TaskList {
  const own = listCaseFolders(target.path, "evals").map((folder) => readPluginCase(folder, target));
  const travel = target.findTravel?.();
  const isInPlugin = travel?.kind === "plugin" && !["", "."].includes(travel.root);
  const shared = isInPlugin ? sharedTasks(realPath(target.path), travel.root) : [];
  const lists = [...own.map(asList), ...shared];
  return { tasks: lists.flatMap(({ tasks }) => tasks), problems: lists.flatMap(({ problems }) => problems) };
}

const asList = ({ task, problems }: PluginCase): TaskList => ({ tasks: task ? [task] : [], problems });

/** Of a plugin with several skills, a skill gets the cases that name it. `root` leads from the skill to the plugin. */
function sharedTasks(skill: string, root: string): TaskList[] {
  const [plugin, evals] = [join(skill, root), posix.join(root, "evals")];
  if (!isFolder(join(skill, evals))) return [];
  const isOnlySkill = findSkillFolders(plugin).filter(({ path }) => !isWithin(join(plugin, "evals"), path)).length < 2;
  // Before a colon, the word names the plugin.
  const name = new RegExp(`(?<![\\w-])${RegExp.escape(basename(skill))}(?![\\w-]|:\\w)`, "i");
  const isForSkill = (text: string): boolean => isOnlySkill || name.test(text);

  const cases = listCaseFolders(skill, evals).flatMap((folder) => {
    const found = readPluginCase(folder, { path: skill, workspace: plugin });
    return isForSkill(`${folder.path}\n${found.mentions}`) ? asList(found) : [];
  });
  const listed = listDataFiles(skill, `${evals}/`)
    .filter(([path]) => /\/evals\.json$/i.test(path))
    .flatMap((file) => {
      const source = parseDataFile(...file);
      const problems: Diagnostic[] = [...source.problems];
      const node = new DataNode(source, problems);
      if (!isForSkill(String(node.at("skill_name").value))) return [];
      const tasks = evalsTasks(node, { path: plugin, workspace: plugin });
      return { tasks: hasErrors(problems) ? [] : tasks, problems: problems.map(asWarning) };
    });
  return [...cases, ...listed];
}
