import type { Diagnostic } from "../../core/diagnostic.ts";
import { toSkillzError } from "../../core/errors.ts";
import { errorToDiagnostic } from "../../skill/skill.ts";
import type { Target } from "../../source/targets.ts";
import { readDataFile } from "../spec/data-file.ts";
import { readSpec } from "../spec/spec.ts";
import { type TestFiles, testFilesOf } from "../spec/test-files.ts";
import { Entry } from "./entry.ts";
import { evalsTasks } from "./evals-tasks.ts";
import type { Home } from "./inputs.ts";
import { specTasks } from "./spec-tasks.ts";
import type { Task } from "./task.ts";

export interface TaskList {
  /** Not to be run where `problems` holds an error. */
  readonly tasks: readonly Task[];
  readonly problems: readonly Diagnostic[];
}

/** A skill's tasks, from its SKILL.test.yaml and its evals/evals.json. Never throws. */
export function readTasks(target: Home & Pick<Target, "kind">): TaskList {
  let files: TestFiles;
  try {
    files = testFilesOf(target);
  } catch (error) {
    return { tasks: [], problems: [errorToDiagnostic(toSkillzError(error))] };
  }
  const spec = readSpec(files);
  const evals = [...files].filter(([path]) => /^evals\/evals\.json$/i.test(path)).map((file) => readDataFile(...file));
  const problems = [...(spec?.problems ?? []), ...evals.flatMap((source) => source.problems)];
  const tasks = [
    ...(spec ? specTasks(new Entry(spec.source, problems).at("tasks"), target) : []),
    ...evals.flatMap((source) => evalsTasks(new Entry(source, problems), target)),
  ];
  return { tasks, problems };
}
