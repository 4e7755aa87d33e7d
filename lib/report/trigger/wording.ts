import { posix } from "node:path";
import { oneLine } from "../../core/escape.ts";
import { type Message, plural, verbatim } from "../../core/locale.ts";
import type { ModelCost } from "../../eval/layers.ts";
import type { LabelledPrompt } from "../../eval/spec/prompts.ts";
import type { EstimatedCase } from "../../eval/trigger/estimate.ts";
import type { TriggerScores } from "../../eval/trigger/score.ts";
import type { TriggerCost } from "../../eval/trigger/trigger.ts";
import { HOSTS } from "../../hosts/table.ts";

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

/** The tokens, and how many runs are missing from them. */
export function tokensWording({ usage, uncounted }: ModelCost): Message {
  const [input, output] = [usage.input.toLocaleString("en"), usage.output.toLocaleString("en")];
  const tokens = { en: `${input} tokens in, ${output} out`, zh: `输入 ${input} 个 token，输出 ${output} 个` };
  if (uncounted === 0) return tokens;
  return {
    en: `${tokens.en} (and an unknown number in ${plural(uncounted, "run")} that ended early)`,
    zh: `${tokens.zh}（另有 ${uncounted} 次运行提前结束，用量未知）`,
  };
}

export function spentWording(cost: TriggerCost): Message {
  const { model, requests, cachedRuns } = cost;
  const tokens = tokensWording(cost);
  const made =
    model.provider in HOSTS
      ? { en: plural(requests, "run"), zh: `${requests} 次运行` }
      : { en: `${plural(requests, "request")} answered`, zh: `${requests} 个请求得到回复` };
  return {
    en: `${model.id}: ${made.en}, ${tokens.en}, ${plural(cachedRuns, "run")} from the cache`,
    zh: `${model.id}：${made.zh}，${tokens.zh}，${cachedRuns} 次运行来自缓存`,
  };
}

export function concernWording({ concern, outrankedBy }: EstimatedCase): Message {
  const rivals = outrankedBy.map(oneLine).join(", ");
  if (concern === "outranked") return { en: `Outranked by ${rivals}.`, zh: `排在 ${rivals} 之后。` };
  const others = rivals ? { en: ` It matches ${rivals}.`, zh: `它与 ${rivals} 匹配。` } : verbatim("");
  return { en: `No word of it matches this skill.${others.en}`, zh: `没有任何词与该技能匹配。${others.zh}` };
}
