import { join } from "node:path";
import { buildSkill } from "../../build/build.ts";
import { findNode } from "../../build/node.ts";
import { sharedPackageIn } from "../../build/test/packages.ts";
import { runUnitTests } from "../../build/test/run.ts";
import { checkTypes } from "../../build/typecheck.ts";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { toSkillzError } from "../../core/errors.ts";
import { type Message, plural } from "../../core/locale.ts";
import { relativePosix } from "../../core/paths.ts";
import type { Environment } from "../../core/platform.ts";
import { applyTargetSettings } from "../../lint/author-settings.ts";
import { withoutModelKeys } from "../../model/keys.ts";
import { BUNDLE_FILE, BUNDLE_SOURCE } from "../../skill/shipping.ts";
import { errorToDiagnostic, type Skill } from "../../skill/skill.ts";
import type { StagedSkill } from "../../skill/stage.ts";
import type { Target } from "../../source/targets.ts";
import { clip } from "../clip.ts";
import { distinctDiagnostics, emptyLayer, findingsLayer, type Layer, type Layers, skippedLayer } from "../layers.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { findMissingRunner, readTestCommand, runTestCommand, TEST_MINUTES } from "../test/command.ts";
import { startScript } from "./start.ts";

const TEST_OUTPUT = 32_000;

const NO_SOURCES = emptyLayer({ en: `no ${BUNDLE_SOURCE}`, zh: `没有 ${BUNDLE_SOURCE}` });
const NO_TESTS: Layers["tests"] = emptyLayer({
  en: `no ${BUNDLE_SOURCE}, and no test command in SKILL.test.yaml`,
  zh: `没有 ${BUNDLE_SOURCE}，SKILL.test.yaml 中也没有 test 命令`,
});
const IGNORED = skippedLayer({ en: "lint.ignore covers it", zh: "已被 lint.ignore 忽略" });
export const NOT_BUILT: Message = { en: "the skill does not build", zh: "技能无法构建" };

export interface LocalSettings {
  readonly env: Environment;
  readonly signal: AbortSignal;
  /** Without confinement: the script runs as it will for its user. */
  openUnconfined(): Promise<Sandbox>;
}

export interface LocalResult {
  readonly skill: Skill;
  readonly staged: StagedSkill | undefined;
  readonly layers: Omit<Layers, "syntax" | "trigger" | "run">;
}

/** The layers that need no model. `linted` is undefined for a skill that lint ignores. Only an abort is thrown. */
export async function checkLocally(
  target: Target,
  linted: readonly Diagnostic[] | undefined,
  options: LocalSettings,
): Promise<LocalResult> {
  const { signal } = options;
  // Built without lint, so that the script is still tested where the text has an error.
  const { skill, staged, diagnostics, inputs } = await buildSkill(target, { lint: false });
  const guarded = async <Result>(layer: () => Promise<Layer<Result>>): Promise<Layer<Result>> => {
    const found = await layer().catch(
      (error): Layer => ({ ...findingsLayer([errorToDiagnostic(toSkillzError(error))]), outcome: "error" }),
    );
    signal.throwIfAborted();
    return found;
  };
  const layers = {
    lint: linted ? findingsLayer(distinctDiagnostics([...linted, ...diagnostics])) : IGNORED,
    types: skill.hasBundle ? await guarded(() => typesLayer(target, signal)) : NO_SOURCES,
    tests: await guarded(() => testsLayer(target, skill.hasBundle && inputs, options)),
    start: staged ? await guarded(() => startLayer(staged, skill.hasBundle, options)) : skippedLayer(NOT_BUILT),
  };
  return { skill, staged, layers };
}

async function typesLayer(target: Target, signal: AbortSignal): Promise<Layer> {
  const found = await checkTypes(target, signal);
  return findingsLayer(applyTargetSettings(target, found));
}

