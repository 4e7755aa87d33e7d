import { hasErrors } from "../../core/diagnostic.ts";
import { UsageError } from "../../core/errors.ts";
import { oneLine } from "../../core/escape.ts";
import type { TaskList } from "./task.ts";

const NAMED_TASKS = 10;

const folded = (name: string): string => oneLine(name).toLowerCase();

/**
 * Leaves the tasks that `--task` names, and the skills that have one. A name is matched whole, or failing that as a
 * part, since a task without one is named by its prompt. Throws a UsageError for a name that matches none.
 */
export function withOnlyTasks<Listed extends { readonly list: TaskList }>(
  listed: readonly Listed[],
  names: readonly string[],
): readonly Listed[] {
  if (names.length === 0) return listed;
  const all = listed.flatMap(({ list }) => list.tasks);
  const chosen = new Set(
    names.flatMap((typed) => {
      const wanted = folded(typed);
      const whole = all.filter(({ name }) => folded(name) === wanted);
      const found = whole.length > 0 ? whole : all.filter(({ name }) => wanted && folded(name).includes(wanted));
      // A file with a mistake may hold the task, and that mistake is then the thing to report.
      if (found.length > 0 || listed.some(({ list }) => hasErrors(list.problems))) return found;
      throw noSuchTask(typed, [...new Set(all.map(({ name }) => `"${oneLine(name)}"`))]);
    }),
  );
  return listed
    .map((one) => ({ ...one, list: { ...one.list, tasks: one.list.tasks.filter((task) => chosen.has(task)) } }))
    .filter(({ list }) => list.tasks.length > 0 || hasErrors(list.problems));
}

function noSuchTask(typed: string, names: readonly string[]): UsageError {
  const shown = [...names.slice(0, NAMED_TASKS), ...(names.length > NAMED_TASKS ? ["…"] : [])];
  return new UsageError(
    "not_found",
    { en: `No task is named "${typed}".`, zh: `没有名为“${typed}”的任务。` },
    { hint: { en: `The tasks are ${shown.join(", ")}.`, zh: `现有的任务：${shown.join("、")}。` } },
  );
}
