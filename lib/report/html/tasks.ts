import type { TranscriptStep } from "../../agent/agent.ts";
import { isRecord } from "../../core/json.ts";
import { type Message, plural } from "../../core/locale.ts";
import type { SuiteResult, TaskResult, TaskRun } from "../../eval/run/result.ts";
import type { View } from "../reporter.ts";
import { FIGURE_TITLES, figureRows, taskTally } from "../run/wording.ts";
import { badge, type Content, html, type Markup, table } from "./markup.ts";

/** A browser drops one line break at the start of a `pre`, so one is put there for it. */
export const preformatted = (text: string, kind = ""): Markup => html`<pre class="${kind}">${`\n${text}`}</pre>`;

/** Strings as they are, so that a command or a file reads as it was written and not as JSON. */
function inputText(input: unknown): string {
  const show = (value: unknown): string => (typeof value === "string" ? value : JSON.stringify(value));
  if (!isRecord(input)) return show(input ?? "");
  const entries = Object.entries(input);
  return entries.map(([key, value]) => (entries.length > 1 ? `${key}: ` : "") + show(value)).join("\n");
}

const turn = (who: Content, body: Content): Markup => html`<li><span class="who">${who}</span><div>${body}</div></li>`;

function stepRow(step: TranscriptStep): Markup {
  if (step.kind === "text") return turn({ en: "Agent", zh: "智能体" }, html`<p class="said">${step.text}</p>`);
  return turn(html`<code>${step.tool}</code>`, [
    preformatted(inputText(step.input), "call"),
    preformatted(step.result, step.isError ? "result failed" : "result"),
  ]);
}

function taskRunBlock(run: TaskRun, title: Message, prompt: string, open: boolean): Markup {
  const { outcome, reason, checks, turns, tokens, seconds, transcript, outputs, leftOut, folder } = run;
  const [count, time] = [tokens.toLocaleString("en"), seconds.toFixed(1)];
  const cost = {
    en: `${plural(turns, "turn")} · ${count} tokens · ${time} s`,
    zh: `${turns} 轮 · ${count} 个 token · ${time} 秒`,
  };
  return html`<details class="attempt" ${open && "open"}>
    <summary>${badge(outcome)}${title}<small>${cost}</small></summary>
    ${reason && html`<p>${badge(outcome, reason)}</p>`}
    <ul class="checks">${checks.map(({ passed, label, evidence }) => html`<li>${badge(passed ? "pass" : "fail")}<div>${label}<small>${evidence}</small></div></li>`)}</ul>
    <ol class="transcript">
      ${turn({ en: "User", zh: "用户" }, html`<p class="said">${prompt}</p>`)}
      ${transcript.map(stepRow)}
      ${
        outputs.length > 0 &&
        turn(
          { en: "Files", zh: "产出文件" },
          outputs.map((path) => html`<code class="file">${folder}/outputs/${path}</code>`),
        )
      }
      ${
        leftOut.length > 0 &&
        turn(
          { en: "Not kept (name is not UTF-8)", zh: "未保存（名称不是 UTF-8）" },
          leftOut.map((path) => html`<code class="file">${path}</code>`),
        )
      }
    </ol>
  </details>`;
}

function taskBlock({ name, prompt, outcome, excuse, runs, baseline, earlier = [] }: TaskResult): Markup {
  const firstBad = runs.findIndex((run) => run.outcome !== "pass");
  return html`<div class="task"><h4>${badge(excuse ? "warn" : outcome, name)}<small>${taskTally({ runs, baseline })}</small></h4>
    ${runs.map((run, index) => taskRunBlock(run, { en: `Run ${index + 1}`, zh: `第 ${index + 1} 次运行` }, prompt, index === firstBad))}
    ${baseline.map((run, index) => taskRunBlock(run, { en: `Run ${index + 1} without the skill`, zh: `第 ${index + 1} 次运行（不使用技能）` }, prompt, false))}
    ${earlier.map((run, index) => taskRunBlock(run, { en: `Run ${index + 1} with the earlier version`, zh: `第 ${index + 1} 次运行（较早版本）` }, prompt, false))}
  </div>`;
}

/** The figures, and each run's checks and transcript. The first run that went wrong is unfolded. */
export function tasksPanel(result: SuiteResult, { showPath }: View): Markup {
  const rows = figureRows(result).map(({ label, cells }) => [label, ...cells]);
  return html`${table("figures", ["", ...Object.values(FIGURE_TITLES)], rows)}
    ${result.tasks.map(taskBlock)}
    <p class="aside">${{ en: "Kept in ", zh: "记录保存在 " }}<code>${result.folder && showPath(result.folder)}</code>${!result.sandboxed && { en: ". Run without a sandbox.", zh: "。运行时未使用沙箱。" }}</p>`;
}
