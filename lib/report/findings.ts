import type { Diagnostic, Severity } from "../core/diagnostic.ts";
import type { Files } from "../core/files.ts";
import { type Locale, translate } from "../core/locale.ts";

/** One skill's diagnostics. */
export interface SkillFindings {
  /** The skill's folder or archive, relative to the current folder. */
  readonly path: string;
  readonly name: string;
  readonly diagnostics: readonly Diagnostic[];
  /** For code frames. */
  readonly files?: Files;
}

export interface Summary {
  readonly skills: number;
  readonly errors: number;
  readonly warnings: number;
  readonly infos: number;
}

export function summarize(skills: readonly SkillFindings[]): Summary {
  const all = skills.flatMap((skill) => skill.diagnostics);
  const count = (severity: Severity): number => all.filter((found) => found.severity === severity).length;
  return { skills: skills.length, errors: count("error"), warnings: count("warn"), infos: count("info") };
}

export interface DiagnosticJson {
  readonly rule: string;
  readonly severity: Severity;
  readonly message: string;
  readonly hint?: string | undefined;
  readonly file: string;
  readonly line: number;
  readonly column: number;
  readonly fixable: boolean;
}

export function diagnosticJson(diagnostic: Diagnostic, locale: Locale): DiagnosticJson {
  const { rule, severity, message, hint, file, start, fix } = diagnostic;
  return {
    rule,
    severity,
    message: translate(message, locale),
    hint: hint && translate(hint, locale),
    file,
    line: start?.line ?? 1,
    column: start?.column ?? 1,
    fixable: fix !== undefined,
  };
}
