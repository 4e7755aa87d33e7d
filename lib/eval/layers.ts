/// <reference lib="es2024.collection" />
// A layer is one kind of test of a skill. `check` runs all of them; `trigger` and `run` each run one.

import type { Agent } from "../agent/agent.ts";
import { type Diagnostic, hasErrors } from "../core/diagnostic.ts";
import type { Message } from "../core/locale.ts";
import { type SourceLines, sourceLinesOf } from "../core/source-lines.ts";
import { compareHosts, type HostResult } from "../hosts/compare.ts";
import { HOST_IDS } from "../hosts/table.ts";
import { skillTexts } from "../lint/context.ts";
import type { Usage } from "../model/model.ts";
import type { Skill } from "../skill/skill.ts";
import type { SkippedSkill, Target } from "../source/targets.ts";
import { LAYER_IDS, type LayerId } from "./layer-ids.ts";
import type { SuiteResult, TestOutcome } from "./run/result.ts";
import type { TriggerResult } from "./trigger/measure.ts";

/** What one layer found in one skill. */
export interface Layer<Result = never> {
  readonly outcome: TestOutcome | "skip";
  /** Why it was skipped. */
  readonly reason?: Message | undefined;
  /** True where it was skipped since the skill has nothing for it. Text and Markdown say so only on request. */
  readonly isEmpty?: boolean | undefined;
  /** Each failure is one, so that a wrong prompt is annotated at its line like any finding of lint. */
  readonly diagnostics: readonly Diagnostic[];
  /** What a program that failed has printed. */
  readonly output?: string | undefined;
  /** Absent where the layer could not run, or has nothing but its diagnostics. */
  readonly result?: Result | undefined;
}

export interface Layers {
  readonly lint: Layer;
  readonly syntax: Layer;
  readonly types: Layer;
  readonly tests: Layer<{ readonly passed: number; readonly failed: number }>;
  readonly start: Layer<{ readonly nodeVersion: string }>;
  readonly trigger: Layer<TriggerResult>;
  readonly run: Layer<SuiteResult>;
}

export { LAYER_IDS, type LayerId };

/** What a report says of a skill, whichever layers have run. */
export interface SkillOverview {
  /** Absolute. */
  readonly path: string;
  readonly name: string;
  readonly isArchive: boolean;
  readonly hosts: readonly HostResult[];
}

export interface TestedSkill extends SkillOverview {
  readonly layers: Partial<Layers>;
  /** For code frames. */
  readonly sourceLines?: SourceLines;
}

export interface ModelCost {
  readonly model: Pick<Agent, "provider" | "id">;
  readonly usage: Usage;
  /** Runs of an installed agent that was stopped before it had told its tokens. */
  readonly uncounted: number;
}

export interface LayersReport {
  readonly skills: readonly TestedSkill[];
  readonly skipped: readonly SkippedSkill[];
  /** Absent where no model was asked. */
  readonly cost?: ModelCost | undefined;
}

/** The hosts are compared when a report first asks, since few show them. Spreading the overview asks too. */
export function skillOverview({ kind, path }: Target, skill: Skill): SkillOverview {
  let hosts: readonly HostResult[] | undefined;
  return {
    path,
    name: skill.name,
    isArchive: kind === "archive",
    get hosts() {
      hosts ??= compareHosts(HOST_IDS, skill);
      return hosts;
    },
  };
}

export function testedSkill(target: Target, skill: Skill, layers: Partial<Layers>): TestedSkill {
  const diagnostics = Object.values(layers).flatMap((layer) => layer.diagnostics);
  return { ...skillOverview(target, skill), layers, sourceLines: sourceLinesOf(diagnostics, skillTexts(skill).textAt) };
}

export function modelCost({ provider, id }: Agent, usage: Usage, uncounted = 0): ModelCost {
  return { model: { provider, id }, usage, uncounted };
}

export const CHEAP_REASON: Message = { en: "--cheap was given", zh: "指定了 --cheap" };

export function skippedLayer(reason: Message, diagnostics: readonly Diagnostic[] = []): Layer {
  return { outcome: "skip", reason, diagnostics };
}

export function emptyLayer(reason: Message, diagnostics: readonly Diagnostic[] = []): Layer {
  return { ...skippedLayer(reason, diagnostics), isEmpty: true };
}

/** A layer that is nothing but its findings. */
export function findingsLayer(diagnostics: readonly Diagnostic[]): Layer {
  return { outcome: hasErrors(diagnostics) ? "fail" : "pass", diagnostics };
}

/** The layers that have a result for this skill, in order. */
export function layerEntries({ layers }: TestedSkill): [LayerId, Layer<unknown>][] {
  return LAYER_IDS.flatMap((id) => (layers[id] ? [[id, layers[id]] as [LayerId, Layer<unknown>]] : []));
}

export function hasFailedLayer({ layers }: TestedSkill): boolean {
  return Object.values(layers).some(({ outcome }) => outcome === "fail" || outcome === "error");
}

export function distinctDiagnostics(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const keyOf = ({ rule, file, start, message }: Diagnostic): string => JSON.stringify([rule, file, start, message.en]);
  return [...Map.groupBy(diagnostics, keyOf).values()].flatMap((same) => same.slice(0, 1));
}
