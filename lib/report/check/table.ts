// The table of skills by layers, which the terminal, Markdown and the web page all show.
import { hasErrors, type Severity } from "../../core/diagnostic.ts";
import { joinMessages, type Message, plural, verbatim } from "../../core/locale.ts";
import {
  distinctDiagnostics,
  hasFailedLayer,
  LAYER_IDS,
  type Layer,
  type LayerId,
  layerEntries,
  type TestedSkill,
} from "../../eval/layers.ts";
import type { SkillFindings } from "../findings.ts";
import type { View } from "../reporter.ts";
import { outcomeTally, withErrorCount } from "../run/wording.ts";
import { percent } from "../trigger/wording.ts";

export const LAYER_TITLES: Readonly<Record<LayerId, Message>> = {
  lint: { en: "Lint", zh: "规范检查" },
  syntax: { en: "Syntax", zh: "语法" },
  types: { en: "Types", zh: "类型" },
  tests: { en: "Tests", zh: "单元测试" },
  start: { en: "Start", zh: "启动" },
  trigger: { en: "Trigger", zh: "触发" },
  run: { en: "Run", zh: "任务" },
};

export type Tone = Layer["outcome"] | "warn";

export const TONE_SIGNS: Readonly<Record<Tone, string>> = { pass: "✓", warn: "!", fail: "✗", error: "?", skip: "–" };

export interface LayerCell {
  readonly tone: Tone;
  /** A few words, or none. */
  readonly summary: Message;
}

/** A cell that says more than "passed" or "skipped". */
export function isTelling(cell: LayerCell | undefined): boolean {
  return cell !== undefined && cell.tone !== "skip" && (cell.tone !== "pass" || cell.summary.en !== "");
}

export interface LayerTable {
  readonly skills: readonly TestedSkill[];
  readonly ids: readonly LayerId[];
}

/** The skills that have something to say, those that failed first, and the layers that ran for one of them. */
export function tellingTable(skills: readonly TestedSkill[], verbose: boolean): LayerTable {
  const rows = skills
    .filter((skill) => verbose || LAYER_IDS.some((id) => isTelling(layerCell(skill, id))))
    .sort((a, b) => Number(hasFailedLayer(b)) - Number(hasFailedLayer(a)));
  const hasRun = (id: LayerId): boolean => rows.some(({ layers }) => layers[id] && layers[id].outcome !== "skip");
  return { skills: rows, ids: layerColumns(rows).filter((id) => verbose || hasRun(id)) };
}

/** What the table's abbreviations mean, where it has any. */
export function tableLegend({ skills }: LayerTable): Message | undefined {
  if (!skills.some(({ layers }) => layers.trigger?.result)) return undefined;
  return {
    en: "P (precision): of the prompts on which a skill fired, those where it should. R (recall): of those where it should, those where it did.",
    zh: "P（精确率）：技能触发的提示词中，本应触发的比例。R（召回率）：本应触发的提示词中，实际触发的比例。",
  };
}

/** The layers that some skill has. */
export function layerColumns(skills: readonly TestedSkill[]): LayerId[] {
  return LAYER_IDS.filter((id) => skills.some(({ layers }) => layers[id]));
}

/** Undefined where the skill does not have that layer. */
export function layerCell(skill: TestedSkill, id: LayerId): LayerCell | undefined {
  const layer = skill.layers[id];
  if (!layer) return undefined;
  if (layer.outcome === "skip") return { tone: "skip", summary: { en: "skipped", zh: "已跳过" } };
  const warns = layer.outcome === "pass" && layer.diagnostics.some(({ severity }) => severity === "warn");
  return { tone: warns ? "warn" : layer.outcome, summary: resultSummary(skill, id) ?? findingsSummary(layer) };
}

function resultSummary({ layers }: TestedSkill, id: LayerId): Message | undefined {
  if (id === "tests" && layers.tests?.result) {
    const { passed, failed } = layers.tests.result;
    // A runner that crashed has counted no failure, and "3/3" would mislead.
    return verbatim(layers.tests.outcome === "pass" || failed > 0 ? `${passed}/${passed + failed}` : "");
  }
  if (id === "start" && layers.start?.result) {
    return verbatim(`Node ${layers.start.result.nodeVersion.replace(/^v|\..*/g, "")}`);
  }
  if (id === "trigger" && layers.trigger?.result) {
    const { cases, precision, recall, errors } = layers.trigger.result;
    return withErrorCount(errors === cases.length ? "" : `P ${percent(precision)} · R ${percent(recall)}`, errors);
  }
  if (id === "run" && layers.run?.result && !hasErrors(layers.run.result.diagnostics)) {
    return outcomeTally(layers.run.result.tasks, layers.run.result.errors);
  }
  return undefined;
}

function findingsSummary({ diagnostics }: Layer<unknown>): Message {
  const count = (wanted: Severity): number => diagnostics.filter(({ severity }) => severity === wanted).length;
  const [errors, warnings] = [count("error"), count("warn")];
  const parts = [
    ...(errors > 0 ? [{ en: plural(errors, "error"), zh: `${errors} 个错误` }] : []),
    ...(warnings > 0 ? [{ en: plural(warnings, "warning"), zh: `${warnings} 个警告` }] : []),
  ];
  return joinMessages(parts, { en: ", ", zh: "，" });
}

/** What a table calls each skill: its name, or its path where another has that name too. */
export function skillLabeller(skills: readonly TestedSkill[], { showPath }: View): (skill: TestedSkill) => string {
  const byName = Map.groupBy(skills, ({ name }) => name);
  return ({ name, path }) => (byName.get(name)?.length === 1 ? name : showPath(path));
}

/** The findings of all layers, each once: two layers read SKILL.test.yaml, and both find a mistake in the whole file. */
export function layerFindings(skill: TestedSkill, { showPath }: View): SkillFindings {
  const diagnostics = distinctDiagnostics(layerEntries(skill).flatMap(([, layer]) => layer.diagnostics));
  return { ...skill, path: showPath(skill.path), diagnostics };
}
