import { basename } from "node:path";
import type { Tested } from "../../lib/build/test/prepare.ts";
import type { Context } from "../cli/command.ts";
import { defineCommand } from "../cli/command.ts";
import { NO_NODE, selfOf, untilInterrupted, WATCHING } from "../cli/watching.ts";

export default defineCommand({
  listed: ["author", 6],
  summary: { en: "Run the unit tests, src/**/*.test.ts", zh: "运行单元测试 src/**/*.test.ts" },
  usage: "[name]",
  flags: { watch: { short: "w", description: { en: "Run them again on each change", zh: "文件变动时重新运行" } } },
  examples: ["skillz test", "skillz test daily-report --watch", "skillz test shared"],
  async run(context, words, flags) {
    const { testedPackages } = await import("../../lib/build/test/packages.ts");
    const { refreshEditorTypes } = await import("../../lib/build/types.ts");
    const packages = testedPackages(words[0], context.cwd);
    await refreshEditorTypes(packages.map(({ workspace }) => workspace));
    return untilInterrupted((signal) =>
      flags.watch ? testOnChange(context, packages, words, signal) : testOnce(context, packages, signal),
    );
  },
});

async function testOnce(context: Context, packages: readonly Tested[], signal: AbortSignal): Promise<boolean | number> {
  const { env, json, quiet, locale, terminal, showPath } = context;
  const { findNode } = await import("../../lib/build/node.ts");
  const { testFilesOf } = await import("../../lib/build/test/prepare.ts");
  const { runUnitTests } = await import("../../lib/build/test/run.ts");
  const { diagnosticJson } = await import("../../lib/report/findings.ts");
  const { reportFindings } = await import("../build-report.ts");

  if (packages.every((tested) => testFilesOf(tested).length === 0)) {
    terminal.warn({
      en: "There are no tests: no file matches src/**/*.test.ts.",
      zh: "没有测试：找不到匹配 src/**/*.test.ts 的文件。",
    });
  } else if (!findNode(env)) terminal.warn(NO_NODE);

  if (!json) {
    const { outcome, diagnostics, output } = await runUnitTests(packages, { env, capture: quiet, signal });
    if (outcome === "fail") terminal.raw(output);
    for (const [index, { path }] of packages.entries()) reportFindings(context, path, diagnostics[index] ?? []);
    return signal.aborted ? 130 : outcome !== "fail";
  }
  const skills = [];
  for (const tested of packages) {
    const { diagnostics, ...run } = await runUnitTests([tested], { env, capture: true, signal });
    const findings = diagnostics.flat().map((diagnostic) => diagnosticJson(diagnostic, locale));
    skills.push({ path: showPath(tested.path), name: basename(tested.path), ...run, diagnostics: findings });
  }
  terminal.json({ skills });
  return signal.aborted ? 130 : skills.every(({ outcome }) => outcome !== "fail");
}

async function testOnChange(
  context: Context,
  packages: readonly Tested[],
  words: readonly string[],
  signal: AbortSignal,
): Promise<boolean> {
  const { cwd, json, quiet, terminal } = context;
  const { watchSources } = await import("../../lib/build/test/watch.ts");
  const { runProcess } = await import("../../lib/core/process.ts");
  const args = ["test", ...(json ? ["--json"] : []), ...(quiet ? ["--quiet"] : []), "--", ...words];
  await watchSources(packages, signal, async () => {
    // Bun's resolver never forgets, so each run has a process of its own.
    await runProcess(selfOf(context), args, { cwd, signal });
    if (!signal.aborted) terminal.note(WATCHING);
  });
  return true;
}
