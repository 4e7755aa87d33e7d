// What the reports of `lint` and `check` share: which findings come first, and what is said of them all.
import { basename, dirname, join } from "node:path";
import { type Diagnostic, diagnosticJson, SEVERITIES, type Severity } from "../core/diagnostic.ts";
import { escapeTerminal, oneLine } from "../core/escape.ts";
import { joinMessages, type Message, plural } from "../core/locale.ts";
import { compareText } from "../core/paths.ts";
import type { KnownSummary, StaleFinding } from "../lint/known/known.ts";
import type { LintedFile } from "../lint/plugin/run.ts";
import type { FindingsReport } from "../lint/run.ts";
import { firmRuleNote } from "../source/firm-rules.ts";
import { columns } from "./columns.ts";
import { fails, SEVERITY_LABELS, type SkillFindings } from "./findings.ts";
import { lintSuite, type TestSuite } from "./junit.ts";
import { type Line, line, type View } from "./reporter.ts";
import { findingsText } from "./text.ts";

const MAX_STALE_SHOWN = 5;

/** A file's findings lie in its folder as a skill's do in the skill's. */
export function fileFindings({ path, diagnostics, sourceLines }: LintedFile, { showPath }: View): SkillFindings {
  return { path: showPath(dirname(path)), name: basename(path), diagnostics, sourceLines };
}

export function failedFiles({ files, strict }: FindingsReport): LintedFile[] {
  return files.filter(({ diagnostics }) => diagnostics.some((found) => fails(found, strict)));
}

export function fileSuites({ files, strict }: FindingsReport, view: View): TestSuite[] {
  return files.map((file) => ({
    ...lintSuite(fileFindings(file, view), { strict, locale: view.locale }),
    name: view.showPath(file.path),
  }));
}

function keeping(all: readonly SkillFindings[], isKept: (found: Diagnostic) => boolean): SkillFindings[] {
  return all
    .map((owner) => ({ ...owner, diagnostics: owner.diagnostics.filter(isKept) }))
    .filter(({ diagnostics }) => diagnostics.length > 0);
}

/** For SARIF and annotations: everything, or under --quiet what fails. */
export function findingsForTools(
  all: readonly SkillFindings[],
  { strict }: FindingsReport,
  view: View,
): SkillFindings[] {
  return keeping(all, (found) => !view.quiet || fails(found, strict));
}

/** For text and Markdown: all errors, then all warnings, then under --verbose the infos. A skill may come once for each. */
export function findingsForPeople(all: readonly SkillFindings[], report: FindingsReport, view: View): SkillFindings[] {
  const shown = findingsForTools(all, report, view);
  const levels = SEVERITIES.filter((level) => report.verbose || level !== "info");
  return levels.flatMap((level) => keeping(shown, ({ severity }) => severity === level));
}

export interface RuleCount {
  readonly rule: string;
  readonly severity: Severity;
  readonly count: number;
}

/** The gravest first, and then the most frequent. */
export function ruleCounts(shown: readonly SkillFindings[]): RuleCount[] {
  const all = shown.flatMap(({ diagnostics }) => diagnostics);
  return SEVERITIES.flatMap((severity) => {
    const byRule = Map.groupBy(
      all.filter((found) => found.severity === severity),
      ({ rule }) => rule,
    );
    return [...byRule]
      .map(([rule, { length: count }]) => ({ rule, severity, count }))
      .sort((a, b) => b.count - a.count || compareText(a.rule, b.rule));
  });
}

export function ruleCountsText(shown: readonly SkillFindings[], { say }: View): string {
  const counts = ruleCounts(shown);
  const width = Math.max(0, ...counts.map(({ count }) => String(count).length));
  return columns(
    counts.map(({ rule, severity, count }) => [String(count).padStart(width), say(SEVERITY_LABELS[severity]), rule]),
    "  ",
  );
}

/** The blocks of the findings that `shown` holds. `all` tells which lines hold a secret, at whatever level. */
export function findingBlocks(shown: readonly SkillFindings[], all: readonly SkillFindings[], view: View): string[] {
  const byPath = Map.groupBy(all, ({ path }) => path);
  const besides = ({ path }: SkillFindings) => byPath.get(path)?.flatMap(({ diagnostics }) => diagnostics);
  return shown.map((owner) => findingsText(owner, view, besides(owner)));
}

/** A report's last line: `verdict`, and what it leaves out. */
export function closingLine(
  verdict: Message,
  all: readonly SkillFindings[],
  { known, verbose }: FindingsReport,
): Message {
  const { accepted, existing } = known ?? {};
  const hasInfos = all.some(({ diagnostics }) => diagnostics.some(({ severity }) => severity === "info"));
  const asides = [
    accepted && { en: `${plural(accepted, "finding")} accepted`, zh: `已接受 ${accepted} 个问题` },
    existing && { en: `${plural(existing, "finding")} not new`, zh: `${existing} 个问题并非新增` },
    hasInfos && !verbose && { en: "--verbose shows infos", zh: "--verbose 可显示提示" },
  ].filter((aside) => typeof aside === "object");
  const { en, zh } = joinMessages(asides, { en: "; ", zh: "；" });
  return asides.length > 0 ? { en: `${verdict.en} (${en})`, zh: `${verdict.zh}（${zh}）` } : verdict;
}

function stalePlace({ path, file }: StaleFinding, { showPath }: View): string {
  return showPath(basename(path) === file ? path : join(path, file));
}

/** Undefined where every accepted finding is still there. */
export function staleWording({ known, verbose }: FindingsReport, view: View): Message | undefined {
  const stale = known?.stale ?? [];
  if (stale.length === 0) return undefined;
  const names = [...new Set(stale.map((one) => escapeTerminal(oneLine(`${stalePlace(one, view)} [${one.rule}]`))))];
  const { en, zh } = joinMessages(
    verbose || names.length <= MAX_STALE_SHOWN ? names : [...names.slice(0, MAX_STALE_SHOWN), "…"],
  );
  return {
    en: `${plural(stale.length, "accepted finding is", "accepted findings are")} stale, and no longer found: ${en}. --accept brings the file up to date.`,
    zh: `有 ${stale.length} 个已接受的问题已过期，不再出现：${zh}。运行 --accept 可更新记录。`,
  };
}

/** For stderr, in every format. */
export function* findingNotices({ known, loweredInVain }: FindingsReport, view: View): Generator<Line> {
  for (const id of loweredInVain) yield line.warning(firmRuleNote(id));
  for (const path of known?.written.map(view.showPath) ?? []) {
    yield line.note({
      en: `Wrote ${path}. Commit it, and only other findings will count.`,
      zh: `已写入 ${path}。提交它之后，只有其他问题才会计入。`,
    });
  }
}

/** The keys that a JSON summary gains where some findings may not count. */
export function knownCounts(known: KnownSummary | undefined): object {
  const { accepted, existing, stale } = known ?? {};
  return { accepted, existing, stale: accepted === undefined ? undefined : stale?.length };
}

/** The keys `files` and `stale` of a JSON document. */
export function filesAndStaleJson({ files, known }: FindingsReport, { showPath, locale }: View): object {
  const stale = known?.stale.map(({ path, file, rule, severity }) => ({ path: showPath(path), file, rule, severity }));
  return {
    files: files.map(({ path, diagnostics }) => ({
      path: showPath(path),
      diagnostics: diagnostics.map((found) => diagnosticJson(found, locale)),
    })),
    stale: known?.accepted === undefined ? undefined : stale,
  };
}
