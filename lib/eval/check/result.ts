/// <reference lib="es2024.collection" />
import type { Diagnostic } from "../../core/diagnostic.ts";
import type { Message } from "../../core/locale.ts";
import { compareHosts, type Outcome as HostOutcome } from "../../hosts/compare.ts";
import { HOST_IDS } from "../../hosts/table.ts";
import type { Model, Usage } from "../../model/model.ts";
import type { SkillFindings } from "../../report/findings.ts";
import type { Skill } from "../../skill/skill.ts";
import type { Target } from "../../source/targets.ts";
import type { Outcome, RunResult } from "../run/result.ts";
import type { TriggerResult } from "../trigger/trigger.ts";

export const LAYERS = {
  lint: { en: "Lint", zh: "规范检查" },
  types: { en: "Types", zh: "类型" },
  tests: { en: "Tests", zh: "单元测试" },
  start: { en: "Start", zh: "启动" },
  trigger: { en: "Trigger", zh: "触发" },
  run: { en: "Run", zh: "任务" },
} as const satisfies Record<string, Message>;

export type LayerId = keyof typeof LAYERS;

const LAYER_IDS = Object.keys(LAYERS) as LayerId[];

/** What one layer made of one skill. */
export interface Layer {
  readonly outcome: Outcome | "skip";
  /** A few words for its cell in the table. */
  readonly summary: Message;
  /** Why it was skipped. */
  readonly reason?: Message | undefined;
  /** Each failure is one, so that a wrong prompt is annotated at its line like any finding of lint. */
  readonly diagnostics: readonly Diagnostic[];
  /** What a program that failed has printed. */
  readonly output?: string | undefined;
}

/** All that is known of one skill. `trigger` and `run` fill in one layer. */
export interface SkillCheck extends Omit<SkillFindings, "diagnostics"> {
  readonly hosts: readonly HostOutcome[];
  readonly layers: Partial<Readonly<Record<LayerId, Layer>>>;
  readonly trigger?: TriggerResult | undefined;
  readonly run?: RunResult | undefined;
}

/** A SkillCheck that is still being filled in. */
export type Draft = { -readonly [Key in keyof SkillCheck]: SkillCheck[Key] } & {
  layers: Partial<Record<LayerId, Layer>>;
};

export function draftOf(path: string, { kind }: Target, skill: Skill, layers: SkillCheck["layers"]): Draft {
  const { name, files } = skill;
  return {
    path,
    name,
    files,
    isArchive: kind === "archive",
    hosts: compareHosts(HOST_IDS, skill),
    layers: { ...layers },
  };
}

export interface Cost {
  readonly model: Pick<Model, "provider" | "id">;
  readonly usage: Usage;
}

/** Every format is a pure function of this. */
export interface Report {
  readonly skills: readonly SkillCheck[];
  /** Absent where no model was asked. */
  readonly cost?: Cost | undefined;
}

export interface Skip {
  readonly layers: readonly LayerId[];
  readonly reason: Message;
  /** Empty where it is all of them. */
  readonly skills: readonly string[];
}

export function columnsOf(skills: readonly SkillCheck[]): LayerId[] {
  return LAYER_IDS.filter((id) => skills.some(({ layers }) => layers[id]));
}

/** What a table calls each skill: its name, or its path where another has that name too. */
export function labeller(skills: readonly SkillCheck[]): (skill: SkillCheck) => string {
  const byName = Map.groupBy(skills, ({ name }) => name);
  return ({ name, path }) => (byName.get(name)?.length === 1 ? name : path);
}

export const CHEAP: Message = { en: "--cheap was given", zh: "指定了 --cheap" };

export function skipped(reason: Message, diagnostics: readonly Diagnostic[] = []): Layer {
  return { outcome: "skip", summary: { en: "skipped", zh: "已跳过" }, reason, diagnostics };
}

export function layersOf({ layers }: SkillCheck): [LayerId, Layer][] {
  return LAYER_IDS.flatMap((id) => (layers[id] ? [[id, layers[id]] as [LayerId, Layer]] : []));
}

export function toneOf({ outcome, diagnostics }: Layer): Layer["outcome"] | "warn" {
  return outcome === "pass" && diagnostics.some(({ severity }) => severity === "warn") ? "warn" : outcome;
}

const isBad = ({ outcome }: Layer): boolean => outcome === "fail" || outcome === "error";

export const hasFailed = (skill: SkillCheck): boolean => Object.values(skill.layers).some(isBad);

export function distinct(diagnostics: readonly Diagnostic[]): Diagnostic[] {
  const keyOf = ({ rule, file, start, message }: Diagnostic): string => JSON.stringify([rule, file, start, message.en]);
  return [...Map.groupBy(diagnostics, keyOf).values()].flatMap((same) => same.slice(0, 1));
}

/** Once each: two layers read SKILL.test.yaml, and both find a mistake in the file as a whole. */
export function findingsOf(skill: SkillCheck): SkillFindings {
  return { ...skill, diagnostics: distinct(layersOf(skill).flatMap(([, layer]) => layer.diagnostics)) };
}

/** Each reason once. */
export function skipsOf(skills: readonly SkillCheck[]): Skip[] {
  const labelOf = labeller(skills);
  const groups = new Map<string, Skip>();
  for (const id of LAYER_IDS) {
    for (const [, members] of Map.groupBy(skills, ({ layers }) => layers[id]?.reason?.en)) {
      const reason = members[0]?.layers[id]?.reason;
      if (!reason) continue;
      const names = members.length === skills.length ? [] : members.map(labelOf);
      const key = JSON.stringify([reason.en, names]);
      groups.set(key, { layers: [...(groups.get(key)?.layers ?? []), id], reason, skills: names });
    }
  }
  return [...groups.values()];
}
