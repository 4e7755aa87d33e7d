import { type Diagnostic, diagnosticMessage, hasErrors } from "../../core/diagnostic.ts";
import { oneLine } from "../../core/escape.ts";
import { translate } from "../../core/locale.ts";
import { type Layer, type LayerId, type LayersReport, layerEntries, type TestedSkill } from "../../eval/layers.ts";
import { taskFindings } from "../../eval/run/layer.ts";
import { worstOutcome } from "../../eval/run/result.ts";
import { caseMessage } from "../../eval/trigger/layer.ts";
import { fullMessage, placeOf } from "../findings.ts";
import { junitXml, lintSuite, type TestCase, type TestSuite } from "../junit.ts";
import type { View } from "../reporter.ts";
import { promptLocation } from "../trigger/wording.ts";

/** A suite for each skill, with a case for each failed lint rule, other layer, prompt and task. */
export function layersJunit({ skills }: LayersReport, view: View, others: readonly TestSuite[] = []): string {
  return junitXml([
    ...skills.map((skill) => ({
      name: view.showPath(skill.path),
      cases: layerEntries(skill).flatMap(([id, layer]) => layerCases(skill, id, layer, view)),
    })),
    ...others,
  ]);
}

function layerCases(skill: TestedSkill, id: LayerId, layer: Layer<unknown>, view: View): readonly TestCase[] {
  const { locale } = view;
  const shown = { ...skill, path: view.showPath(skill.path), diagnostics: layer.diagnostics };
  const explain = (diagnostics: readonly Diagnostic[], output = ""): Pick<TestCase, "message" | "details"> => ({
    message: diagnostics[0] && translate(diagnosticMessage(diagnostics[0]), locale),
    details: [...diagnostics.map((found) => `${placeOf(shown, found)} ${fullMessage(found, locale)}`), output]
      .join("\n")
      .trim(),
  });
  const { outcome, reason, diagnostics, output } = layer;
  if (outcome === "skip")
    return [{ name: id, outcome, ...explain(diagnostics), message: reason && translate(reason, locale) }];
  if (id === "lint") return lintSuite(shown, { strict: outcome === "fail" && !hasErrors(diagnostics), locale }).cases;
  const prompts = (id === "trigger" ? (skill.layers.trigger?.result?.cases ?? []) : []).map((found) => {
    const message = translate(caseMessage(found), locale);
    const details = `${promptLocation(shown.path, found)} ${message}`;
    const shownAs: TestCase["outcome"] = found.excuse ? "skip" : found.outcome;
    return { name: `trigger: ${oneLine(found.prompt)}`, outcome: shownAs, message, details };
  });
  const tasks = (id === "run" ? (skill.layers.run?.result?.tasks ?? []) : []).map((task) => ({
    name: `run: ${oneLine(task.name)}`,
    outcome: task.excuse
      ? ("skip" as const)
      : worstOutcome([task, ...task.baseline.filter((run) => run.outcome === "error")]),
    seconds: task.runs.reduce((sum, { seconds }) => sum + seconds, 0),
    ...explain(taskFindings(task)),
  }));
  const parts = [...prompts, ...tasks];
  // Under --strict a warning fails the layer even where each of its parts has passed.
  return parts.length > 0 && (outcome === "pass" || parts.some((part) => part.outcome === outcome))
    ? parts
    : [...parts, { name: id, outcome, ...explain(diagnostics, output) }];
}
