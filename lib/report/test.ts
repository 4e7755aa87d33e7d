import { basename } from "node:path";
import { diagnosticJson } from "../core/diagnostic.ts";
import type { Message } from "../core/locale.ts";
import type { TestCommandRun, UnitTestReport } from "../eval/test/test-targets.ts";
import { findingLines } from "./folder-findings.ts";
import { line, type Reporter } from "./reporter.ts";
import { skippedJson, skippedLines } from "./skipped.ts";

export const WATCHING: Message = {
  en: "Watching for changes. Press Ctrl-C to stop.",
  zh: "正在监听文件变动，按 Ctrl-C 退出。",
};

export const NO_NODE: Message = {
  en: "Node 18 or later was not found, so the Bun inside skillz runs the code. A built skill needs Node, which may behave differently.",
  zh: "未找到 Node 18 或更高版本，改用 skillz 内置的 Bun 运行。构建后的技能需要 Node，其行为可能有所不同。",
};

const NO_TESTS: Message = {
  en: "There are no tests: no file matches src/**/*.test.ts, and no SKILL.test.yaml has a test command.",
  zh: "没有测试：找不到匹配 src/**/*.test.ts 的文件，SKILL.test.yaml 中也没有 test 命令。",
};

const hasFailed = ({ diagnostics }: TestCommandRun): boolean => diagnostics.length > 0;

export const testReporter: Reporter<UnitTestReport> = {
  *text({ runs, commands, skipped }, view) {
    for (const { paths, outcome, output, diagnostics } of runs) {
      if (outcome === "fail") yield line.raw(output);
      for (const [index, path] of paths.entries()) yield* findingLines(view, path, diagnostics[index] ?? []);
    }
    for (const { path, diagnostics, output } of commands.filter(hasFailed)) {
      yield line.raw(output);
      yield* findingLines(view, path, diagnostics);
    }
    yield* skippedLines(skipped);
  },

  *notices({ runs, commands }) {
    const ran = runs.filter(({ outcome }) => outcome !== "none");
    if (ran.length + commands.length === 0) yield line.warning(NO_TESTS);
    if (ran.some(({ runner }) => runner === "bun")) yield line.warning(NO_NODE);
  },

  json: ({ runs, commands, skipped }, view) => ({
    skills: runs.map(({ paths: [path = ""], diagnostics, ...run }) => {
      const own = commands.find((command) => command.path === path);
      const all = [...diagnostics.flat(), ...(own?.diagnostics ?? [])];
      return {
        path: view.showPath(path),
        name: basename(path),
        ...run,
        ...(own && {
          command: own.command,
          outcome: hasFailed(own) || run.outcome === "fail" ? "fail" : "pass",
          output: run.output + own.output,
        }),
        diagnostics: all.map((diagnostic) => diagnosticJson(diagnostic, view.locale)),
      };
    }),
    skipped: skippedJson(skipped, view),
  }),

  exitCode({ runs, commands, interrupted }) {
    if (interrupted) return interrupted.exitCode ?? 1;
    return runs.some(({ outcome }) => outcome === "fail") || commands.some(hasFailed) ? 1 : 0;
  },
};
