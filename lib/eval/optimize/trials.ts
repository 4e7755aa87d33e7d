import { sha256 } from "../../core/files.ts";
import { joinSentences, type Message, plural } from "../../core/locale.ts";
import type { HostId } from "../../hosts/table.ts";
import { ModelError } from "../../model/model.ts";
import type { Target } from "../../source/targets.ts";
import type { EvalObserver, ProgressStep } from "../progress.ts";
import type { LabelledPrompt } from "../spec/prompts.ts";
import { AnswerCache, RESUME_HINT } from "../trigger/cache.ts";
import { DEFAULT_RUNS, type MeasureSettings, measureTriggers, TRIGGER_STEP } from "../trigger/measure.ts";
import type { TriggerPlan, TriggerSubject } from "../trigger/plan.ts";
import type { TriggerCase } from "../trigger/score.ts";
import { type DescribedSkill, hostObjection, lintObjection } from "./candidate.ts";
import { descriptionQuestion, type Setback } from "./questions.ts";

/** A prompt that should load another skill, and so should not load this one. */
export interface NeighbourPrompt extends LabelledPrompt {
  readonly owner: string;
}

export interface TrialSettings extends MeasureSettings {
  readonly target: Target;
  readonly subject: TriggerSubject & { readonly skill: DescribedSkill };
  /** Each must read every candidate whole. */
  readonly hosts: readonly HostId[];
  readonly observer: EvalObserver;
  planFor(subject: TriggerSubject): TriggerPlan;
}

/** Asks for descriptions of one skill, and puts each to the agent among the same rivals. */
export class Trials {
  readonly original: DescribedSkill;
  cachedRuns = 0;
  cacheProblem: Message | undefined;
  readonly #settings: TrialSettings;
  /** Proposals are kept, so that --write writes the description that the run before it has shown. */
  readonly #proposals: AnswerCache<"optimize"> | undefined;

  constructor(settings: TrialSettings) {
    const { cacheFolder, subject } = settings;
    this.#settings = settings;
    this.original = subject.skill;
    this.#proposals = cacheFolder === undefined ? undefined : new AnswerCache(cacheFolder, "optimize");
  }

  /** Says what the whole search may cost, given the most prompts that it can put to the agent. */
  async announce(prompts: number): Promise<void> {
    const { agent, runs, subject, observer } = this.#settings;
    const count = prompts * (runs ?? subject.promptSet.runs ?? DEFAULT_RUNS);
    const most = {
      en: `This takes at most ${plural(count, "run")}, less those in the cache.`,
      zh: `最多需要 ${count} 次运行，已缓存的不必重复。`,
    };
    const cost = agent.installed?.estimate({ kind: "probe", count, tested: [this.original.name] });
    await observer.step(this.#step(TRIGGER_STEP), async ({ note }) => note?.(joinSentences(most, cost)));
  }

  objectionTo(candidate: DescribedSkill): Message | undefined {
    const { hosts, target } = this.#settings;
    return hostObjection(candidate, hosts) ?? lintObjection(target, this.original, candidate);
  }

  async measure(skill: DescribedSkill, prompts: readonly LabelledPrompt[]): Promise<readonly TriggerCase[]> {
    if (prompts.length === 0) return [];
    const plan = this.#plan(skill, prompts);
    const measured = await this.#settings.observer.step(this.#step(TRIGGER_STEP), ({ signal, onProgress }) =>
      measureTriggers([plan], this.#settings, { signal, onProgress }),
    );
    this.cachedRuns += measured.cachedRuns;
    this.cacheProblem ??= measured.cacheProblem;
    return measured.results.get(plan)?.cases ?? [];
  }

  /** Throws a ModelError where the agent gives no description. */
  async propose(skill: DescribedSkill, cases: readonly TriggerCase[], setbacks: readonly Setback[]): Promise<string> {
    const { agent, observer } = this.#settings;
    const plan = this.#plan(skill, cases);
    const question = descriptionQuestion(skill, plan, cases, setbacks);
    const key = [agent.probe(plan.catalog, plan.name).digest, question.instructions, question.prompt];
    const digest = sha256(JSON.stringify(key));
    const cached = this.#proposals?.get(digest);
    if (cached) return cached.description;
    const step = this.#step({ en: "Writing a description", zh: "正在撰写描述" });
    const description = await observer.step(step, ({ signal }) => agent.ask(question, { signal }));
    if (!description)
      throw new ModelError("undecided", { en: "The model gave no description.", zh: "模型没有给出描述。" });
    this.#proposals?.set(digest, { description });
    return description;
  }

  /** The candidate takes the original's place in the catalog, since a model minds the order. */
  #plan(skill: DescribedSkill, prompts: readonly LabelledPrompt[]): TriggerPlan {
    const { subject, planFor } = this.#settings;
    const offered = subject.offered.map((other) => (other === this.original ? skill : other));
    return planFor({ skill, offered, promptSet: { ...subject.promptSet, prompts } });
  }

  #step(label: Message): ProgressStep {
    return { label, resumeHint: this.#proposals && RESUME_HINT };
  }
}
