// What `trigger`, `run` and `optimize` put their prompts to: a model's API, or an agent that the user has installed.
import type * as v from "valibot";
import type { CatalogEntry } from "../catalog/entries.ts";
import type { Files, SkillFile } from "../core/files.ts";
import type { Message } from "../core/locale.ts";
import type { Environment } from "../core/platform.ts";
import type { ProcessResult } from "../core/process.ts";
import type { HostId } from "../hosts/table.ts";
import type { Activation } from "../hosts/traits.ts";
import { addUsage, NO_USAGE, type Provider, type Usage } from "../model/model.ts";
import type { ObjectSchema } from "../tools/input.ts";

/**
 * Each call throws a ModelError where it alone has failed, a UsageError where every call would (no login, a spent
 * quota, an unknown model), and the signal's reason once it is aborted.
 */
export interface Agent {
  /** An API's provider, or an installed agent's host. */
  readonly provider: Provider | HostId;
  /** The model, or the installed agent with its version. */
  readonly id: string;
  /** How many calls may be under way. */
  readonly concurrency: number;
  /** Absent for a model's API. */
  readonly installed?: InstalledAgent;
  /** Prepares to learn which prompts load `skill`, which is one of the catalog's. */
  probe(catalog: OfferedCatalog, skill: string): Probe;
  /** Does a task, until it is finished or reaches a limit. */
  work(request: WorkRequest, log: WorkLog, call: Call): Promise<WorkEnding>;
  /** Gives undefined where the agent, asked twice, gave no answer that is accepted. */
  ask<Input extends Record<string, unknown>, Answer>(
    question: Question<Input, Answer>,
    call: Call,
  ): Promise<Answer | undefined>;
}

export interface InstalledAgent {
  /** What these runs will cost, to be said before they start. */
  estimate(runs: PlannedRuns): Message;
  /** Throws a UsageError, "no_sandbox", where the agent cannot confine the commands that it runs. */
  assertConfines(): void;
}

export interface PlannedRuns {
  readonly kind: "probe" | "task";
  readonly count: number;
  /** The names of the tested skills. */
  readonly tested: readonly string[];
}

export interface Call {
  readonly signal: AbortSignal;
  /** Told of each request that was answered, or each run of an installed agent. Undefined: it did not count its tokens. */
  onUsage?(usage: Usage | undefined): void;
  /** Told of each name that a probe tried to load, and that no listed skill has. */
  onUnknownSkill?(name: string): void;
}

export interface SkillFiles {
  readonly name: string;
  readonly files: Files;
}

/** The skills that compete for a prompt. */
export interface OfferedCatalog {
  /** How to load a skill, and the catalog. It holds no body and no path of this machine. */
  readonly text: string;
  readonly activation: Activation;
  /** By name. Skills that the model is not told of are not here. */
  readonly listed: ReadonlyMap<string, CatalogEntry>;
  /** All of them, listed or not: an installed agent makes its own catalog. */
  readonly skills: readonly SkillFiles[];
}

export interface Probe {
  /** A digest of all that decides the outcome, but for the prompt. */
  readonly digest: string;
  /** The skills that the prompt loads, in order. It ends once the tested skill is among them. */
  decide(prompt: string, call: Call): Promise<string[]>;
}

/** The folder that a task is done in. */
export interface Workplace {
  readonly path: string;
  /** Holds the skill, to be read only. */
  readonly skillsPath: string;
  /** The task's own variables, and those that lead to its canned replies. They are for its commands alone. */
  readonly taskEnv: Environment;
  /** The folders that go before the others on a command's PATH. */
  readonly taskPath: readonly string[];
  /** Whether canned replies are served on 127.0.0.1. */
  readonly loopback: boolean;
  /** What `run` gives a command to. */
  readonly shell: string;
  run(command: string, options: { readonly timeoutMs: number; readonly signal: AbortSignal }): Promise<ProcessResult>;
  file(path: string): SkillFile | undefined;
  write(path: string, content: string): void;
}

export interface AgentTask {
  readonly prompt: string;
  readonly inputs: Files;
  readonly maxTurns: number;
  readonly seconds: number;
}

export interface WorkRequest {
  readonly task: AgentTask;
  /** Undefined for the baseline. */
  readonly skill: SkillFiles | undefined;
  /** The tested skill's, in the baseline too. */
  readonly skillName: string;
  readonly workFolder: Workplace;
  /** Whether commands are to be confined. */
  readonly confined: boolean;
}

/** What the agent said, or one call of a tool with its result. */
export type TranscriptStep =
  | { readonly kind: "text"; readonly text: string }
  | {
      readonly kind: "tool";
      readonly tool: string;
      readonly input: unknown;
      /** The shell command that the call ran, whatever the agent names that tool. */
      readonly command?: string | undefined;
      readonly result: string;
      readonly isError: boolean;
    };

/** Filled in as the agent works, so that it is there to keep when a request fails. */
export interface WorkLog {
  readonly transcript: TranscriptStep[];
  turns: number;
  tokens: number;
}

export interface WorkEnding {
  /** The agent's last words. Empty where it ran into a limit. */
  readonly reply: string;
  readonly limit?: Message;
}

/** A question whose answer is data. Its texts are for a model, so they are never translated. */
export interface Question<Input extends Record<string, unknown>, Answer> {
  readonly instructions: string;
  readonly prompt: string;
  /** The answer's shape. A model's API is given it as a tool. */
  readonly form: {
    readonly name: string;
    readonly description: string;
    readonly input: v.GenericSchema<Input> & ObjectSchema;
  };
  /** Ends the sentence "Answer with …". */
  readonly wanted: string;
  /** Gets the well-formed answers of one reply. Undefined has the agent asked again. */
  accept(given: readonly Input[]): Answer | undefined;
}

export interface Spent {
  readonly usage: Usage;
  readonly requests: number;
  /** Of the requests, those whose tokens are unknown and so missing from `usage`. */
  readonly uncounted: number;
}

/** An agent that adds up what is spent through it. */
export function metered(agent: Agent): { agent: Agent; spent: Spent } {
  const spent = { usage: NO_USAGE, requests: 0, uncounted: 0 };
  const counting = (call: Call): Call => ({
    ...call,
    onUsage(usage) {
      spent.requests++;
      if (usage) spent.usage = addUsage(spent.usage, usage);
      else spent.uncounted++;
      call.onUsage?.(usage);
    },
  });
  const counted: Agent = {
    ...agent,
    probe(catalog, skill) {
      const probe = agent.probe(catalog, skill);
      return { ...probe, decide: (prompt, call) => probe.decide(prompt, counting(call)) };
    },
    work: (request, log, call) => agent.work(request, log, counting(call)),
    ask: (question, call) => agent.ask(question, counting(call)),
  };
  return { agent: counted, spent };
}
