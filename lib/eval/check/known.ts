// --accept and --since for `check`. They cover what is found by reading. What fails when it runs always counts.
import { hasErrors } from "../../core/diagnostic.ts";
import { filesWithoutKnown, findKnownFindings, type KnownSummary, withoutKnown } from "../../lint/known/known.ts";
import { type FindingOwner, fileOwner, skillOwner } from "../../lint/known/owner.ts";
import type { LintedFile, LintScope } from "../../lint/plugin/run.ts";
import { type FindingOptions, lintRepository } from "../../lint/run.ts";
import type { Skill } from "../../skill/skill.ts";
import { openTarget } from "../../source/open.ts";
import type { Target } from "../../source/targets.ts";
import type { Layer, Layers } from "../layers.ts";
import { syntaxLayers } from "../syntax/layer.ts";

const READING_LAYERS = ["lint", "syntax", "types"] as const;

interface LocallyChecked {
  readonly target: Target;
  readonly skill: Skill;
  readonly layers: Partial<Layers>;
}

export interface CheckedFindings<Checked> {
  readonly skills: readonly Checked[];
  readonly files: readonly LintedFile[];
  readonly known?: KnownSummary | undefined;
}

export async function withoutKnownFindings<Checked extends LocallyChecked>(
  { skills, files }: CheckedFindings<Checked>,
  scope: LintScope,
  options: FindingOptions,
  signal: AbortSignal,
): Promise<CheckedFindings<Checked>> {
  const { hosts, env } = options;
  const hasSyntaxFindings = skills.some(({ layers }) => layers.syntax?.diagnostics.length);
  // Another revision has no installed packages, so it is neither bundled nor type-checked.
  const judge = async (earlier: LintScope): Promise<FindingOwner[]> => {
    const { targets } = earlier;
    const linted = lintRepository(earlier, { hosts, showPath: (path) => path });
    const byTarget = new Map(linted.skills.map(({ target, diagnostics }) => [target, diagnostics]));
    const opened = hasSyntaxFindings ? targets.map((target) => ({ target, skill: openTarget(target) })) : [];
    const syntax = await syntaxLayers(opened, env, signal);
    const owners = targets.map((target, index) =>
      skillOwner({ target, diagnostics: [...(byTarget.get(target) ?? []), ...(syntax[index]?.diagnostics ?? [])] }),
    );
    return [...owners, ...linted.files.map(fileOwner)];
  };
  const owners = [...skills.map(ownerOf), ...files.map(fileOwner)];
  const known = await findKnownFindings({ owners, scope, hasOtherHosts: Boolean(hosts?.length), judge }, options);
  if (!known) return { skills, files };
  const counted = (layer: Layer): Layer => {
    const rest = withoutKnown(layer, known);
    return rest.outcome === "fail" && !hasErrors(rest.diagnostics) ? { ...rest, outcome: "pass" } : rest;
  };
  return {
    skills: skills.map((skill) => {
      const layers = { ...skill.layers };
      for (const [id, layer] of readingLayersOf(skill)) layers[id] = counted(layer);
      return { ...skill, layers };
    }),
    files: filesWithoutKnown(files, known),
    known: known.summary,
  };
}

/** A layer that broke down has found nothing that could be accepted. */
function readingLayersOf({ layers }: LocallyChecked): (readonly [(typeof READING_LAYERS)[number], Layer])[] {
  return READING_LAYERS.flatMap((id) =>
    layers[id] && layers[id].outcome !== "error" ? [[id, layers[id]] as const] : [],
  );
}

function ownerOf(checked: LocallyChecked): FindingOwner {
  const { target, skill, layers } = checked;
  const diagnostics = readingLayersOf(checked).flatMap(([, layer]) => layer.diagnostics);
  // A machine without the interpreter cannot tell that a script was mended.
  return skillOwner({
    target,
    skill,
    diagnostics,
    unjudged: layers.syntax?.outcome === "skip" ? ["syntax-error"] : [],
  });
}
