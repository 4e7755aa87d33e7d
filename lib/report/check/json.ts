import { diagnosticJson } from "../../core/diagnostic.ts";
import { translate } from "../../core/locale.ts";
import type { CheckReport } from "../../eval/check/check.ts";
import { hasFailedLayer, type LayerId, type LayersReport, layerEntries, type TestedSkill } from "../../eval/layers.ts";
import { type SkillFindings, skillJson, summarize } from "../findings.ts";
import { hostResultsJson } from "../hosts.ts";
import { failedFiles, filesAndStaleJson, knownCounts } from "../overview.ts";
import type { View } from "../reporter.ts";
import { suiteJson } from "../run/json.ts";
import { skippedJson } from "../skipped.ts";
import { triggerResultJson } from "../trigger/json.ts";
import { layerCell } from "./table.ts";

export function checkJson(report: CheckReport, view: View): object {
  const { locale, showPath } = view;
  const lintFindings = ({ path, name, layers }: TestedSkill): SkillFindings => {
    return { path: showPath(path), name, diagnostics: layers.lint?.diagnostics ?? [] };
  };
  const skills = report.skills.map((skill) => ({
    ...skillJson(lintFindings(skill), locale),
    archive: skill.isArchive || undefined,
    outcome: hasFailedLayer(skill) ? "fail" : "pass",
    ...layersJson(skill, view),
    hosts: hostResultsJson(skill.hosts, locale),
  }));
  const failed = report.skills.filter(hasFailedLayer).length;
  const summary = {
    ...summarize([...report.skills.map(lintFindings), ...report.files]),
    skills: skills.length,
    passed: skills.length - failed,
    failed,
    failedFiles: failedFiles(report).length || undefined,
    ...knownCounts(report.known),
  };
  return { skills, ...filesAndStaleJson(report, view), summary, ...costAndSkippedJson(report, view) };
}

export function costAndSkippedJson({ cost, skipped }: LayersReport, view: View): object {
  return {
    ...(cost && { model: cost.model, usage: { tokens: cost.usage, uncountedRuns: cost.uncounted || undefined } }),
    skipped: skippedJson(skipped, view),
  };
}

/** A key for each layer. Lint's findings are not among them: they are the skill's own `diagnostics`. */
export function layersJson(skill: TestedSkill, view: View): object {
  const { locale } = view;
  const { trigger, run } = skill.layers;
  const results: Partial<Record<LayerId, object | undefined>> = {
    trigger: trigger?.result && triggerResultJson(trigger.result, locale),
    run: run?.result && suiteJson(run.result, view),
  };
  const entries = layerEntries(skill).map(([id, { outcome, reason, diagnostics, output }]) => {
    const cell = layerCell(skill, id);
    const wording = { summary: cell && translate(cell.summary, locale), reason: reason && translate(reason, locale) };
    const findings = id === "lint" ? undefined : diagnostics.map((found) => diagnosticJson(found, locale));
    return [id, { outcome, ...wording, ...results[id], diagnostics: findings, output }];
  });
  return Object.fromEntries(entries);
}
