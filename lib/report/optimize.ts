import { join } from "node:path";
import { escapeTerminal, oneLine, shorten } from "../core/escape.ts";
import { joinSentences, type Message, plural, translate } from "../core/locale.ts";
import { gitPatch } from "../core/patch.ts";
import type { DraftReport } from "../eval/optimize/draft.ts";
import type { OptimizeReport, OptimizeVerdict } from "../eval/optimize/optimize.ts";
import type { Attempt } from "../eval/optimize/search.ts";
import { ENOUGH_PROMPTS, FEWEST_HELD_OUT } from "../eval/optimize/split.ts";
import type { Manifest } from "../skill/manifest.ts";
import { gainWording, shiftText } from "./comparison.ts";
import { paintedPatch } from "./painted-patch.ts";
import { type Line, line, type Reporter, type View } from "./reporter.ts";
import { costJson } from "./trigger/json.ts";
import { spentWording } from "./trigger/wording.ts";

const VERDICTS: Readonly<Record<OptimizeVerdict, Message>> = {
  gain: {
    en: "The new description is better on prompts that had no part in choosing it.",
    zh: "在未参与选择的提示词上，新描述表现更好。",
  },
  "within-noise": {
    en: "No sure gain: the difference on the held-out prompts is within noise.",
    zh: "无法确定有提升：留出提示词上的差异在噪声范围内。",
  },
  "too-few": {
    en: `Too few prompts to tell whether it is better: that takes ${FEWEST_HELD_OUT} held-out ones.`,
    zh: `提示词太少，无法判断是否更好：至少需要 ${FEWEST_HELD_OUT} 条留出提示词。`,
  },
  "no-gain": {
    en: "No gain: the best candidate did not stand up on the held-out prompts.",
    zh: "没有提升：最佳候选未能通过留出提示词的检验。",
  },
  "no-candidate": { en: "No gain: no candidate was kept.", zh: "没有提升：没有候选被保留。" },
  "nothing-to-fix": {
    en: "No gain to look for: every run of the training prompts is right. Add prompts that fail.",
    zh: "无需优化：训练提示词的每次运行都正确。请补充会失败的提示词。",
  },
  error: { en: "It could not be optimized.", zh: "未能完成优化。" },
};

function patchOf({ path, original, chosen }: OptimizeReport, view: View): string | undefined {
  const side = ({ file, bytes }: Manifest) => ({ path: view.showPath(join(path, file)), bytes });
  return chosen && gitPatch(side(original), side(chosen.manifest));
}

function attemptText({ description, training, rejection }: Attempt, { paint, say }: View): string {
  const mark = rejection ? paint.dim("–") : paint.green("✓");
  const outcome = [training && shiftText(training), say(rejection ?? { en: "The best so far.", zh: "目前最佳。" })];
  const text = description && `\n    ${paint.dim(escapeTerminal(shorten(description, 110)))}`;
  return `  ${mark} ${outcome.filter(Boolean).join("  ")}${text ?? ""}`;
}

function* optimizeLines(report: OptimizeReport, view: View): Generator<Line> {
  const { paint, say } = view;
  const { plan, split, chosen, heldOut, verdict } = report;
  const color = verdict === "gain" ? paint.green : verdict === "error" ? paint.red : paint.yellow;
  const conclusion = line.result(color(say(joinSentences(VERDICTS[verdict], report.problem))));
  if (view.quiet) return yield* verdict === "error" ? [conclusion] : [];
  const [trained, held] = [split.training.length, split.heldOut.length];
  const size = {
    en: `(${plural(trained, "training prompt")}, ${held} held out, ${plan.rivals === 0 ? "no rivals" : plural(plan.rivals, "rival")})`,
    zh: `（${trained} 条训练提示词，${held} 条留出，${plan.rivals} 个竞争技能）`,
  };
  yield line.result(`${paint.bold(escapeTerminal(oneLine(plan.name)))}  ${paint.dim(say(size))}`);
  if (plan.notice) yield line.result(`  ${paint.yellow(say(plan.notice))}`);
  for (const attempt of report.attempts) yield line.result(attemptText(attempt, view));
  const patch = patchOf(report, view);
  yield line.result(patch ? `\n${paintedPatch(patch, paint)}\n` : "");
  if (chosen?.training) {
    const shift = shiftText(chosen.training);
    yield line.result({ en: `Training: ${shift} of runs right`, zh: `训练：正确运行占比 ${shift}` });
  }
  if (heldOut) {
    const { en, zh } = gainWording(heldOut);
    yield line.result({ en: `Held out: ${en}`, zh: `留出：${zh}` });
  }
  yield conclusion;
  for (const remark of remarks(report, view)) yield line.result(remark);
  yield line.result(paint.dim(say(spentWording(report.cost))));
}

