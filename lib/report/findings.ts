import { posix } from "node:path";
import {
  type Diagnostic,
  type DiagnosticJson,
  diagnosticJson,
  diagnosticMessage,
  type Severity,
} from "../core/diagnostic.ts";
import type { Files } from "../core/files.ts";
import { joinSentences, type Locale, type Message, plural, translate } from "../core/locale.ts";
import type { SourceLines } from "../core/source-lines.ts";

/** One skill's diagnostics. */
export interface SkillFindings {
  /** The skill's folder or archive, relative to the current folder. */
  readonly path: string;
  readonly name: string;
  readonly diagnostics: readonly Diagnostic[];
  /** For code frames. */
  readonly sourceLines?: SourceLines;
  /** In place of `sourceLines`, for a caller that still holds the files. */
  readonly files?: Files;
  /** Its files have no path of their own on disk. */
  readonly isArchive?: boolean;
}

/** A diagnostic's file, relative to the current folder. */
export function pathOf(skill: SkillFindings, { file }: Diagnostic): string {
  return posix.join(skill.path, file);
}

/** `path:line:column`, as editors and terminals link it. */
export function placeOf(skill: SkillFindings, diagnostic: Diagnostic): string {
  const { start } = diagnostic;
  return pathOf(skill, diagnostic) + (start ? `:${start.line}:${start.column}` : "");
}

/** Whether a diagnostic fails the run. */
export function fails({ severity }: Diagnostic, strict: boolean): boolean {
  return severity === "error" || (strict && severity === "warn");
}

export const SEVERITY_LABELS: Readonly<Record<Severity, Message>> = {
  error: { en: "error", zh: "错误" },
  warn: { en: "warning", zh: "警告" },
  info: { en: "info", zh: "提示" },
};

/** The message and its hint as one text. */
export function fullMessage(diagnostic: Diagnostic, locale: Locale): string {
  return translate(joinSentences(diagnosticMessage(diagnostic), diagnostic.hint), locale);
}

export interface Summary {
  readonly skills: number;
  readonly errors: number;
  readonly warnings: number;
  readonly infos: number;
}

export function summarize(skills: readonly Pick<SkillFindings, "diagnostics">[]): Summary {
  const all = skills.flatMap((skill) => skill.diagnostics);
  const count = (severity: Severity): number => all.filter((found) => found.severity === severity).length;
  return { skills: skills.length, errors: count("error"), warnings: count("warn"), infos: count("info") };
}

export function summaryMessage({ skills, errors, warnings, infos }: Summary): Message {
  return {
    en: `${plural(skills, "skill")}: ${plural(errors, "error")}, ${plural(warnings, "warning")}, ${plural(infos, "info")}`,
    zh: `${skills} 个技能：${errors} 个错误，${warnings} 个警告，${infos} 条提示`,
  };
}

export interface SkillJson {
  readonly path: string;
  readonly name: string;
  readonly diagnostics: readonly DiagnosticJson[];
}

export function skillJson({ path, name, diagnostics }: SkillFindings, locale: Locale): SkillJson {
  return { path, name, diagnostics: diagnostics.map((diagnostic) => diagnosticJson(diagnostic, locale)) };
}
