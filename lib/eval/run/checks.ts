import { SkillzError } from "../../core/errors.ts";
import { oneLine } from "../../core/escape.ts";
import { textOf } from "../../core/files.ts";
import { type Message, verbatim } from "../../core/locale.ts";
import type { ProcessResult } from "../../core/process.ts";
import type { Room } from "../sandbox/room.ts";
import { clip } from "../text.ts";
import type { Assignment } from "./agent.ts";
import { grade, type Work } from "./grader.ts";
import type { CheckResult } from "./result.ts";
import type { Check, Needle, Probe } from "./task.ts";
import { COMMAND_SECONDS } from "./tools.ts";

const QUOTED = 200;
const NOT_FOUND = 127;

interface Finding {
  /** Undefined where the probe could not look, which fails the check whether or not it is negated. */
  readonly holds: boolean | undefined;
  readonly evidence: Message;
}

/** Judges a finished run. Rubrics are graded first, and together, before a check's command can change a file. */
export async function runChecks(work: Work, { room, model, signal }: Assignment): Promise<CheckResult[]> {
  const rubrics = work.task.checks.filter((check) => check.kind === "rubric");
  const grades = await grade(
    work,
    rubrics.map(({ criterion }) => criterion),
    model,
    signal,
  );
  const find = async (check: Check): Promise<Finding> => {
    if (check.kind === "reply") return search(work.reply, check.needle, { en: "The reply", zh: "回复" });
    if (check.kind === "file") return inspect(room, check);
    if (check.kind === "rubric") {
      const given = grades[rubrics.indexOf(check)];
      return { holds: given?.met, evidence: verbatim(given?.evidence ?? "") };
    }
    return judgeCommand(await room.run(check.command, { timeoutMs: COMMAND_SECONDS * 1000, signal }));
  };
  const results: CheckResult[] = [];
  for (const check of work.task.checks) {
    const { holds, evidence } = await find(check);
    results.push({ label: check.label, line: check.line, passed: holds === !check.negated, evidence });
  }
  return results;
}

function judgeCommand({ code, output, stopped }: ProcessResult): Finding {
  const said = output.trim() && ` ${clip(output.trim(), 5 * QUOTED)}`;
  const ending = stopped
    ? { en: "It was stopped at a limit of time or output.", zh: "命令因超出时间或输出上限而被终止。" }
    : { en: `It exited with code ${code}.`, zh: `命令的退出码为 ${code}。` };
  const holds = stopped || code === NOT_FOUND ? undefined : code === 0;
  return { holds, evidence: { en: ending.en + said, zh: ending.zh + said } };
}

function inspect(room: Room, { path, needle }: Extract<Probe, { kind: "file" }>): Finding {
  const missing = { en: `There is no file ${path}.`, zh: `没有文件 ${path}。` };
  try {
    if (needle === undefined) {
      const holds = room.has(path);
      return { holds, evidence: holds ? { en: `${path} exists.`, zh: `${path} 存在。` } : missing };
    }
    const file = room.file(path);
    return file ? search(textOf(file), needle, { en: path, zh: `${path} ` }) : { holds: undefined, evidence: missing };
  } catch (error) {
    if (error instanceof SkillzError) return { holds: undefined, evidence: error.wording };
    throw error;
  }
}

function search(content: string, needle: Needle, where: Message): Finding {
  const text = content.replaceAll("\r\n", "\n");
  const at = typeof needle === "string" ? text.indexOf(needle) : text.search(needle);
  const start = Math.max(0, at - QUOTED / 4);
  const quote =
    (start > 0 ? "…" : "") +
    oneLine(text.slice(start, start + QUOTED).toWellFormed()) +
    (text.length > start + QUOTED ? "…" : "");
  return { holds: at !== -1, evidence: { en: `${where.en} reads "${quote}"`, zh: `${where.zh}的内容是“${quote}”` } };
}
