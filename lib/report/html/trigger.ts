import { type Message, plural } from "../../core/locale.ts";
import type { TestedSkill } from "../../eval/layers.ts";
import { caseMessage } from "../../eval/trigger/layer.ts";
import type { TriggerResult } from "../../eval/trigger/measure.ts";
import type { PromptRun, TriggerCase } from "../../eval/trigger/score.ts";
import { percent } from "../trigger/wording.ts";
import { badge, type Content, html, type Markup, section } from "./markup.ts";

const NONE: Message = { en: "no skill", zh: "未加载任何技能" };
const RIVAL_COLORS = 5;

function runLine(run: PromptRun): Markup {
  if ("error" in run) return html`<li>${run.error.message}</li>`;
  return html`<li>${run.loaded.length > 0 ? run.loaded.join(" → ") : NONE}</li>`;
}

function promptRow(found: TriggerCase): Markup {
  const tone = found.excuse || (found.outcome === "pass" && found.flaky) ? "warn" : found.outcome;
  return html`<details class="prompt">
    <summary>
      ${badge(tone)}<span class="text">${found.prompt}</span>
      <span class="track"><span class="fill ${tone}" style="width:${Math.round(100 * (found.rate ?? 0))}%"></span></span>
      <span class="rate">${percent(found.rate)}</span>
      ${tone !== "pass" && html`<small>${caseMessage(found)}</small>`}
    </summary>
    <div class="more"><code>${found.file}:${found.line}</code> ${{ en: "What each run loaded:", zh: "每次运行加载的技能：" }}<ol>${found.runs.map(runLine)}</ol></div>
  </details>`;
}

/** The scores, and a bar for each prompt's trigger rate. */
export function triggerChart({ plan, cases, precision, recall, f1, threshold, runs }: TriggerResult): Markup {
  const score = (label: Content, value: Content): Markup => html`<div><dt>${label}</dt><dd>${value}</dd></div>`;
  const group = (expected: boolean, title: Message, goal: Message): Content => {
    const members = cases.filter((found) => found.expected === expected);
    return members.length > 0 && [html`<h4>${title}<small>${goal}</small></h4>`, members.map(promptRow)];
  };
  const line = percent(threshold);
  return html`<dl class="scores">
      ${score({ en: "Precision", zh: "精确率" }, percent(precision))}
      ${score({ en: "Recall", zh: "召回率" }, percent(recall))}
      ${score("F1", percent(f1))}
      ${score({ en: "Rivals", zh: "竞争技能" }, plan.rivals)}
      ${score({ en: "Runs per prompt", zh: "每条运行次数" }, runs)}
    </dl>
    ${plan.notice && html`<p>${badge("warn", plan.notice)}</p>`}
    <div class="chart" style="--threshold:${100 * threshold}%">
      ${group(true, { en: "Should load it", zh: "应当加载" }, { en: `passes at ${line} or more`, zh: `达到 ${line} 即通过` })}
      ${group(false, { en: "Should not load it", zh: "不应加载" }, { en: `passes below ${line}`, zh: `低于 ${line} 即通过` })}
    </div>`;
}

interface RunShare {
  readonly kind: "own" | "rival" | "none" | "error";
  readonly rival?: string;
  readonly prompt: string;
}

/** A run that loaded several rivals counts for the first, so that the shares add up. */
function sharesOf({ plan, cases }: TriggerResult): RunShare[] {
  const name = plan.entry?.skill.name ?? plan.name;
  const shareOf = (run: PromptRun): Omit<RunShare, "prompt"> => {
    if ("error" in run) return { kind: "error" };
    const [rival] = run.loaded;
    return run.loaded.includes(name)
      ? { kind: "own" }
      : rival === undefined
        ? { kind: "none" }
        : { kind: "rival", rival };
  };
  return cases
    .filter(({ expected }) => expected)
    .flatMap(({ prompt, runs }) => runs.map((run) => ({ ...shareOf(run), prompt })));
}

const KINDS: readonly RunShare["kind"][] = ["own", "rival", "none", "error"];
const KIND_LABELS = {
  own: { en: "itself", zh: "该技能自己" },
  rival: NONE,
  none: NONE,
  error: { en: "errors", zh: "出错" },
};

function rivalryRow(name: string, shares: readonly RunShare[], colorOf: (rival: string) => number): Markup {
  const parts = KINDS.flatMap((kind) =>
    [
      ...Map.groupBy(
        shares.filter((share) => share.kind === kind),
        ({ rival }) => rival,
      ),
    ]
      .sort(([, a], [, b]) => b.length - a.length)
      .map(([rival, group]) => ({
        rival,
        group,
        label: rival ?? KIND_LABELS[kind],
        color: rival === undefined ? kind : `rival-${colorOf(rival)}`,
      })),
  );
  const taken = parts.flatMap(({ rival, group }) =>
    rival === undefined
      ? []
      : [...Map.groupBy(group, ({ prompt }) => prompt)].map(
          ([prompt, { length }]) =>
            html`<li><strong>${rival}</strong> ${{ en: `took "${prompt}" in ${plural(length, "run")}`, zh: `在 ${length} 次运行中抢走了“${prompt}”` }}</li>`,
        ),
  );
  return html`<div class="rivalry"><strong>${name}</strong><div>
    <div class="stack">${parts.map(({ color, group }) => html`<span class="${color}" style="flex:${group.length}"></span>`)}</div>
    <p class="legend">${parts.map(({ color, label, group }) => html`<span><i class="${color}"></i>${label} ${percent(group.length / shares.length)}</span>`)}</p>
    ${taken.length > 0 && html`<ul>${taken}</ul>`}
  </div></div>`;
}

export function rivalrySection(skills: readonly TestedSkill[]): Content {
  const colors = new Map<string, number>();
  const colorOf = (rival: string): number => {
    const color = colors.get(rival) ?? colors.size % RIVAL_COLORS;
    colors.set(rival, color);
    return color;
  };
  const rows = skills.flatMap(({ name, layers }) => {
    const trigger = layers.trigger?.result;
    const shares = trigger ? sharesOf(trigger) : [];
    return shares.length > 0 ? [rivalryRow(name, shares, colorOf)] : [];
  });
  const note = {
    en: "Each bar is all the runs of the prompts that should load that skill.",
    zh: "每个条形代表应当加载该技能的提示词的全部运行。",
  };
  return (
    rows.length > 0 &&
    section("rivals", { en: "Which skill took whose prompts", zh: "提示词被哪个技能接走" }, [
      rows,
      html`<ul class="notes"><li>${note}</li></ul>`,
    ])
  );
}
