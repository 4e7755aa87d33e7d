import { posix } from "node:path";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { UsageError } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import { type DataFile, parseDataFile, unknownKeyProblems } from "./data-file.ts";
import { keysOf, MAX_RUNS, testFileSchema } from "./schema.ts";
import type { TestFiles } from "./test-files.ts";

const SPEC_FILE = "SKILL.test.yaml";

/** For the number that --runs gives. */
export function assertRunCount(runs: number | undefined): void {
  if (runs === undefined || runs <= MAX_RUNS) return;
  throw new UsageError("bad_usage", { en: `--runs must be at most ${MAX_RUNS}.`, zh: `--runs 不能超过 ${MAX_RUNS}。` });
}

/** A SKILL.test.yaml. Each layer validates its own section, and reports with `source.problem(["tasks", 0], …)`. */
export interface TestSpec {
  readonly source: DataFile;
  /** Undefined where the key is absent or has no value. */
  readonly triggering: unknown;
  readonly tasks: unknown;
  /** Of the file as a whole. */
  readonly problems: readonly Diagnostic[];
}

const isSpecName = (path: string): boolean => /^skill\.test\.ya?ml$/i.test(path);

/** Undefined where the skill has none. Never throws. */
export function parseSpec(files: TestFiles): TestSpec | undefined {
  const [first, ...others] = [...files].filter(([path]) => isSpecName(path));
  if (!first) return undefined;
  const source = parseDataFile(...first);
  const data = isRecord(source.data) ? source.data : {};
  const problems = [
    ...source.problems,
    ...shapeProblems(source),
    ...others.map(([path]) =>
      source.problem(
        [],
        { en: `${path} stands beside this file.`, zh: `该文件旁边还有 ${path}。` },
        { en: `Merge them into one ${SPEC_FILE}.`, zh: `请把它们合并为一个 ${SPEC_FILE}。` },
      ),
    ),
  ];
  return { source, triggering: data.triggering ?? undefined, tasks: data.tasks ?? undefined, problems };
}

const OWN_SKILL = /^(?:skill\.md|\.\/?)$/i;

function shapeProblems(source: DataFile): Diagnostic[] {
  const { data } = source;
  if (data === null) return [];
  if (!isRecord(data)) {
    const message = {
      en: "The file must hold the keys test, triggering and tasks.",
      zh: "文件应由 test、triggering 和 tasks 键组成。",
    };
    return [source.problem([], message)];
  }
  const problems = unknownKeyProblems(source, [], data, keysOf(testFileSchema));
  const skill = data.skill ?? ".";
  if (typeof skill === "string" && OWN_SKILL.test(posix.normalize(skill.replaceAll("\\", "/")))) return problems;
  return [
    ...problems,
    source.problem(
      ["skill"],
      { en: "A test file tests the SKILL.md beside it.", zh: "测试文件只能测试与它同目录的 SKILL.md。" },
      { en: "Write skill: ./SKILL.md, or leave the key out.", zh: "请写成 skill: ./SKILL.md，或省略该键。" },
    ),
  ];
}
