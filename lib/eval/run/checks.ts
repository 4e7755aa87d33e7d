import type { Agent } from "../../agent/agent.ts";
import { COMMAND_SECONDS } from "../../agent/model/tools.ts";
import { SkillzError } from "../../core/errors.ts";
import { oneLine } from "../../core/escape.ts";
import { textOf } from "../../core/files.ts";
import { type Message, verbatim } from "../../core/locale.ts";
import type { ProcessResult } from "../../core/process.ts";
import { clip } from "../clip.ts";
import type { WorkFolder } from "../sandbox/work-folder.ts";
import { type AgentWork, grade } from "./grader.ts";
import type { CheckResult } from "./result.ts";
import type { Condition, TaskCheck, TextPattern } from "./task.ts";

const QUOTED = 200;
const NOT_FOUND = 127;

interface Observation {
  /** Undefined where nothing could be observed, as in a missing file. That fails even a negated check. */
  readonly holds: boolean | undefined;
  readonly evidence: Message;
}

interface CheckSetting {
  readonly workFolder: WorkFolder;
  /** Grades the rubrics. */
  readonly agent: Agent;
  readonly signal: AbortSignal;
}

/** Checks a finished run. Rubrics are graded first, and together, before a check's command can change a file. */
export async function runChecks(work: AgentWork, { workFolder, agent, signal }: CheckSetting): Promise<CheckResult[]> {
  const rubrics = work.task.checks.filter((check) => check.kind === "rubric");
  const grades = await grade(
    work,
    rubrics.map(({ criterion }) => criterion),
    agent,
    signal,
  );
  const find = async (check: TaskCheck): Promise<Observation> => {
    if (check.kind === "reply") return observeText(work.reply, check.pattern, { en: "The reply", zh: "回复" });
    if (check.kind === "file") return observeFile(workFolder, check);
    if (check.kind === "rubric") {
      const given = grades[rubrics.indexOf(check)];
      return { holds: given?.met, evidence: verbatim(given?.evidence ?? "") };
    }
    return observeCommand(await workFolder.run(check.command, { timeoutMs: COMMAND_SECONDS * 1000, signal }));
  };
  const results: CheckResult[] = [];
  for (const check of work.task.checks) {
    const { holds, evidence } = await find(check);
    results.push({ label: check.label, line: check.line, passed: holds === !check.negated, evidence });
  }
  return results;
}

function observeCommand({ code, output, stopped }: ProcessResult): Observation {
  const said = output.trim() && ` ${clip(output.trim(), 5 * QUOTED)}`;
  const ending = stopped
    ? { en: "It was stopped at a limit of time or output.", zh: "命令因超出时间或输出上限而被终止。" }
    : { en: `It exited with code ${code}.`, zh: `命令的退出码为 ${code}。` };
  const holds = stopped || code === NOT_FOUND ? undefined : code === 0;
  return { holds, evidence: { en: ending.en + said, zh: ending.zh + said } };
}

function observeFile(workFolder: WorkFolder, { path, pattern }: Extract<Condition, { kind: "file" }>): Observation {
  const missing = { en: `There is no file ${path}.`, zh: `没有文件 ${path}。` };
  try {
    if (pattern === undefined) {
      const holds = workFolder.has(path);
      return { holds, evidence: holds ? { en: `${path} exists.`, zh: `${path} 存在。` } : missing };
    }
    const file = workFolder.file(path);
    return file
      ? observeText(textOf(file), pattern, { en: path, zh: `${path} ` })
      : { holds: undefined, evidence: missing };
  } catch (error) {
    if (error instanceof SkillzError) return { holds: undefined, evidence: error.wording };
    throw error;
  }
}

function observeText(content: string, pattern: TextPattern, where: Message): Observation {
  const text = content.replaceAll("\r\n", "\n");
  const at = typeof pattern === "string" ? text.indexOf(pattern) : text.search(pattern);
  const start = Math.max(0, at - QUOTED / 4);
  const quote =
    (start > 0 ? "…" : "") +
    oneLine(text.slice(start, start + QUOTED).toWellFormed()) +
    (text.length > start + QUOTED ? "…" : "");
  return { holds: at !== -1, evidence: { en: `${where.en} reads "${quote}"`, zh: `${where.zh}的内容是“${quote}”` } };
}
