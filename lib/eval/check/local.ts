import { join } from "node:path";
import { buildSkill } from "../../build/build.ts";
import { findNode } from "../../build/node.ts";
import { sharedPackageIn } from "../../build/test/packages.ts";
import { runUnitTests } from "../../build/test/run.ts";
import { checkTypes } from "../../build/typecheck.ts";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { toSkillzError } from "../../core/errors.ts";
import { type Message, plural, verbatim } from "../../core/locale.ts";
import { relativePosix } from "../../core/paths.ts";
import type { Environment } from "../../core/platform.ts";
import { settled } from "../../lint/lint.ts";
import { withoutModelKeys } from "../../model/keys.ts";
import { BUNDLE_FILE, BUNDLE_SOURCE } from "../../skill/shipping.ts";
import { errorToDiagnostic, type Skill } from "../../skill/skill.ts";
import { type StagedSkill, zipOf } from "../../skill/stage.ts";
import { skillOfZip } from "../../source/read-archive.ts";
import type { Target } from "../../source/targets.ts";
import type { Sandbox } from "../sandbox/room.ts";
import { clip } from "../text.ts";
import { findingsLayer } from "./layers.ts";
import { distinct, type Layer, skipped } from "./result.ts";
import { startScript } from "./start.ts";

const TEST_MINUTES = 10;
const TEST_OUTPUT = 32_000;

const NO_SOURCES = skipped({ en: `no ${BUNDLE_SOURCE}`, zh: `没有 ${BUNDLE_SOURCE}` });
const IGNORED = skipped({ en: "lint.ignore covers it", zh: "已被 lint.ignore 忽略" });
export const NOT_BUILT: Message = { en: "the skill does not build", zh: "技能无法构建" };

export interface LocalOptions {
  readonly env: Environment;
  readonly signal: AbortSignal;
  /** Without confinement: the script runs as it will for its user. */
  host(): Promise<Sandbox>;
}

export interface Local {
  readonly skill: Skill;
  readonly staged: StagedSkill | undefined;
  readonly layers: Readonly<Record<"lint" | "types" | "tests" | "start", Layer>>;
}

/** The layers that need no model. `linted` is undefined for a skill that lint ignores. Only an abort is thrown. */
export async function checkLocally(
  target: Target,
  linted: readonly Diagnostic[] | undefined,
  options: LocalOptions,
): Promise<Local> {
  const { signal } = options;
  // A broken link in the text is no reason to learn nothing about the script.
  const { skill, staged, diagnostics, inputs } = await buildSkill(target, { lint: false });
  const guarded = async (layer: () => Promise<Layer>): Promise<Layer> => {
    const found = await layer().catch(
      (error): Layer => ({ ...findingsLayer([errorToDiagnostic(toSkillzError(error))]), outcome: "error" }),
    );
    signal.throwIfAborted();
    return found;
  };
  const layers = {
    lint: linted ? findingsLayer(distinct([...linted, ...diagnostics])) : IGNORED,
    types: skill.hasBundle ? await guarded(() => typesLayer(target, signal)) : NO_SOURCES,
    tests: skill.hasBundle ? await guarded(() => testsLayer(target, inputs, options)) : NO_SOURCES,
    start: staged ? await guarded(() => startLayer(staged, skill.hasBundle, options)) : skipped(NOT_BUILT),
  };
  return { skill, staged, layers };
}

function failure(
  rule: string,
  file: string,
  summary: Message,
  message: Message,
  output: string,
  hint?: Message,
): Layer {
  return { outcome: "fail", summary, output, diagnostics: [{ rule, severity: "error", file, message, hint }] };
}

async function typesLayer(target: Target, signal: AbortSignal): Promise<Layer> {
  const found = await checkTypes(target, signal);
  return findingsLayer(found.flatMap((diagnostic) => settled(diagnostic, target.config.lint, [])));
}

async function testsLayer(target: Target, inputs: readonly string[], { env, signal }: LocalOptions): Promise<Layer> {
  const deadline = AbortSignal.timeout(TEST_MINUTES * 60_000);
  const options = { env: withoutModelKeys(env), capture: true, signal: AbortSignal.any([signal, deadline]) };
  const packages = [target, ...sharedPackageIn(inputs, target.workspace)];
  const { outcome, diagnostics, passed, failed, output } = await runUnitTests(packages, options);
  if (outcome === "none") return skipped({ en: "no src/**/*.test.ts", zh: "没有 src/**/*.test.ts" });
  if (outcome === "pass") return { outcome, summary: verbatim(`${passed}/${passed}`), diagnostics: [] };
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
  const summary = verbatim(failed > 0 ? `${passed}/${passed + failed}` : "");
  return failure("test-failed", BUNDLE_SOURCE, summary, message, clip(output, TEST_OUTPUT));
}

async function startLayer(
  staged: StagedSkill,
  hasSources: boolean,
  { env, signal, host }: LocalOptions,
): Promise<Layer> {
  // Nothing says what another script does with --help: it may be one that deletes things.
  if (!staged.files.has(BUNDLE_FILE))
    return skipped({ en: `no ${BUNDLE_FILE} to start`, zh: `没有可启动的 ${BUNDLE_FILE}` });
  const version = findNode(withoutModelKeys(env))?.version;
  const sandbox = await host();
  const node = sandbox.interpreters.find(({ names }) => names.includes("node"));
  if (!version || !node)
    return skipped({ en: "no Node 18 or later on the PATH", zh: "PATH 中没有 Node 18 或更高版本" });
  const unpacked = { name: staged.name, files: skillOfZip(zipOf(staged), staged.name).files };
  const started = await startScript(unpacked, node.executable, sandbox, signal);
  const summary = verbatim(`Node ${version.replace(/^v|\..*/g, "")}`);
  if (!started.failure) return { outcome: "pass", summary, diagnostics: [] };
  return failure("start-failed", hasSources ? BUNDLE_SOURCE : BUNDLE_FILE, summary, started.failure, started.output, {
    en: "It was started with --help, away from the project and with an empty environment. Read settings and files when a command runs, not on load.",
    zh: "它是在远离项目、环境变量为空的条件下用 --help 启动的。请在命令执行时再读取配置和文件，而不是在加载时。",
  });
}
