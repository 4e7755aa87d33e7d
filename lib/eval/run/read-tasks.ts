import { hasErrors } from "../../core/diagnostic.ts";
import { toSkillzError } from "../../core/errors.ts";
import type { Message } from "../../core/locale.ts";
import { errorToDiagnostic } from "../../skill/skill.ts";
import type { Target } from "../../source/targets.ts";
import { parseDataFile } from "../spec/data-file.ts";
import { DataNode } from "../spec/data-node.ts";
import { parseSpec } from "../spec/spec.ts";
import { listTestFiles, type TestFiles } from "../spec/test-files.ts";
import { evalsTasks } from "./evals-tasks.ts";
import type { SkillLocation } from "./inputs.ts";
import { pluginTasks } from "./plugin-tasks.ts";
import { specTasks } from "./spec-tasks.ts";
import type { TaskList } from "./task.ts";

export const NO_TASKS: Message = {
  en: "no tasks in SKILL.test.yaml or evals/evals.json",
  zh: "SKILL.test.yaml 和 evals/evals.json 中都没有任务",
};

/** A file with a mistake may well hold tasks, so it does not count as empty. */
export const hasNoTasks = ({ tasks, problems }: TaskList): boolean => tasks.length === 0 && !hasErrors(problems);

/** A skill's tasks, from its SKILL.test.yaml, its evals/ and that of its plugin. Never throws. */
export function readTasks(target: SkillLocation & Pick<Target, "kind" | "findTravel">): TaskList {
  let files: TestFiles;
  let cases: TaskList;
  try {
    files = listTestFiles(target);
    cases = pluginTasks(target);
  } catch (error) {
    return { tasks: [], problems: [errorToDiagnostic(toSkillzError(error))] };
  }
  const spec = parseSpec(files);
  const evals = [...files].filter(([path]) => /^evals\/evals\.json$/i.test(path)).map((file) => parseDataFile(...file));
  const problems = [...(spec?.problems ?? []), ...evals.flatMap((source) => source.problems), ...cases.problems];
  const tasks = [
    ...(spec ? specTasks(new DataNode(spec.source, problems).at("tasks"), target) : []),
    ...evals.flatMap((source) => evalsTasks(new DataNode(source, problems), target)),
    ...cases.tasks,
  ];
  return { tasks, problems };
}
