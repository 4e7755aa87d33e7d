import { posix } from "node:path";
import { oneLine } from "../../core/escape.ts";
import { type Message, plural, verbatim } from "../../core/locale.ts";
import type { LabelledPrompt } from "../spec/prompts.ts";
import type { EstimatedCase } from "./estimate.ts";
import type { Scores, TriggerCase } from "./score.ts";

export function placeOf(skillPath: string, { file, line }: LabelledPrompt): string {
  return `${posix.join(skillPath, file)}:${line}`;
}

/** Only a perfect score reads 100%. */
export function percent(ratio: number | null): string {
  return ratio === null ? "–" : `${ratio === 1 ? 100 : Math.min(99, Math.round(ratio * 100))}%`;
}

export function scoresWording({ precision, recall, f1 }: Scores): Message {
  return {
    en: `precision ${percent(precision)} · recall ${percent(recall)} · F1 ${percent(f1)}`,
    zh: `精确率 ${percent(precision)} · 召回率 ${percent(recall)} · F1 ${percent(f1)}`,
  };
}

/** What happened to a prompt, in one line. */
export function caseWording({ expected, outcome, hits, decided, runs, takenBy, errors }: TriggerCase): Message {
  if (outcome === "error") {
    const [lost, causes] = [runs.length - decided, errors.map(({ message }) => message)];
    return {
      en: `No decision in ${lost} of ${plural(runs.length, "run")}. ${causes.map(({ en }) => en).join(" ")}`,
      zh: `${runs.length} 次运行中有 ${lost} 次没有结果。${causes.map(({ zh }) => zh).join("")}`,
    };
  }
  const rivals = expected ? takenBy.map(({ name, runs }) => `${oneLine(name)} (${runs})`).join(", ") : "";
  const taken = rivals ? { en: ` Taken by ${rivals}.`, zh: `被 ${rivals} 抢走。` } : verbatim("");
  const link = outcome === "pass" ? { en: "and", zh: "实际" } : { en: "but", zh: "但" };
  return {
    en: `Should ${expected ? "" : "not "}load, ${link.en} loaded in ${hits} of ${plural(decided, "run")}.${taken.en}`,
    zh: `${expected ? "应当" : "不应"}加载，${link.zh}在 ${decided} 次运行中加载了 ${hits} 次。${taken.zh}`,
  };
}

export function concernWording({ concern, outrankedBy }: EstimatedCase): Message {
  const rivals = outrankedBy.map(oneLine).join(", ");
  if (concern === "outranked") return { en: `Outranked by ${rivals}.`, zh: `排在 ${rivals} 之后。` };
  const others = rivals ? { en: ` It matches ${rivals}.`, zh: `它与 ${rivals} 匹配。` } : verbatim("");
  return { en: `No word of it matches this skill.${others.en}`, zh: `没有任何词与该技能匹配。${others.zh}` };
}
