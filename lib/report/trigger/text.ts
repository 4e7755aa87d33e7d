import { escapeTerminal, oneLine } from "../../core/escape.ts";
import { type Message, plural } from "../../core/locale.ts";
import type { LabelledPrompt } from "../../eval/spec/prompts.ts";
import type { TriggerEstimate } from "../../eval/trigger/estimate.ts";
import { caseMessage, shortfallFinding } from "../../eval/trigger/layer.ts";
import type { TriggerResult } from "../../eval/trigger/measure.ts";
import { NO_PROMPTS, type TriggerPlan } from "../../eval/trigger/plan.ts";
import type { TriggerCase } from "../../eval/trigger/score.ts";
import type { TriggerCost, TriggeredSkill, TriggerReport } from "../../eval/trigger/trigger.ts";
import { comparisonText } from "../comparison.ts";
import type { View } from "../reporter.ts";
import { findingsText } from "../text.ts";
import { concernWording, promptLocation, scoresWording, spentWording } from "./wording.ts";

const LABELS = {
  missed: { color: "red", en: "missed", zh: "漏触发" },
  misfired: { color: "red", en: "misfired", zh: "误触发" },
  error: { color: "red", en: "error", zh: "错误" },
  allowed: { color: "yellow", en: "allowed", zh: "已容许" },
  passes: { color: "green", en: "passes", zh: "已通过" },
  flaky: { color: "yellow", en: "flaky", zh: "不稳定" },
  weak: { color: "yellow", en: "weak", zh: "匹配较弱" },
} as const;
type Label = keyof typeof LABELS;

const SHOWN_PROMPT = 100;

const ESTIMATE_NOTE: Message = {
  en: "This is an estimate from shared words. No model was asked, and a model goes by meaning.",
  zh: "这只是根据词语重合得出的估计，没有询问模型；模型依据的是语义。",
};

/** A block for each skill, and then the totals. Under --quiet, only failures. */
export function triggerText({ skills, cost }: TriggerReport, view: View): string[] {
  const blocks = skills.map((skill) => skillText(skill, view)).filter(Boolean);
  if (view.quiet) return blocks;
  if (cost) return [...blocks, "", totalsText(skills, cost, view)];
  return skills.some(({ estimate }) => estimate) ? [...blocks, "", view.say(ESTIMATE_NOTE)] : blocks;
}

function skillText(skill: TriggeredSkill, view: View): string {
  const { plan, result, estimate } = skill;
  const [path, name] = [view.showPath(skill.path), oneLine(skill.name)];
  if (plan.status === "invalid") return findingsText({ path, name, diagnostics: plan.problems }, view);
  if (result) return resultText(path, result, view);
  if (view.quiet) return "";
  if (estimate) return estimateText(path, estimate, view);
  return view.paint.dim(
    view.say({ en: `- ${name}  skipped: ${NO_PROMPTS.en}`, zh: `- ${name}  已跳过：${NO_PROMPTS.zh}` }),
  );
}

function promptLines(path: string, prompt: LabelledPrompt, label: Label, detail: Message, view: View): string[] {
  const { paint } = view;
  const characters = [...oneLine(prompt.prompt)];
  const shown = characters.slice(0, SHOWN_PROMPT).join("") + (characters.length > SHOWN_PROMPT ? "…" : "");
  const tag = paint[LABELS[label].color](view.say(LABELS[label]));
  return [
    `  ${paint.bold(escapeTerminal(promptLocation(path, prompt)))} ${tag} "${escapeTerminal(shown)}"`,
    `    ${view.say(detail)}`,
  ];
}

function heading(mark: string, plan: TriggerPlan, figures: Message, view: View): string[] {
  const count = plan.rivals;
  const [prompts, rivals] = [plan.prompts.length, count === 0 ? "no rivals" : plural(count, "rival")];
  const size = { en: `(${plural(prompts, "prompt")}, ${rivals})`, zh: `（${prompts} 条提示词，${count} 个竞争技能）` };
  const name = view.paint.bold(escapeTerminal(oneLine(plan.name)));
  const title = `${mark} ${name}  ${view.say(figures)}  ${view.paint.dim(view.say(size))}`;
  return plan.notice ? [title, `  ${view.paint.yellow(view.say(plan.notice))}`] : [title];
}

