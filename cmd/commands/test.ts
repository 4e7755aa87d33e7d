import { defineCommand } from "../cli/command.ts";
import { withProgress } from "../cli/progress.ts";
import { ownExecutable, untilInterrupted } from "../cli/watching.ts";

export default defineCommand({
  listed: ["author", 6],
  summary: {
    en: "Run src/**/*.test.ts, and the test command of SKILL.test.yaml",
    zh: "运行 src/**/*.test.ts 和 SKILL.test.yaml 中的测试命令",
  },
  usage: "[name]",
  flags: {
    watch: { short: "w", description: { en: "Run them again on each change", zh: "文件变动时重新运行" } },
  },
  examples: ["skillz test", "skillz test daily-report --watch", "skillz test shared"],
  async run(context, [word], flags) {
    const { cwd, env, json, quiet } = context;
    const { testTargets, watchTests } = await import("../../lib/eval/test/test-targets.ts");
    if (!flags.watch)
      return withProgress(context, { label: { en: "Testing", zh: "正在测试" } }, ({ signal }) =>
        testTargets(word, { cwd, env, signal, capture: json || quiet, separately: json }),
      );
    const { WATCHING } = await import("../../lib/report/test.ts");
    const skillz = ownExecutable(context, [...(json ? ["--json"] : []), ...(quiet ? ["--quiet"] : [])]);
    const onIdle = (): void => context.terminal.note(WATCHING);
    return untilInterrupted((signal) => watchTests(word, { cwd, signal, skillz, onIdle }));
  },
  reporter: async () => (await import("../../lib/report/test.ts")).testReporter,
});
