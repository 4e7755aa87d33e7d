// The author's say over diagnostics: levels, ignore patterns and comments.
import type { Diagnostic } from "../core/diagnostic.ts";
import { type IgnoreTest, ignoreTestFor } from "../source/lint-ignore.ts";
import { lintSettingsOf } from "../source/lint-preset.ts";
import type { LintSettings } from "../source/lint-settings.ts";
import type { Target } from "../source/targets.ts";
import { ALL_RULES } from "./all-rules.ts";
import { ruleLevel } from "./levels.ts";
import { type Suppression, suppresses, suppressionsIn } from "./suppressions.ts";

export interface AuthorSettings {
  readonly levels: LintSettings["rules"];
  readonly preset: LintSettings["preset"];
  readonly isIgnored: IgnoreTest;
  commentsIn(file: string): readonly Suppression[];
}

const RECOMMENDED = new Map(ALL_RULES.map(({ id, recommended }) => [id, recommended]));

/** The diagnostics that the author has not silenced, each at the author's level. */
export function applyAuthorSettings(diagnostics: readonly Diagnostic[], author: AuthorSettings): Diagnostic[] {
  const kept: Diagnostic[] = [];
  const settings = { rules: author.levels, preset: author.preset };
  for (const diagnostic of diagnostics) {
    const { rule: id, severity, hosts } = diagnostic;
    const recommended = hosts?.some(({ effect }) => effect !== "other") ? undefined : RECOMMENDED.get(id);
    const level = ruleLevel({ id, severity, recommended }, settings);
    if (level === "off" || author.isIgnored(diagnostic.file)) continue;
    if (author.commentsIn(diagnostic.file).some((comment) => suppresses(comment, diagnostic))) continue;
    kept.push(level === severity ? diagnostic : { ...diagnostic, severity: level });
  }
  return kept;
}

/** Gives the comments of a file, which it looks for once. */
export function commentReader(textAt: (file: string) => string): AuthorSettings["commentsIn"] {
  const comments = new Map<string, Suppression[]>();
  return (file) => {
    const found = comments.get(file) ?? suppressionsIn(file, textAt(file));
    comments.set(file, found);
    return found;
  };
}

/** For diagnostics that come from outside lint, such as the bundler's. `textAt` takes a path in the skill. */
export function applyTargetSettings(
  target: Target,
  diagnostics: readonly Diagnostic[],
  textAt: (file: string) => string = () => "",
): Diagnostic[] {
  const author = {
    levels: target.config.lint.rules,
    preset: lintSettingsOf(target).preset,
    isIgnored: ignoreTestFor(target),
    commentsIn: commentReader(textAt),
  };
  return applyAuthorSettings(diagnostics, author);
}