/** The unit tests of the sources, then the test command. `inputs` is false for a skill with no sources. */
async function testsLayer(
  target: Target,
  inputs: readonly string[] | false,
  options: LocalSettings,
): Promise<Layers["tests"]> {
  const unit = inputs ? await unitTestsLayer(target, inputs, options) : NO_TESTS;
  const { command, problems } = readTestCommand(target);
  const diagnostics = [...unit.diagnostics, ...problems];
  if (problems.length > 0) return { ...unit, outcome: "fail", reason: undefined, diagnostics };
  if (!command) return unit;
  const missing = findMissingRunner(command, options.env);
  if (missing) {
    const reason = { en: `no ${missing} on the PATH for the test command`, zh: `PATH 中没有测试命令所需的 ${missing}` };
    return unit.outcome === "fail" ? unit : skippedLayer(reason);
  }
  const { failure, output } = await runTestCommand(command, { ...options, capture: true });
  if (!failure) return unit.outcome === "skip" ? findingsLayer([]) : unit;
  return { ...findingsLayer([...diagnostics, failure]), output: (unit.output ?? "") + output };
}

async function unitTestsLayer(
  target: Target,
  inputs: readonly string[],
  { env, signal }: LocalSettings,
): Promise<Layers["tests"]> {
  const deadline = AbortSignal.timeout(TEST_MINUTES * 60_000);
  const options = { env: withoutModelKeys(env), capture: true, signal: AbortSignal.any([signal, deadline]) };
  const packages = [target, ...sharedPackageIn(inputs, target.workspace)];
  const { outcome, diagnostics, passed, failed, output } = await runUnitTests(packages, options);
  if (outcome === "none") return emptyLayer({ en: "no src/**/*.test.ts", zh: "没有 src/**/*.test.ts" });
  if (outcome === "pass") return { outcome, diagnostics: [], result: { passed, failed } };
  const uncompiled = packages.flatMap(({ path }, index) =>
    (diagnostics[index] ?? []).map((found) => ({ ...found, file: relativePosix(target.path, join(path, found.file)) })),
  );
  if (uncompiled.length > 0) return findingsLayer(uncompiled);
  const message = deadline.aborted
    ? {
        en: `The unit tests did not end within ${TEST_MINUTES} minutes.`,
        zh: `单元测试未能在 ${TEST_MINUTES} 分钟内结束。`,
      }
    : failed > 0
      ? { en: `${plural(failed, "unit test")} failed.`, zh: `有 ${failed} 个单元测试失败。` }
      : { en: "The unit tests failed.", zh: "单元测试失败。" };
  const failure: Diagnostic = { rule: "test-failed", severity: "error", file: BUNDLE_SOURCE, message };
  return { outcome: "fail", diagnostics: [failure], output: clip(output, TEST_OUTPUT), result: { passed, failed } };
}

async function startLayer(
  staged: StagedSkill,
  hasSources: boolean,
  { env, signal, openUnconfined }: LocalSettings,
): Promise<Layers["start"]> {
  // Only the bundle is started. Any other script might ignore --help and do its real work, such as deleting files.
  if (!staged.files.has(BUNDLE_FILE))
    return emptyLayer({ en: `no ${BUNDLE_FILE} to start`, zh: `没有可启动的 ${BUNDLE_FILE}` });
  const version = findNode(withoutModelKeys(env))?.version;
  const sandbox = await openUnconfined();
  const node = sandbox.interpreters.find(({ names }) => names.includes("node"));
  if (!version || !node)
    return skippedLayer({ en: "no Node 18 or later on the PATH", zh: "PATH 中没有 Node 18 或更高版本" });
  const started = await startScript(staged, node.executable, sandbox, signal);
  const result = { nodeVersion: version };
  if (!started.failure) return { outcome: "pass", diagnostics: [], result };
  const file = hasSources ? BUNDLE_SOURCE : BUNDLE_FILE;
  const hint = {
    en: "It was started with --help, away from the project and with an empty environment. Read settings and files when a command runs, not on load.",
    zh: "它是在远离项目、环境变量为空的条件下用 --help 启动的。请在命令执行时再读取配置和文件，而不是在加载时。",
  };
  const failure: Diagnostic = { rule: "start-failed", severity: "error", file, message: started.failure, hint };
  return { outcome: "fail", diagnostics: [failure], output: started.output, result };
}