function* remarks(report: OptimizeReport, { showPath }: View): Generator<Message> {
  const { plan, split, chosen, heldOut, untestedRivals } = report;
  const unjudged = heldOut ? split.heldOut.length - heldOut.cases : 0;
  if (unjudged > 0) {
    yield {
      en: `${plural(unjudged, "held-out prompt")} got no decision, and did not count.`,
      zh: `${unjudged} 条留出提示词没有结果，未计入。`,
    };
  }
  const drafted = split.heldOut.filter(({ modelWritten }) => modelWritten).length;
  if (heldOut && drafted > 0) {
    yield { en: `A model wrote ${drafted} of the held-out prompts.`, zh: `留出提示词中有 ${drafted} 条由模型撰写。` };
  }
  if (chosen && untestedRivals > 0) {
    yield {
      en: `What it takes from ${plural(untestedRivals, "rival")} with no trigger prompts is unknown.`,
      zh: `${untestedRivals} 个竞争技能没有触发提示词，无法得知它是否会抢走它们的请求。`,
    };
  }
  const hasNegatives = plan.prompts.some(({ expected }) => !expected);
  if (split.heldOut.length < FEWEST_HELD_OUT || !hasNegatives) {
    yield joinSentences(
      hasNegatives
        ? {
            en: `It has ${plural(plan.prompts.length, "prompt")}, and a sure result needs about ${ENOUGH_PROMPTS} or more.`,
            zh: `它只有 ${plan.prompts.length} 条提示词，可靠的结果至少需要约 ${ENOUGH_PROMPTS} 条。`,
          }
        : {
            en: "Every prompt should load it, so nothing holds back a description that always loads.",
            zh: "所有提示词都应当加载它，因此无法排除总是被加载的描述。",
          },
      {
        en: "Add some, or pass --draft to have the model write near misses.",
        zh: "请补充提示词，或加上 --draft 让模型起草易混淆的反例。",
      },
    );
  }
  const file = showPath(join(report.path, report.original.file));
  if (report.written) yield { en: `Wrote the description to ${file}.`, zh: `已将描述写入 ${file}。` };
  else if (report.isRecommended) yield { en: "Pass --write to apply it.", zh: "加上 --write 即可应用。" };
  else if (chosen)
    yield { en: `${file} stays as it is, also with --write.`, zh: `即使加上 --write，${file} 也保持原样。` };
}

function* draftLines({ file, drafted, cost }: DraftReport, { showPath, paint, say, quiet }: View): Generator<Line> {
  if (quiet) return;
  for (const prompt of drafted) yield line.result(`  "${escapeTerminal(prompt)}"`);
  yield line.result({
    en: `Wrote ${plural(drafted.length, "model-written prompt")} to ${showPath(file)}. Delete any that should load the skill.`,
    zh: `已将 ${drafted.length} 条由模型撰写的提示词写入 ${showPath(file)}。请删除其中应当加载该技能的条目。`,
  });
  yield line.result(paint.dim(say(spentWording(cost))));
}

function optimizeJson(report: OptimizeReport, view: View): object {
  const { plan, split, chosen, verdict, written, neighbourPrompts, untestedRivals } = report;
  const text = (message: Message | undefined): string | undefined => message && translate(message, view.locale);
  return {
    path: view.showPath(report.path),
    name: plan.name,
    verdict,
    problem: text(report.problem),
    original: report.original.description,
    description: chosen?.manifest.description ?? null,
    diff: patchOf(report, view) ?? null,
    written,
    training: chosen?.training ?? null,
    heldOut: report.heldOut ?? null,
    prompts: split,
    rivals: plan.rivals,
    untestedRivals,
    neighbourPrompts,
    candidates: report.attempts.map((attempt) => ({ ...attempt, rejection: text(attempt.rejection) })),
  };
}

export const optimizeReporter: Reporter<OptimizeReport | DraftReport> = {
  text: (report, view) => ("drafted" in report ? draftLines(report, view) : optimizeLines(report, view)),
  json: (report, view) => ({
    ...("drafted" in report
      ? { file: view.showPath(report.file), drafted: report.drafted }
      : optimizeJson(report, view)),
    ...costJson(report.cost),
  }),
  notices: (report) => ("cacheProblem" in report && report.cacheProblem ? [line.warning(report.cacheProblem)] : []),
  exitCode: (report) => ("verdict" in report && report.verdict === "error" ? 1 : 0),
};
