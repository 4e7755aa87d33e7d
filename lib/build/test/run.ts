import { join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import type { Diagnostic } from "../../core/diagnostic.ts";
import type { Environment } from "../../core/platform.ts";
import { runProcess } from "../../core/process.ts";
import { withScratch } from "../../core/scratch.ts";
import { embeddedBun, findNode } from "../node.ts";
import { prepareTests, type TestedPackage } from "./prepare.ts";

export interface UnitTestOptions {
  readonly env: Environment;
  /** Keeps the runner's report for the result, where the default is to let it print. */
  readonly capture?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface TestRun {
  /** `none` where there is no test file. */
  readonly outcome: "pass" | "fail" | "none";
  /** Node's version, or `bun` where the user has no Node. */
  readonly runner: string;
  /** For each package, why test files of it did not compile. */
  readonly diagnostics: readonly (readonly Diagnostic[])[];
  /** The rest is known only under `capture`. */
  readonly output: string;
  readonly passed: number;
  readonly failed: number;
}

const BUN_TIMEOUT_MS = 2 ** 31 - 1;

/** Runs the `src/**\/*.test.ts` of some packages in one run of node:test, from the root of the first one's workspace. */
export function runUnitTests(
  packages: readonly TestedPackage[],
  { env, capture, signal }: UnitTestOptions,
): Promise<TestRun> {
  return withScratch(async (scratch) => {
    const prepared = await Promise.all(
      packages.map((tested, index) => prepareTests(tested, tested.workspace ? scratch : join(scratch, `${index}`))),
    );
    const bundles = prepared.flatMap((one) => one.bundles);
    const diagnostics = prepared.map((one) => one.diagnostics);
    const compiled = diagnostics.flat().length === 0;
    const node = findNode(env);
    const runner = node?.version ?? "bun";
    if (bundles.length === 0)
      return { outcome: compiled ? "none" : "fail", runner, diagnostics, output: "", passed: 0, failed: 0 };

    const options = { cwd: packages[0]?.workspace ?? packages[0]?.path ?? scratch, capture, signal };
    const { code, stdout, stderr } = node
      ? await runProcess(node, [...testFlags(node.version, env), ...bundles.map(literalPattern(node.version))], options)
      : await runProcess(embeddedBun(env, scratch), ["test", `--timeout=${BUN_TIMEOUT_MS}`, ...bundles], options);
    const output = stdout + stderr;
    const count = (word: string): number => {
      const lines = [
        ...stripVTControlCharacters(output).matchAll(new RegExp(`^[#ℹ] ${word} (\\d+)$|^ *(\\d+) ${word}$`, "gm")),
      ];
      return Number(lines.at(-1)?.[1] ?? lines.at(-1)?.[2] ?? 0);
    };
    return {
      outcome: code === 0 && compiled ? "pass" : "fail",
      runner,
      diagnostics,
      output,
      passed: count("pass"),
      failed: count("fail"),
    };
  });
}

/** Before version 23, Node writes TAP into a pipe. It fails on a second reporter, so one in NODE_OPTIONS stands. */
function testFlags(version: string, env: Environment): string[] {
  const mayChoose = Bun.semver.satisfies(version, "^18.17 || >=20") && !env.NODE_OPTIONS?.includes("--test-reporter");
  return mayChoose ? ["--test", "--test-reporter=spec"] : ["--test"];
}

/** From version 21, Node takes each file for a glob, and would pass over `[id].test.mjs` in silence. */
function literalPattern(version: string): (path: string) => string {
  return (path) => (Number.parseInt(version.slice(1), 10) < 21 ? path : path.replace(/[[*?(]/g, "[$&]"));
}
