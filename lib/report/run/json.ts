import { taskRunJson } from "../../eval/run/keep.ts";
import type { SuiteResult, TaskRun } from "../../eval/run/result.ts";
import { comparisonJson } from "../comparison.ts";
import type { View } from "../reporter.ts";

/** Without the diagnostics, which are the layer's. */
export function suiteJson({ diagnostics: _, ...result }: SuiteResult, { locale, showPath }: View): object {
  const runsJson = (runs: readonly TaskRun[]): object[] => runs.map((run) => taskRunJson(run, locale));
  return {
    ...result,
    folder: result.folder && showPath(result.folder),
    since: result.since && comparisonJson(result.since, locale),
    tasks: result.tasks.map((task) => ({
      ...task,
      runs: runsJson(task.runs),
      baseline: runsJson(task.baseline),
      earlier: task.earlier && runsJson(task.earlier),
    })),
  };
}
