// `skillz trigger`: find the skills, plan what the model sees, then measure or estimate.

import { type AgentChoice, connectAgent } from "../../agent/connect.ts";
import { UsageError } from "../../core/errors.ts";
import type { Message } from "../../core/locale.ts";
import { cacheFolder } from "../../core/platform.ts";
import { findTargets, type SkippedSkill } from "../../source/targets.ts";
import { type ModelCost, modelCost, type SkillOverview, skillOverview } from "../layers.ts";
import type { EvalObserver } from "../progress.ts";
import { assertRunCount } from "../spec/spec.ts";
import { RESUME_HINT } from "./cache.ts";
import { catalogHost, openTested, withOnlyPrompt } from "./choice.ts";
import type { TriggerEstimate } from "./estimate.ts";
import { measureTriggers, TRIGGER_STEP, type TriggerMeasurement, type TriggerResult } from "./measure.ts";
import { type TriggerPlan, triggerPlanner } from "./plan.ts";
import { type OpenedTarget, readTriggerSubjects } from "./read-subjects.ts";

export interface TriggerSettings extends AgentChoice {
  readonly cwd: string;
  /** For each prompt. */
  readonly runs: number | undefined;
  /** Paths of more skills that compete for the prompts. */
  readonly rivals: readonly string[];
  /** The id of the host whose catalog the model sees, as the user typed it. */
  readonly host: string | undefined;
  /** Estimates from shared words, and asks no model. */
  readonly offline: boolean;
  readonly useCache: boolean;
  /** A Git revision to compare with. */
  readonly since: string | undefined;
  /** The one prompt to try, in place of the test files' own. */
  readonly prompt?: string | undefined;
}

/** A skill whose plan is ready has either a result or an estimate. */
export interface TriggeredSkill extends SkillOverview {
  readonly plan: TriggerPlan;
  readonly result?: TriggerResult | undefined;
  readonly estimate?: TriggerEstimate | undefined;
}

export type TriggerCost = ModelCost & Pick<TriggerMeasurement, "requests" | "cachedRuns">;

export interface TriggerReport {
  readonly skills: readonly TriggeredSkill[];
  readonly skipped: readonly SkippedSkill[];
  /** Absent where no model was asked. */
  readonly cost?: TriggerCost;
  readonly cacheProblem?: Message | undefined;
}

const OFFLINE_HINT: Message = {
  en: "--offline gives an estimate with no model.",
  zh: "--offline 无需模型即可给出估计。",
};

/** Throws a UsageError where no skill has prompts, and for a missing or bad key. */
export async function testTriggers(
  words: readonly string[],
  settings: TriggerSettings,
  observer: EvalObserver,
): Promise<TriggerReport> {
  const { cwd, env, runs, since } = settings;
  const host = catalogHost(settings);
  assertRunCount(runs);
  const needsModel = since !== undefined ? "--since" : settings.agent !== undefined && "--agent";
  if (settings.offline && needsModel) {
    throw new UsageError("bad_usage", {
      en: `${needsModel} is about what a model does, so it cannot go with --offline.`,
      zh: `${needsModel} 针对的是模型的行为，不能与 --offline 同时使用。`,
    });
  }
  const rivals = settings.rivals.length > 0 ? findTargets(settings.rivals, cwd).targets : [];
  const { targets, skipped } = findTargets(words, cwd);
  const opened: OpenedTarget[] = [];
  for (const target of targets) {
    opened.push({ target, skill: await openTested(target, settings) });
  }
  const read = readTriggerSubjects(opened, rivals);
  const subjects = settings.prompt === undefined ? read : withOnlyPrompt(read, settings.prompt);
  const planFor = triggerPlanner(host);
  const planned = subjects.map((subject) => ({ ...subject, plan: planFor(subject) }));
  if (planned.every(({ plan }) => plan.status === "empty")) throw noPrompts();

  const skills = planned.map(({ target, skill, plan }) => Object.assign(skillOverview(target, skill), { plan }));
  const plans = planned.map(({ plan }) => plan);
  const configs = planned.filter(({ plan }) => plan.status === "ready").map(({ target }) => target.config);
  if (configs.length === 0) return { skills, skipped };
  if (settings.offline) {
    const estimates = (await import("./estimate.ts")).estimateTriggers(plans);
    return { skills: skills.map((skill) => Object.assign(skill, { estimate: estimates.get(skill.plan) })), skipped };
  }

  const agent = await connectAgent(settings, configs, OFFLINE_HINT);
  const cache = settings.useCache ? cacheFolder(env) : undefined;
  const measure = (measured: readonly TriggerPlan[]): Promise<TriggerMeasurement> =>
    observer.step({ label: TRIGGER_STEP, resumeHint: cache ? RESUME_HINT : undefined }, (progress) =>
      measureTriggers(measured, { agent, runs, cacheFolder: cache }, progress),
    );
  const { results, usage, uncounted, requests, cachedRuns, cacheProblem } = await (since === undefined
    ? measure(plans)
    : (await import("../compare/triggers.ts")).compareTriggers(planned, {
        revision: since,
        env,
        agent: settings.agent,
        planFor,
        measure,
      }));
  return {
    skills: skills.map((skill) => Object.assign(skill, { result: results.get(skill.plan) })),
    skipped,
    cost: { ...modelCost(agent, usage, uncounted), requests, cachedRuns },
    cacheProblem,
  };
}

export function noPrompts(): UsageError {
  const hint = {
    en: "Put a SKILL.test.yaml beside SKILL.md, with the lists should_activate and should_not_activate under triggering.",
    zh: "请在 SKILL.md 旁添加 SKILL.test.yaml，并在 triggering 下写出 should_activate 和 should_not_activate 两个列表。",
  };
  return new UsageError("no_spec", { en: "No trigger prompts found.", zh: "没有找到触发提示词。" }, { hint });
}
