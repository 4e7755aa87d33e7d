import { basename } from "node:path";
import type { UnitTestReport } from "../build/test/test-targets.ts";
import { diagnosticJson } from "../core/diagnostic.ts";
import type { Message } from "../core/locale.ts";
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
  en: "There are no tests: no file matches src/**/*.test.ts.",
  zh: "没有测试：找不到匹配 src/**/*.test.ts 的文件。",
};

const INTERRUPTED_EXIT_CODE = 130;

export const testReporter: Reporter<UnitTestReport> = {
  *text({ runs, skipped }, view) {
    for (const { paths, outcome, output, diagnostics } of runs) {
      if (outcome === "fail") yield line.raw(output);
      for (const [index, path] of paths.entries()) yield* findingLines(view, path, diagnostics[index] ?? []);
    }
    yield* skippedLines(skipped);
  },

  *notices({ runs }) {
    if (runs.every(({ outcome }) => outcome === "none")) yield line.warning(NO_TESTS);
    else if (runs.some(({ runner }) => runner === "bun")) yield line.warning(NO_NODE);
  },

  json: ({ runs, skipped }, view) => ({
    skills: runs.map(({ paths: [path = ""], diagnostics, ...run }) => ({
      path: view.showPath(path),
      name: basename(path),
      ...run,
      diagnostics: diagnostics.flat().map((diagnostic) => diagnosticJson(diagnostic, view.locale)),
    })),
    skipped: skippedJson(skipped, view),
  }),

  exitCode({ runs, interrupted }) {
    if (interrupted) return INTERRUPTED_EXIT_CODE;
    return runs.some(({ outcome }) => outcome === "fail") ? 1 : 0;
  },
};
