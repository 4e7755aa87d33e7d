import { posix } from "node:path";
import { oneLine } from "../../core/escape.ts";
import { type Message, plural, verbatim } from "../../core/locale.ts";
import type { LabelledPrompt } from "../../eval/spec/prompts.ts";
import type { EstimatedCase } from "../../eval/trigger/estimate.ts";
import type { TriggerScores } from "../../eval/trigger/score.ts";
import type { TriggerCost } from "../../eval/trigger/trigger.ts";

export function promptLocation(skillPath: string, { file, line }: Pick<LabelledPrompt, "file" | "line">): string {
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

export function spentWording({ model, usage, requests, cachedRuns }: TriggerCost): Message {
  const [input, output] = [usage.input.toLocaleString("en"), usage.output.toLocaleString("en")];
  return {
    en: `${model.id}: ${plural(requests, "request")} answered, ${input} tokens in, ${output} out, ${plural(cachedRuns, "run")} from the cache`,
    zh: `${model.id}：${requests} 个请求得到回复，输入 ${input} 个 token，输出 ${output} 个，${cachedRuns} 次运行来自缓存`,
  };
}

export function concernWording({ concern, outrankedBy }: EstimatedCase): Message {
  const rivals = outrankedBy.map(oneLine).join(", ");
  if (concern === "outranked") return { en: `Outranked by ${rivals}.`, zh: `排在 ${rivals} 之后。` };
  const others = rivals ? { en: ` It matches ${rivals}.`, zh: `它与 ${rivals} 匹配。` } : verbatim("");
  return { en: `No word of it matches this skill.${others.en}`, zh: `没有任何词与该技能匹配。${others.zh}` };
}
