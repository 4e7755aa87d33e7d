// What somebody should know of another author's skill before it is installed.
import { posix } from "node:path";
import type { Diagnostic } from "../core/diagnostic.ts";
import type { Message } from "../core/locale.ts";
import { type SourceLines, sourceLinesOf } from "../core/source-lines.ts";
import type { HostId } from "../hosts/table.ts";
import { SKILL_RULES } from "../lint/all-rules.ts";
import { applyAuthorSettings } from "../lint/author-settings.ts";
import { skillTexts } from "../lint/context.ts";
import { ruleSet, runRules } from "../lint/engine.ts";
import { inTextOrder } from "../lint/lint.ts";
import { skillOf } from "../skill/skill.ts";
import type { StagedSkill } from "../skill/stage.ts";
import { IGNORES_NOTHING } from "../source/lint-ignore.ts";
import type { LintConfig } from "../source/lint-settings.ts";
import type { InstallOrigin } from "./sources.ts";
import type { HostWarning } from "./warnings.ts";

export interface Findings {
  readonly diagnostics: readonly Diagnostic[];
  readonly sourceLines: SourceLines;
}

export interface SkillReview extends Findings {
  readonly name: string;
  readonly origin: InstallOrigin;
  readonly notes: readonly Message[];
  readonly warnings: readonly HostWarning[];
}

export const NO_FINDINGS: Findings = { diagnostics: [], sourceLines: {} };

/** How well a skill is written is its author's concern, and what hosts make of its frontmatter is said apart. */
const FAULT_RULES = ruleSet(SKILL_RULES.filter(({ id, scope }) => scope === "content" && !/^(?:body|risk)-/.test(id)));
const RISK_RULES = ruleSet(SKILL_RULES.filter(({ id }) => id.startsWith("risk-")));

export const isRisk = ({ rule }: Diagnostic): boolean => rule.startsWith("risk-");

export interface ReviewContext {
  /** The user's own. */
  readonly settings: LintConfig;
  readonly hosts: readonly HostId[];
  /** Whether a skill of this name will lie beside it, so that a link to `../name/` works. */
  isNeighbour(name: string): boolean;
}

/**
 * What is risky or broken in the files as they will lie in a skills folder, away from all that was around them.
 * The skill's suppression comments are not applied, or it could silence its own review.
 */
export function reviewFiles({ name, files }: StagedSkill, { settings, hosts, isNeighbour }: ReviewContext): Findings {
  const skill = skillOf(files, { folderName: name });
  const texts = skillTexts(skill);
  const preset = "recommended";
  const chosen = { ...settings, hosts: [...hosts] };
  const faults = runRules(skill, { ...chosen, preset }, FAULT_RULES, texts);
  // `recommended` trusts an author's references and tests. A stranger could hide a risk there.
  const risks = runRules(skill, { ...chosen, preset: "authoring" }, RISK_RULES, texts).filter(isRisk);
  const found = applyAuthorSettings([...faults, ...risks], {
    levels: settings.rules,
    preset,
    isIgnored: IGNORES_NOTHING,
    commentsIn: () => [],
  });
  const leadsToNeighbour = ({ rule, file, range }: Diagnostic): boolean => {
    const written = rule === "ref-depth" && range ? (texts.textAt(file) ?? "").slice(...range) : "";
    const [, neighbour] = /^\.\.\/([^/]+)/.exec(posix.join(posix.dirname(file), written)) ?? [];
    return neighbour !== undefined && isNeighbour(neighbour);
  };
  const shown = found.filter((one) => one.severity !== "info" && one.rule !== "host-drops" && !leadsToNeighbour(one));
  const diagnostics = inTextOrder(
    shown.map((diagnostic) => ({ ...diagnostic, fix: undefined })),
    skill.manifest?.file,
  );
  // A copy, since a piece of a file's text keeps all of that text in memory.
  return structuredClone({ diagnostics, sourceLines: sourceLinesOf(diagnostics, texts.textAt) });
}
