import type { Severity } from "../../core/diagnostic.ts";
import { escapeTerminal } from "../../core/escape.ts";
import { locatedMessage, type RootProblem } from "../../source/root-problems.ts";
import { SkillError, type SkillErrorCode } from "./errors.ts";

/** A root's problem, with what this API says of it besides. */
export interface DiscoveryFinding extends Omit<RootProblem, "rule"> {
  /** `field-type` is this API's id for what lint calls `frontmatter-type`. */
  readonly rule: RootProblem["rule"] | "field-type";
  /** The frontmatter key at fault. */
  readonly field?: string | undefined;
  /** What strict mode throws for it. Absent where strict mode goes on too. */
  readonly fatal?: { readonly code: SkillErrorCode; readonly fields?: Record<string, unknown> } | undefined;
}

/** A finding as the library's users get it: plain data, in English. */
export interface SkillDiagnostic {
  readonly rule: string;
  /** `error`: it was skipped. `warn`: discovery made the best of it. `info`: it matters only to other agents. */
  readonly severity: Severity;
  readonly message: string;
  readonly hint?: string | undefined;
  readonly path: string;
  readonly line?: number | undefined;
  readonly column?: number | undefined;
  readonly field?: string | undefined;
}

export function toSkillDiagnostic({
  rule,
  severity,
  message,
  hint,
  file,
  start,
  field,
}: DiscoveryFinding): SkillDiagnostic {
  return { rule, severity, message: message.en, hint: hint?.en, path: file, ...start, field };
}

const FIELD_BY_RULE: Readonly<Record<string, string>> = {
  "name-invalid": "name",
  "description-missing": "description",
};

/** For the error that keeps a skill from use. */
export function unusableSkill(problem: RootProblem): DiscoveryFinding {
  const code = problem.rule === "unreadable" ? "io_error" : "invalid_skill";
  return { ...problem, field: FIELD_BY_RULE[problem.rule], fatal: { code } };
}

export function errorOf(finding: DiscoveryFinding): SkillError {
  const { fatal, file, field, hint } = finding;
  const fields = { path: file, ...(field === undefined ? {} : { at: field }), ...fatal?.fields };
  return new SkillError(fatal?.code ?? "invalid_skill", locatedMessage(finding), fields, hint);
}

/** Takes one warning, with its line end. */
export type WarnSink = (message: string) => void;

const toStderr: WarnSink = (message) => void process.stderr.write(escapeTerminal(message));
let sink = toStderr;

/** Redirects the warnings of the whole process. `null` sends them to stderr again. */
export function setWarnSink(next: WarnSink | null): void {
  sink = next ?? toStderr;
}

export function warn(message: string): void {
  sink(`agent-skillz: ${message}\n`);
}

/** Throws what strict mode does not pass, and sends the rest to the sink. An `info` is only kept as data. */
export function announce(findings: readonly DiscoveryFinding[], strict: boolean): void {
  const fatal = strict && findings.find((finding) => finding.fatal);
  if (fatal) throw errorOf(fatal);
  for (const finding of findings) {
    if (finding.severity !== "info")
      warn((finding.severity === "error" ? "skipping " : "") + locatedMessage(finding).en);
  }
}
