import { hasErrors } from "../../core/diagnostic.ts";
import { escapeMarkdown, oneLine } from "../../core/escape.ts";
import { type Locale, type Message, translate } from "../../core/locale.ts";
import { diagnosticJson, fails, fullMessage, placeOf, type SkillFindings } from "../../report/findings.ts";
import { junitXml, lintSuite, type TestCase } from "../../report/junit.ts";
import { findingsMarkdown, markdownTable } from "../../report/markdown.ts";
import { runJson } from "../run/json.ts";
import { worstOf } from "../run/result.ts";
import { triggerJson } from "../trigger/json.ts";
import { caseWording, placeOf as placeOfPrompt } from "../trigger/wording.ts";
import { taskFindings } from "./layers.ts";
import {
  columnsOf,
  findingsOf,
  LAYERS,
  type Layer,
  type LayerId,
  layersOf,
  type Report,
  type SkillCheck,
  skipsOf,
  toneOf,
} from "./result.ts";
import { skipWording, verdictWording } from "./wording.ts";

/** A key for each layer. Lint's findings are not among them: they are the skill's own `diagnostics`. */
export function layersJson(skill: SkillCheck, locale: Locale): object {
  const details: Partial<Record<LayerId, object | undefined>> = {
    trigger: skill.trigger && triggerJson(skill.trigger, locale),
    run: skill.run && runJson(skill.run, locale),
  };
  const entries = layersOf(skill).map(([id, { outcome, summary, reason, diagnostics, output }]) => {
    const wording = { summary: translate(summary, locale), reason: reason && translate(reason, locale) };
    const findings = id === "lint" ? undefined : diagnostics.map((found) => diagnosticJson(found, locale));
    return [id, { outcome, ...wording, ...details[id], diagnostics: findings, output }];
  });
  return Object.fromEntries(entries);
}

const EMOJI = { pass: "✅", warn: "⚠️", fail: "❌", error: "❗", skip: "⏭️" } as const;

export function reportMarkdown({ skills }: Report, locale: Locale): string {
  const say = (message: Message): string => escapeMarkdown(translate(message, locale));
  const cell = (layer: Layer | undefined): string =>
    layer ? `${EMOJI[toneOf(layer)]} ${say(layer.summary)}`.trim() : "";
  const columns = columnsOf(skills);
  const head = [{ en: "Skill", zh: "技能" }, ...columns.map((id) => LAYERS[id]), { en: "Path", zh: "路径" }].map(say);
  const rows = skills.map(({ name, path, layers }) => [
    escapeMarkdown(name),
    ...columns.map((id) => cell(layers[id])),
    escapeMarkdown(path),
  ]);
  const skips = skipsOf(skills).map((skip) => `- ${say(skipWording(skip))}`);
  const findings = skills
    .map(findingsOf)
    .map((skill) => ({ ...skill, diagnostics: skill.diagnostics.filter((found) => fails(found, true)) }));
  const blocks = [
    "## skillz check",
    say(verdictWording(skills)),
    markdownTable(head, rows),
    skips.join("\n"),
    findingsMarkdown(findings, locale).trimEnd(),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

/** A suite for each skill, with a case for each failed lint rule, other layer, prompt and task. */
export function reportJunit({ skills }: Report, locale: Locale): string {
  return junitXml(
    skills.map((skill) => ({
      name: skill.path,
      cases: layersOf(skill).flatMap(([id, layer]) => casesOf(skill, id, layer, locale)),
    })),
  );
}

function casesOf(skill: SkillCheck, id: LayerId, layer: Layer, locale: Locale): readonly TestCase[] {
  const explain = (diagnostics: SkillFindings["diagnostics"], output = ""): Pick<TestCase, "message" | "details"> => ({
    message: diagnostics[0] && translate(diagnostics[0].message, locale),
    details: [
      ...diagnostics.map((found) => `${placeOf({ ...skill, diagnostics }, found)} ${fullMessage(found, locale)}`),
      output,
    ]
      .join("\n")
      .trim(),
  });
  const { outcome, reason, diagnostics, output } = layer;
  if (outcome === "skip")
    return [{ name: id, outcome, ...explain(diagnostics), message: reason && translate(reason, locale) }];
  if (id === "lint")
    return lintSuite({ ...skill, diagnostics }, { strict: outcome === "fail" && !hasErrors(diagnostics), locale })
      .cases;
  const prompts = (id === "trigger" ? (skill.trigger?.cases ?? []) : []).map((found) => {
    const message = translate(caseWording(found), locale);
    const details = `${placeOfPrompt(skill.path, found)} ${message}`;
    return { name: `trigger: ${oneLine(found.prompt)}`, outcome: found.outcome, message, details };
  });
  const tasks = (id === "run" ? (skill.run?.tasks ?? []) : []).map((task) => ({
    name: `run: ${oneLine(task.name)}`,
    outcome: worstOf([task, ...task.baseline.filter((attempt) => attempt.outcome === "error")]),
    seconds: task.runs.reduce((sum, { seconds }) => sum + seconds, 0),
    ...explain(taskFindings(task)),
  }));
  const parts = [...prompts, ...tasks];
  // Under --strict a warning fails the layer even where each of its parts has passed.
  return parts.length > 0 && parts.some((part) => part.outcome === outcome)
    ? parts
    : [...parts, { name: id, outcome, ...explain(diagnostics, output) }];
}
