// `run --since`: gives today's tasks to today's skill, and to the skill as an earlier revision had it.
import { buildSkill } from "../../build/build.ts";
import { diagnosticMessage } from "../../core/diagnostic.ts";
import { type Files, hashFile } from "../../core/files.ts";
import type { Environment } from "../../core/platform.ts";
import type { Target } from "../../source/targets.ts";
import { judgedTask, judgeTasks, type SuiteResult } from "../run/result.ts";
import type { SuiteResults, TaskSuite } from "../run/suites.ts";
import { type Comparison, compareCases, NEW_SKILL, notCompared } from "./changes.ts";
import { withEarlierSkills } from "./earlier.ts";

export interface TaskComparer {
  readonly revision: string;
  readonly env: Environment;
  run(suites: readonly TaskSuite[]): Promise<SuiteResults>;
}

/** A skill that ships the same files as before is not run, and has no result. */
export function compareTasks(
  skills: readonly { readonly target: Target; readonly suite: TaskSuite }[],
  { revision, env, run }: TaskComparer,
): Promise<SuiteResults> {
  return withEarlierSkills({ revision, env, tested: skills.map(({ target }) => target) }, async (earlierOf) => {
    const changed: { suite: TaskSuite; paired: TaskSuite; obstacle: Comparison | undefined }[] = [];
    for (const { target, suite } of skills) {
      const earlier = earlierOf(target);
      const { staged, diagnostics = [] } = earlier ? await buildSkill(earlier, { lint: false }) : {};
      if (staged && suite.staged && areSame(staged.files, suite.staged.files)) continue;
      const error = diagnostics.find(({ severity }) => severity === "error");
      const cause = error && diagnosticMessage(error);
      const reason = cause
        ? { en: `that version does not build. ${cause.en}`, zh: `该版本无法构建。${cause.zh}` }
        : NEW_SKILL;
      changed.push({
        suite,
        paired: { ...suite, earlier: staged },
        obstacle: staged ? undefined : notCompared(revision, reason),
      });
    }
    const ran = await run(changed.map(({ paired }) => paired));
    const results = changed.flatMap(({ suite, paired, obstacle }) => {
      const result = ran.results.get(paired);
      return result
        ? [[suite, obstacle ? { ...result, since: obstacle } : withComparison(result, revision)] as const]
        : [];
    });
    return { ...ran, results: new Map(results) };
  });
}

function areSame(one: Files, other: Files): boolean {
  const listing = (files: Files): string =>
    [...files].map(([path, file]) => [path, file.executable, hashFile(file)]).join();
  return listing(one) === listing(other);
}

function withComparison(result: SuiteResult, revision: string): SuiteResult {
  const compared = result.tasks.map(({ name, file, line, earlier = [], runs }) => {
    return { title: name, file, line, before: judgedTask(earlier), after: judgedTask(runs) };
  });
  const since = compareCases(revision, compared);
  return { ...result, since, ...judgeTasks(result, (index) => since.cases[index]?.isRegression ?? true) };
}
