import { posix } from "node:path";
import { oneLine } from "../../core/escape.ts";
import { type Message, verbatim } from "../../core/locale.ts";
import type { LabelledPrompt } from "../../eval/spec/prompts.ts";
import type { EstimatedCase } from "../../eval/trigger/estimate.ts";
import type { TriggerScores } from "../../eval/trigger/score.ts";

export function promptLocation(skillPath: string, { file, line }: LabelledPrompt): string {
  return `${posix.join(skillPath, file)}:${line}`;
}

/** Only a perfect score reads 100%. */
export function percent(ratio: number | null): string {
  return ratio === null ? "–" : `${ratio === 1 ? 100 : Math.min(99, Math.round(ratio * 100))}%`;
}

export function scoresWording({ precision, recall, f1 }: TriggerScores): Message {
  return {
    en: `precision ${percent(precision)} · recall ${percent(recall)} · F1 ${percent(f1)}`,
    zh: `精确率 ${percent(precision)} · 召回率 ${percent(recall)} · F1 ${percent(f1)}`,
  };
}

export function concernWording({ concern, outrankedBy }: EstimatedCase): Message {
  const rivals = outrankedBy.map(oneLine).join(", ");
  if (concern === "outranked") return { en: `Outranked by ${rivals}.`, zh: `排在 ${rivals} 之后。` };
  const others = rivals ? { en: ` It matches ${rivals}.`, zh: `它与 ${rivals} 匹配。` } : verbatim("");
  return { en: `No word of it matches this skill.${others.en}`, zh: `没有任何词与该技能匹配。${others.zh}` };
}
