import { basename } from "node:path";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { toSkillzError } from "../../core/errors.ts";
import { isRecord } from "../../core/json.ts";
import { errorToDiagnostic } from "../../skill/skill.ts";
import type { Target } from "../../source/targets.ts";
import { readOwnEntries, repositoryEntriesFinder } from "./prompt-files.ts";
import {
  type EntryOrProblem,
  entriesOfSpec,
  isPromptEntry,
  type PromptEntry,
  type PromptMarks,
} from "./prompt-lists.ts";
import { MAX_RUNS } from "./schema.ts";
import { parseSpec, type TestSpec } from "./spec.ts";
import { listTestFiles } from "./test-files.ts";

export interface LabelledPrompt extends PromptMarks {
  readonly prompt: string;
  /** Whether it should load the skill. */
  readonly expected: boolean;
  /** Relative to the skill. */
  readonly file: string;
  readonly line: number;
}

/** The least precision or recall that a skill passes with, and where that is written. */
export interface Minimum extends Pick<LabelledPrompt, "file" | "line"> {
  readonly score: "precision" | "recall";
  readonly share: number;
}

/** A skill's trigger prompts, from all its files. With an error among `problems`, they are not to be trusted. */
export interface PromptSet {
  readonly prompts: readonly LabelledPrompt[];
  readonly problems: readonly Diagnostic[];
  readonly runs?: number | undefined;
  readonly threshold?: number | undefined;
  readonly minimums?: readonly Minimum[];
}

/** The reader never throws, and reads a file that several skills share only once. */
export function promptReader(): (target: Target, name: string) => PromptSet {
  const repositoryEntries = repositoryEntriesFinder();
  return (target, name) => {
    try {
      const names = [...new Set([name, basename(target.path)])];
      const files = listTestFiles(target);
      const spec = parseSpec(files);
      const { problems, ...settings } = settingsOf(spec);
      const found = [
        ...(spec ? [...spec.problems, ...entriesOfSpec(spec.source, spec.triggering)] : []),
        ...problems,
        ...readOwnEntries(files),
        ...(target.kind === "folder" ? repositoryEntries(target, names) : []),
      ];
      const own = found.filter(
        (item) => !isPromptEntry(item) || item.about === undefined || names.includes(item.about),
      );
      return { ...merged(own), ...settings };
    } catch (error) {
      return { prompts: [], problems: [errorToDiagnostic(toSkillzError(error))] };
    }
  };
}

function settingsOf(spec: TestSpec | undefined): Omit<PromptSet, "prompts"> {
  if (!spec || !isRecord(spec.triggering)) return { problems: [] };
  const { source, triggering } = spec;
  const problems: Diagnostic[] = [];
  function setting(key: string, valid: (value: number) => boolean, en: string, zh: string): number | undefined {
    const value = triggering[key] ?? undefined;
    if (value === undefined || (typeof value === "number" && valid(value))) return value;
    problems.push(source.problem(["triggering", key], { en: `${key} must be ${en}.`, zh: `${key} 必须是${zh}。` }));
    return undefined;
  }
  const isRuns = (runs: number): boolean => Number.isInteger(runs) && runs >= 1 && runs <= MAX_RUNS;
  const isShare = (share: number): boolean => share > 0 && share <= 1;
  const minimums = (["precision", "recall"] as const).flatMap((score): Minimum[] => {
    const key = `min_${score}`;
    const share = setting(
      key,
      (least) => least >= 0 && least <= 1,
      "a number from 0 to 1, such as 0.8",
      "介于 0 和 1 之间的数，例如 0.8",
    );
    return share === undefined
      ? []
      : [{ score, share, file: source.file, line: source.locate(["triggering", key]).line }];
  });
  return {
    runs: setting("runs", isRuns, `a whole number from 1 to ${MAX_RUNS}`, `不超过 ${MAX_RUNS} 的正整数`),
    threshold: setting("threshold", isShare, "a number above 0 and at most 1", "大于 0 且不超过 1 的数"),
    minimums,
    problems,
  };
}

/** A prompt that is written twice counts once, as it would otherwise weigh double in the scores. */
function merged(found: readonly EntryOrProblem[]): PromptSet {
  const entries = new Map<string, PromptEntry>();
  const problems: Diagnostic[] = [];
  for (const item of found) {
    if (!isPromptEntry(item)) {
      problems.push(item);
      continue;
    }
    const first = entries.get(item.prompt) ?? item;
    entries.set(item.prompt, item.knownFailure ? { ...first, knownFailure: true } : first);
    if (first.expected !== item.expected) problems.push(contradiction(item, first));
  }
  const prompts = [...entries.values()].map(({ start, about: _, ...entry }) => ({ ...entry, line: start.line }));
  return { prompts, problems };
}

function contradiction({ file, start }: PromptEntry, first: PromptEntry): Diagnostic {
  const place = `${first.file}:${first.start.line}`;
  return {
    rule: "test-spec",
    severity: "error",
    file,
    start,
    message: { en: `This prompt has the opposite label at ${place}.`, zh: `这条提示词在 ${place} 的标注与此相反。` },
    hint: { en: "Remove one of the two.", zh: "请删除其中一条。" },
  };
}
