import { basename } from "node:path";
import { findStaleOutput, type StaleOutput } from "../../build/published/stale.ts";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { ENTRY_FILE } from "../../skill/manifest.ts";
import type { StagedSkill } from "../../skill/stage.ts";
import type { Target } from "../../source/targets.ts";
import { findingsLayer, type Layers } from "../layers.ts";
import type { CheckedFindings } from "./known.ts";

interface BuiltSkill {
  readonly target: Target;
  readonly staged: StagedSkill | undefined;
  readonly layers: Partial<Layers>;
}

const staleDiagnostic = ({ path, target, message, hint }: StaleOutput): Diagnostic => ({
  rule: "publish-stale",
  severity: "error",
  file: target ? ENTRY_FILE : basename(path),
  message,
  hint,
});

/** Adds what `publish` would change: to the lint layer of the skill that it is made from, or else to the files. */
export function withStaleOutput<Built extends BuiltSkill>(found: CheckedFindings<Built>): CheckedFindings<Built> {
  const stale = Map.groupBy(findStaleOutput(found.skills), ({ target }) => target);
  const skills = found.skills.map((skill) => {
    const own = stale.get(skill.target)?.map(staleDiagnostic);
    if (!own) return skill;
    const lint = findingsLayer([...(skill.layers.lint?.diagnostics ?? []), ...own]);
    return { ...skill, layers: { ...skill.layers, lint } };
  });
  const files = new Map(found.files.map((file) => [file.path, file]));
  for (const output of stale.get(undefined) ?? []) {
    const file = files.get(output.path) ?? { path: output.path, diagnostics: [], sourceLines: {} };
    files.set(file.path, { ...file, diagnostics: [...file.diagnostics, staleDiagnostic(output)] });
  }
  return { ...found, skills, files: [...files.values()] };
}
