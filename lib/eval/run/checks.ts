import type { Agent, TranscriptStep } from "../../agent/agent.ts";
import { COMMAND_SECONDS } from "../../agent/model/tools.ts";
import { SkillzError } from "../../core/errors.ts";
import { oneLine } from "../../core/escape.ts";
import { textOf } from "../../core/files.ts";
import { type Message, verbatim } from "../../core/locale.ts";
import type { ProcessResult } from "../../core/process.ts";
import { clip } from "../clip.ts";
import type { WorkFolder } from "../sandbox/work-folder.ts";
import { type AgentWork, grade } from "./grader.ts";
import { runs } from "./ran.ts";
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
    if (check.kind === "outputs") return observeOutputs([...work.outputs.keys()], check.pattern);
    if (check.kind === "ran") return observeCommandsRun(work.transcript, check);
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

/** How a command ended, and what it printed. */
export function describeEnding({ code, output, stopped }: ProcessResult): Message {
  const said = output.trim() && ` ${clip(output.trim(), 5 * QUOTED)}`;
  const ending = stopped
    ? {
        en: "It was stopped at a limit of time, output, memory or processes.",
        zh: "命令因超出时间、输出、内存或进程数上限而被终止。",
      }
    : { en: `It exited with code ${code}.`, zh: `命令的退出码为 ${code}。` };
  return { en: ending.en + said, zh: ending.zh + said };
}

function observeCommand(ended: ProcessResult): Observation {
  return {
    holds: ended.stopped || ended.code === NOT_FOUND ? undefined : ended.code === 0,
    evidence: describeEnding(ended),
  };
}

function observeCommandsRun(
  transcript: readonly TranscriptStep[],
  { command: wanted, asJson }: Extract<Condition, { kind: "ran" }>,
): Observation {
  const commands = transcript.flatMap((step) => (step.kind === "tool" && step.command) || []);
  const found = commands.find((command) =>
    wanted instanceof RegExp
      ? wanted.test(command) || (asJson && wanted.test(JSON.stringify({ command })))
      : runs(command, wanted),
  );
  const shown = clip((found ? [found] : commands).map((command) => `[${oneLine(command)}]`).join(" "), 5 * QUOTED);
  const evidence = shown
    ? { en: `The agent ran ${shown}`, zh: `智能体运行了 ${shown}` }
    : { en: "The agent ran no command.", zh: "智能体没有运行任何命令。" };
  return { holds: found !== undefined, evidence };
}

function observeOutputs(paths: readonly string[], pattern: RegExp | Bun.Glob): Observation {
  const holds = pattern instanceof RegExp ? pattern.test(paths.join("\n")) : paths.some((path) => pattern.match(path));
  const shown = clip(JSON.stringify(paths), 5 * QUOTED);
  return { holds, evidence: { en: `The files made or changed are ${shown}`, zh: `新建或改动的文件为 ${shown}` } };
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