function labelOf({ outcome, expected, flaky, excuse, knownFailure }: TriggerCase, quiet: boolean): Label | undefined {
  if (outcome === "error") return "error";
  if (outcome === "fail" && !excuse) return expected ? "missed" : "misfired";
  if (quiet || excuse === "not-new") return undefined;
  return excuse ? "allowed" : flaky ? "flaky" : knownFailure ? "passes" : undefined;
}

/** A skill's scores and each prompt that needs a look. Under --quiet, only failures, so it may be empty. */
function resultText(path: string, result: TriggerResult, view: View): string {
  const { quiet } = view;
  const passed = result.outcome === "pass";
  if (passed && quiet) return "";
  const mark = passed ? view.paint.green("✓") : view.paint.red("✗");
  const details = result.cases.flatMap((found) => {
    const label = labelOf(found, quiet);
    return label ? promptLines(path, found, label, caseMessage(found), view) : [];
  });
  const since = result.since ? [comparisonText(result.since, view), ...notNewLines(result, view)] : [];
  const below = result.shortfalls.map((shortfall) => {
    const place = view.paint.bold(escapeTerminal(promptLocation(path, shortfall.minimum)));
    return `  ${place} ${view.paint.red(view.say(shortfallFinding(shortfall).message))}`;
  });
  return [...heading(mark, result.plan, scoresWording(result), view), ...below, ...details, ...since].join("\n");
}

/** A comparison is about the edit, so the failures that it is not blamed for are only counted. */
function notNewLines({ cases }: TriggerResult, { quiet, paint, say }: View): string[] {
  const { length } = cases.filter(({ excuse }) => excuse === "not-new");
  if (quiet || length === 0) return [];
  const note = {
    en: `${plural(length, "failure")} allowed, as no worse than before or within noise. Without --since, each is listed.`,
    zh: `已容许 ${length} 条失败：不比之前差，或差异在噪声范围内。不加 --since 可逐条查看。`,
  };
  return [`  ${paint.dim(say(note))}`];
}

function estimateText(path: string, { plan, cases }: TriggerEstimate, view: View): string {
  const weak = cases.filter(({ concern }) => concern);
  const positives = cases.filter(({ expected }) => expected).length;
  const figures = {
    en: `estimate: ranks first for ${positives - weak.length} of the ${positives} that should load it`,
    zh: `估计：在应当加载它的 ${positives} 条中，有 ${positives - weak.length} 条排名第一`,
  };
  const details = weak.flatMap((found) => promptLines(path, found, "weak", concernWording(found), view));
  return [...heading("~", plan, figures, view), ...details].join("\n");
}

function totalsText(skills: readonly TriggeredSkill[], spent: TriggerCost, view: View): string {
  const sum = (key: "passed" | "failed" | "errors"): number =>
    skills.reduce((all, { result }) => all + (result?.[key] ?? 0), 0);
  const [passed, failed, errors] = [sum("passed"), sum("failed"), sum("errors")];
  const excused = skills.flatMap(({ result }) => result?.cases.filter(({ excuse }) => excuse) ?? []).length;
  const allowed = excused > 0 ? { en: ` (${excused} allowed)`, zh: `（${excused} 条已容许）` } : { en: "", zh: "" };
  const outcomes = {
    en: `${plural(passed + failed + errors, "prompt")}: ${passed} passed, ${failed} failed${allowed.en}, ${plural(errors, "error")}`,
    zh: `${passed + failed + errors} 条提示词：${passed} 条通过，${failed} 条失败${allowed.zh}，${errors} 条出错`,
  };
  return `${view.say(outcomes)}\n${view.paint.dim(view.say(spentWording(spent)))}`;
}
