import { join } from "node:path";
import { toSkillzError, UsageError } from "../../core/errors.ts";
import type { Locale } from "../../core/locale.ts";
import { writeAtomic } from "../../place/file.ts";
import { Room, type Sandbox } from "../sandbox/room.ts";
import { type Assignment, type Log, runAgent } from "./agent.ts";
import { runChecks } from "./checks.ts";
import { attemptJson } from "./json.ts";
import { keepOutputs } from "./keep.ts";
import type { Attempt } from "./result.ts";

export interface Job extends Omit<Assignment, "room"> {
  readonly sandbox: Sandbox;
  /** The skill's record folder, and this run's folder within it. */
  readonly records: string;
  readonly folder: string;
  readonly locale: Locale;
}

/** One run of one task, in a room of its own. Throws only what must stop every run: an abort, or a UsageError. */
export async function attempt(job: Job): Promise<Attempt> {
  const { task, skill, sandbox, signal, folder } = job;
  const kept = join(job.records, folder);
  const log: Log = { transcript: [], turns: 0, tokens: 0 };
  const facts = { seconds: 0, outputs: [] as string[] };

  async function work(room: Room): Promise<Pick<Attempt, "outcome" | "reason" | "checks">> {
    const started = performance.now();
    const [ended] = await Promise.allSettled([runAgent({ ...job, room }, log)]);
    facts.seconds = Math.round(performance.now() - started) / 1000;
    const outputs = keepOutputs(room, task.inputs, kept);
    facts.outputs = [...outputs.keys()];
    if (ended.status === "rejected") throw ended.reason;
    const { reply, limit } = ended.value;
    const checks = await runChecks({ task, transcript: log.transcript, reply, outputs }, { ...job, room });
    return { outcome: !limit && checks.every(({ passed }) => passed) ? "pass" : "fail", reason: limit, checks };
  }

  let fatal: UsageError | undefined;
  const verdict = await Room.with(sandbox, { inputs: task.inputs, skill }, work).catch((error) => {
    if (error instanceof UsageError) fatal = error;
    return { outcome: "error", reason: toSkillzError(error).wording, checks: [] } as const;
  });
  const result = { ...verdict, ...facts, ...log, folder };
  if (log.turns > 0 || !(fatal || signal.aborted)) {
    const document = { version: 1, task: task.name, prompt: task.prompt, ...attemptJson(result, job.locale) };
    writeAtomic(join(kept, "transcript.json"), `${JSON.stringify(document, null, 2)}\n`);
  }
  signal.throwIfAborted();
  if (fatal) throw fatal;
  return result;
}
