// The rules about skills that are installed side by side.
import type { CatalogSkill } from "../catalog/entries.ts";
import type { Diagnostic } from "../core/diagnostic.ts";
import { type SourceLines, sourceLinesOf } from "../core/source-lines.ts";
import { fieldOf } from "../skill/manifest.ts";
import type { Skill } from "../skill/skill.ts";
import { ignoreTestFor } from "../source/lint-ignore.ts";
import { lintSettingsOf } from "../source/lint-preset.ts";
import type { Target } from "../source/targets.ts";
import { ROOT_RULES } from "./all-rules.ts";
import { applyAuthorSettings } from "./author-settings.ts";
import { textField } from "./manifest/fields.ts";
import { type DiagnosticPlace, type LintRoot, type RootRule, type SiblingSkill, toDiagnostic } from "./rule.ts";
import { type Suppression, suppressionsIn } from "./suppressions.ts";

/** All that those rules need of one skill's files, as plain data. It has no text of the body. */
export interface SkillDigest extends CatalogSkill {
  /** Of the entry file. */
  readonly comments: readonly Suppression[];
  readonly places: Readonly<Record<RootRule["field"], DiagnosticPlace>>;
  /** The lines of those places, for the code frames of findings that are made once the file is closed. */
  readonly fieldLines: SourceLines;
}

/** Undefined for a skill that no catalog could list. */
export function digestSkill({ manifest, name }: Skill): SkillDigest | undefined {
  if (!manifest?.frontmatter) return undefined;
  const { file, data, text, locate } = manifest;
  const placeOf = (key: string): DiagnosticPlace => {
    const range = fieldOf(manifest, key)?.valueRange;
    return { file, range, start: range && locate(range[0]), end: range && locate(range[1]) };
  };
  const places = { name: placeOf("name"), description: placeOf("description") };
  return {
    name,
    description: textField(manifest, "description") ?? "",
    metadata: { when_to_use: data.when_to_use, "disable-model-invocation": data["disable-model-invocation"] },
    comments: suppressionsIn(file, text),
    places,
    fieldLines: sourceLinesOf([places.name, places.description], () => text),
  };
}

/** Each diagnostic with the skill that it belongs to. The author's levels and comments are not yet applied. */
export function* lintRoot<Skill extends SiblingSkill & SkillDigest>(
  root: LintRoot<Skill>,
): Generator<[Skill, Diagnostic]> {
  if (root.skills.length < 2) return;
  for (const rule of ROOT_RULES) {
    for (const finding of rule.checkRoot(root)) {
      yield [finding.skill, toDiagnostic(rule, finding, finding.skill.places[rule.field])];
    }
  }
}

/** Applies the author's levels and comments to what `lintRoot` found in the skill of one target. */
export function applyToRootFindings(
  target: Target,
  { comments }: SkillDigest,
  found: readonly Diagnostic[],
): Diagnostic[] {
  const { rules: levels, preset } = lintSettingsOf(target);
  return applyAuthorSettings(found, { levels, preset, isIgnored: ignoreTestFor(target), commentsIn: () => comments });
}
