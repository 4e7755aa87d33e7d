import { escapeTerminal, oneLine } from "../../core/escape.ts";
import { type Message, plural, translate } from "../../core/locale.ts";
import type { Style } from "../../report/style.ts";
import type { LabelledPrompt } from "../spec/prompts.ts";
import type { Estimate } from "./estimate.ts";
import type { TriggerPlan } from "./plan.ts";
import type { TriggerCase } from "./score.ts";
import type { TriggerReport, TriggerResult } from "./trigger.ts";
import { caseWording, concernWording, placeOf, scoresWording } from "./wording.ts";

const LABELS = {
  missed: { color: "red", en: "missed", zh: "漏触发" },
  misfired: { color: "red", en: "misfired", zh: "误触发" },
  error: { color: "red", en: "error", zh: "错误" },
  flaky: { color: "yellow", en: "flaky", zh: "不稳定" },
  weak: { color: "yellow", en: "weak", zh: "匹配较弱" },
} as const;
type Label = keyof typeof LABELS;

const SHOWN_PROMPT = 100;

const say = (message: Message, { locale }: Style): string => escapeTerminal(translate(message, locale));

function promptLines(path: string, prompt: LabelledPrompt, label: Label, detail: Message, style: Style): string[] {
  const { paint } = style;
  const characters = [...oneLine(prompt.prompt)];
  const shown = characters.slice(0, SHOWN_PROMPT).join("") + (characters.length > SHOWN_PROMPT ? "…" : "");
  const tag = paint[LABELS[label].color](say(LABELS[label], style));
  return [
    `  ${paint.bold(escapeTerminal(placeOf(path, prompt)))} ${tag} "${escapeTerminal(shown)}"`,
    `    ${say(detail, style)}`,
  ];
}

function heading(mark: string, plan: TriggerPlan, figures: Message, style: Style): string[] {
  const count = plan.lineup.listed.size - (plan.entry ? 1 : 0);
  const [prompts, rivals] = [plan.prompts.length, count === 0 ? "no rivals" : plural(count, "rival")];
  const size = { en: `(${plural(prompts, "prompt")}, ${rivals})`, zh: `（${prompts} 条提示词，${count} 个竞争技能）` };
  const name = style.paint.bold(escapeTerminal(oneLine(plan.name)));
  const title = `${mark} ${name}  ${say(figures, style)}  ${style.paint.dim(say(size, style))}`;
  return plan.notice ? [title, `  ${style.paint.yellow(say(plan.notice, style))}`] : [title];
}

function labelOf({ outcome, expected, flaky }: TriggerCase, quiet: boolean): Label | undefined {
  if (outcome === "fail") return expected ? "missed" : "misfired";
  return outcome === "error" ? "error" : flaky && !quiet ? "flaky" : undefined;
}

/** A skill's scores and each prompt that needs a look. With `quiet`, only failures, so it may be empty. */
export function triggerText(path: string, result: TriggerResult, style: Style, quiet = false): string {
  const passed = result.failed + result.errors === 0;
  if (passed && quiet) return "";
  const mark = passed ? style.paint.green("✓") : style.paint.red("✗");
  const details = result.cases.flatMap((found) => {
    const label = labelOf(found, quiet);
    return label ? promptLines(path, found, label, caseWording(found), style) : [];
  });
  return [...heading(mark, result.plan, scoresWording(result), style), ...details].join("\n");
}

export function estimateText(path: string, { plan, cases }: Estimate, style: Style): string {
  const weak = cases.filter(({ concern }) => concern);
  const positives = cases.filter(({ expected }) => expected).length;
  const figures = {
    en: `estimate: ranks first for ${positives - weak.length} of the ${positives} that should load it`,
    zh: `估计：在应当加载它的 ${positives} 条中，有 ${positives - weak.length} 条排名第一`,
  };
  const details = weak.flatMap((found) => promptLines(path, found, "weak", concernWording(found), style));
  return [...heading("~", plan, figures, style), ...details].join("\n");
}

export function totalsText(
  { results, usage, requests, cachedRuns }: TriggerReport,
  model: string,
  style: Style,
): string {
  const sum = (key: "passed" | "failed" | "errors"): number => results.reduce((all, one) => all + one[key], 0);
  const [passed, failed, errors] = [sum("passed"), sum("failed"), sum("errors")];
  const [input, output] = [usage.input.toLocaleString("en"), usage.output.toLocaleString("en")];
  const outcomes = {
    en: `${plural(passed + failed + errors, "prompt")}: ${passed} passed, ${failed} failed, ${plural(errors, "error")}`,
    zh: `${passed + failed + errors} 条提示词：${passed} 条通过，${failed} 条失败，${errors} 条出错`,
  };
  const cost = {
    en: `${model}: ${plural(requests, "request")} answered, ${input} tokens in, ${output} out, ${plural(cachedRuns, "run")} from the cache`,
    zh: `${model}：${requests} 个请求得到回复，输入 ${input} 个 token，输出 ${output} 个，${cachedRuns} 次运行来自缓存`,
  };
  return `${say(outcomes, style)}\n${style.paint.dim(say(cost, style))}`;
}
