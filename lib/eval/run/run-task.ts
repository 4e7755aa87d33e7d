import { join } from "node:path";
import type { Agent, WorkLog } from "../../agent/agent.ts";
import { toSkillzError, UsageError } from "../../core/errors.ts";
import type { Locale } from "../../core/locale.ts";
import type { StagedSkill } from "../../skill/stage.ts";
import type { Sandbox } from "../sandbox/sandbox.ts";
import { WorkFolder } from "../sandbox/work-folder.ts";
import { runChecks } from "./checks.ts";
import { keepOutputs, keepTranscript } from "./keep.ts";
import type { TaskRun } from "./result.ts";
import { runSetup } from "./setup.ts";
import type { Task } from "./task.ts";

export interface TaskJob {
  readonly task: Task;
  /** Undefined for the baseline. */
  readonly skill: StagedSkill | undefined;
  readonly skillName: string;
  readonly agent: Agent;
  readonly sandbox: Sandbox;
  /** The skill's record folder, and this run's folder within it. */
  readonly records: string;
  readonly folder: string;
  readonly locale: Locale;
}

/** One run of one task, in a work folder of its own. Throws only what must stop every run: an abort, or a UsageError. */
export async function runTask(job: TaskJob, signal: AbortSignal): Promise<TaskRun> {
  const { skill, skillName, agent, sandbox, folder } = job;
  const kept = join(job.records, folder);
  const log: WorkLog = { transcript: [], turns: 0, tokens: 0 };
  const facts = { seconds: 0, outputs: [] as string[], leftOut: [] as string[] };

  async function work(workFolder: WorkFolder): Promise<Pick<TaskRun, "outcome" | "reason" | "checks">> {
    const task = { ...job.task, inputs: await runSetup(job.task, workFolder, signal) };
    const request = { task, skill, skillName, workFolder, confined: sandbox.confined };
    const started = performance.now();
    const [ended] = await Promise.allSettled([agent.work(request, log, { signal })]);
    facts.seconds = Math.round(performance.now() - started) / 1000;
    const { outputs, leftOut } = keepOutputs(workFolder, task.inputs, kept);
    facts.outputs = [...outputs.keys()];
    facts.leftOut = leftOut;
    if (ended.status === "rejected") throw ended.reason;
    const { reply, limit } = ended.value;
    const checks = await runChecks({ task, transcript: log.transcript, reply, outputs }, { workFolder, agent, signal });
    return { outcome: !limit && checks.every(({ passed }) => passed) ? "pass" : "fail", reason: limit, checks };
  }

  let fatal: UsageError | undefined;
  const verdict = await WorkFolder.with(sandbox, { ...job.task, skill }, work).catch((error) => {
    if (error instanceof UsageError) fatal = error;
    return { outcome: "error", reason: toSkillzError(error).wording, checks: [] } as const;
  });
  const run = { ...verdict, ...facts, ...log, folder };
  // A run that was stopped before its first reply has nothing worth keeping.
  if (log.turns > 0 || !(fatal || signal.aborted)) keepTranscript(job.task, run, job.locale, kept);
  signal.throwIfAborted();
  if (fatal) throw fatal;
  return run;
}
