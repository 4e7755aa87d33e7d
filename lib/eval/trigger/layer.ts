import type { Diagnostic } from "../../core/diagnostic.ts";
import { oneLine } from "../../core/escape.ts";
import { joinMessages, joinSentences, type Message, plural } from "../../core/locale.ts";
import { EXCUSES, NOW_PASSES } from "../excuse.ts";
import { emptyLayer, findingsLayer, type Layer, skippedLayer } from "../layers.ts";
import { promptTitle } from "../run/task.ts";
import type { TriggerResult } from "./measure.ts";
import { NO_PROMPTS, type TriggerPlan } from "./plan.ts";
import type { TriggerCase } from "./score.ts";
import type { Shortfall } from "./verdict.ts";

/** Without a result, the skill's prompts were not put to a model. */
export function triggerLayer(plan: TriggerPlan, result: TriggerResult | undefined): Layer<TriggerResult> {
  const { status, problems, notice } = plan;
  if (status === "invalid") return findingsLayer(problems);
  if (status === "empty") return emptyLayer(NO_PROMPTS, problems);
  if (!result) return skippedLayer({ en: "no model was asked", zh: "没有询问模型" }, problems);
  const wrong = result.cases.filter(({ outcome }) => outcome !== "pass").map((found) => diagnose(found, notice));
  const below = result.shortfalls.map(shortfallFinding);
  return { outcome: result.outcome, diagnostics: [...problems, ...below, ...wrong], result };
}

export function shortfallFinding({ minimum: { score, share, file, line }, reached }: Shortfall): Diagnostic {
  // Rounded down, so that it never reads the same as the minimum.
  const shown = Math.floor(reached * 1000) / 1000;
  const message = {
    en: `The ${score} is ${shown}, below the minimum of ${share}.`,
    zh: `${score === "recall" ? "召回率" : "精确率"}为 ${shown}，低于最低要求 ${share}。`,
  };
  return { rule: "trigger-minimum", severity: "error", file, start: { line, column: 1 }, message };
}

function diagnose(found: TriggerCase, hint: Message | undefined): Diagnostic {
  const [prompt, { en, zh }] = [promptTitle(found.prompt), caseMessage(found)];
  return {
    rule: found.outcome === "error" ? "trigger-error" : found.expected ? "trigger-missed" : "trigger-misfired",
    severity: found.excuse ? "info" : "error",
    file: found.file,
    start: { line: found.line, column: 1 },
    message: { en: `"${prompt}": ${en}`, zh: `“${prompt}”：${zh}` },
    hint,
  };
}

/** What happened to a prompt, in one line. */
export function caseMessage(found: TriggerCase): Message {
  const { expected, outcome, hits, decided, runs, takenBy, errors, excuse, knownFailure } = found;
  if (outcome === "error") {
    const lost = runs.length - decided;
    return joinSentences(
      {
        en: `No decision in ${lost} of ${plural(runs.length, "run")}.`,
        zh: `${runs.length} 次运行中有 ${lost} 次没有结果。`,
      },
      ...errors.map(({ message }) => message),
    );
  }
  const rivals = expected ? takenBy.map(({ name, runs }) => `${oneLine(name)} (${runs})`).join(", ") : "";
  const madeUp =
    expected && hits < decided ? new Set(runs.flatMap((run) => ("loaded" in run && run.unknown) || [])) : [];
  const names = joinMessages([...madeUp].slice(0, 3).map((name) => `"${name}"`));
  const link = outcome === "pass" ? { en: "and", zh: "实际" } : { en: "but", zh: "但" };
  return joinSentences(
    {
      en: `Should ${expected ? "" : "not "}load, ${link.en} loaded in ${hits} of ${plural(decided, "run")}.`,
      zh: `${expected ? "应当" : "不应"}加载，${link.zh}在 ${decided} 次运行中加载了 ${hits} 次。`,
    },
    rivals ? { en: `Taken by ${rivals}.`, zh: `被 ${rivals} 抢走。` } : undefined,
    names.en
      ? {
          en: `The model asked for ${names.en}, but no skill has such a name.`,
          zh: `模型请求了 ${names.zh}，但没有技能叫这个名字。`,
        }
      : undefined,
    excuse && EXCUSES[excuse],
    knownFailure && outcome === "pass" ? NOW_PASSES : undefined,
  );
}
