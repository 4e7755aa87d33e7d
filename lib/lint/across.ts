import type { Diagnostic } from "../core/diagnostic.ts";
import { fieldOf } from "../skill/manifest.ts";
import type { Skill } from "../skill/skill.ts";
import { diagnosticOf, type Place, settled } from "./lint.ts";
import { textField } from "./manifest/fields.ts";
import { ROOT_RULES } from "./root-rules.ts";
import type { Member, RootFinding } from "./rule.ts";
import type { LintSettings } from "./settings.ts";
import { type Suppression, suppressionsIn } from "./suppressions.ts";

/** A member of a root, with what it takes to place a finding in it and to silence one. */
export interface Neighbour extends Member {
  readonly settings: LintSettings;
  readonly comments: readonly Suppression[];
  readonly places: Readonly<Record<RootFinding["key"], Place>>;
}

/** A slice keeps the whole of its text in memory, and thousands of skills are held side by side. */
export const detached = <T>(value: T): T => (typeof value === "string" ? JSON.parse(JSON.stringify(value)) : value);

/** Undefined for a skill that no catalog could list. */
export function neighbourOf(
  { manifest, name }: Skill,
  settings: LintSettings,
  { shownPath, parent }: Pick<Member, "shownPath" | "parent">,
): Neighbour | undefined {
  if (!manifest?.frontmatter) return undefined;
  const { file, data, text, locate } = manifest;
  const place = (key: string): Neighbour["places"]["name"] => {
    const range = fieldOf(manifest, key)?.valueRange;
    return { file, start: range && locate(range[0]), end: range && locate(range[1]) };
  };
  const metadata = {
    when_to_use: detached(data.when_to_use),
    "disable-model-invocation": data["disable-model-invocation"],
  };
  return {
    shownPath,
    parent,
    name: detached(name),
    description: detached(textField(manifest, "description") ?? ""),
    metadata,
    hosts: settings.hosts,
    settings,
    comments: suppressionsIn(file, text),
    places: { name: place("name"), description: place("description") },
  };
}

/** The findings of the rules across the skills of one root, each with the skill that it belongs to. */
export function* lintRoot(path: string, members: readonly Neighbour[]): Generator<[Neighbour, Diagnostic]> {
  if (members.length < 2) return;
  for (const rule of ROOT_RULES) {
    for (const finding of rule.checkRoot({ path, members })) {
      const member = finding.member as Neighbour;
      const diagnostic = diagnosticOf(rule, finding, member.places[finding.key]);
      for (const kept of settled(diagnostic, member.settings, member.comments)) yield [member, kept];
    }
  }
}
