import { type Diagnostic, type Fix, locator, type Position } from "../core/diagnostic.ts";
import { toSkillzError } from "../core/errors.ts";
import { textOf } from "../core/files.ts";
import { LIMITS } from "../core/limits.ts";
import type { Message } from "../core/locale.ts";
import { compareText } from "../core/paths.ts";
import { compareHosts } from "../hosts/compare.ts";
import type { Manifest } from "../skill/manifest.ts";
import { errorToDiagnostic, fileAt, type Skill } from "../skill/skill.ts";
import { RULE_IDS } from "./all-rules.ts";
import { CONTENT_RULES } from "./content-rules.ts";
import { isIgnored } from "./ignore.ts";
import { droppedFor, dropsOf } from "./manifest/hosts.ts";
import { ABOUT_MANIFEST, MANIFEST_RULES } from "./manifest-rules.ts";
import { harmlessFixes } from "./repair.ts";
import type { Finding, ListedRule, Rule, Subject } from "./rule.ts";
import { hostDrops } from "./rules/host-drops.ts";
import { suppressionUnknownRule } from "./rules/suppression-unknown-rule.ts";
import { type LintSettings, unknownRule } from "./settings.ts";
import { type Suppression, suppresses, suppressionsIn } from "./suppressions.ts";

export const RULES: readonly Rule[] = [...MANIFEST_RULES, ...CONTENT_RULES];

/** Each fix is put to the hosts before it is offered, which parses the frontmatter anew. This bounds that work. */
const MAX_VETTED = { fixes: 25, characters: 48_000 };
const MAX_STRAY_IDS = 20;
/** Of one rule about the content. Nobody would read more. */
const MAX_FINDINGS = 1000;
const TOO_MANY: Message = {
  en: `This rule has more than ${MAX_FINDINGS} findings, and the rest are not listed.`,
  zh: `此规则的结果超过 ${MAX_FINDINGS} 条，其余的不再列出。`,
};

/** Everything that is wrong with a skill, the problems of reading it included. Never throws. */
export function lint(skill: Skill, settings: LintSettings): Diagnostic[] {
  return applySettings(applyRules(skill, settings, RULES), skill, settings);
}

/** Only what must hold for the output to be a skill at all. */
export function lintEssentials(skill: Skill, settings: LintSettings): Diagnostic[] {
  const others = RULES.filter((rule) => !rule.essential).map(({ id }) => [id, "off"]);
  const narrowed = { ...settings, ignore: [], rules: { ...settings.rules, ...Object.fromEntries(others) } };
  const essentials = RULES.filter((rule) => rule.essential).map((rule) => ({
    ...rule,
    check: (subject: Subject) => [...rule.check(subject)].filter(({ essential = true }) => essential),
  }));
  return applySettings(applyRules(skill, narrowed, essentials), skill, narrowed).filter(
    ({ severity }) => severity === "error",
  );
}

function applyRules(skill: Skill, settings: LintSettings, rules: readonly Rule[]): Diagnostic[] {
  const { manifest } = skill;
  if (!manifest) return [...skill.problems];
  const subject = {
    skill,
    manifest,
    settings,
    hosts: settings.hosts,
    hostResults: compareHosts(settings.hosts, skill),
  };
  const diagnostics = [...skill.problems, ...manifest.problems.filter(({ rule }) => rule === "limit")];
  const isText = manifest.frontmatter !== undefined || !manifest.text.includes("\0");
  const isDropped = dropsOf(subject).length > 0;
  const explained = new Set(diagnostics.length > 0 ? droppedFor(subject, ["limit", "entry-linked"]) : []);
  const locate = locatorOf(skill, manifest);
  const vet = fixVetter(subject);
  for (const rule of rules) {
    const isAboutManifest = ABOUT_MANIFEST.has(rule.id);
    // A rule that is off still explains its drops, or they would come back under another id.
    if (settings.rules[rule.id] === "off" && !(isAboutManifest && isDropped)) continue;
    if (!isText && !isAboutManifest) continue;
    const hostResults = rule === hostDrops ? subject.hostResults.filter(({ host }) => !explained.has(host)) : undefined;
    try {
      let count = 0;
      for (const finding of rule.check(hostResults ? { ...subject, hostResults } : subject)) {
        if (!isAboutManifest && ++count > MAX_FINDINGS) {
          diagnostics.push(
            diagnosticOf(rule, { severity: finding.severity, message: TOO_MANY }, { file: manifest.file }),
          );
          break;
        }
        const { range, file = manifest.file, drops } = finding;
        if (drops) for (const host of drops) explained.add(host);
        const place = { file, start: range && locate(file, range[0]), end: range && locate(file, range[1]) };
        diagnostics.push(diagnosticOf(rule, finding, place, isAboutManifest ? vet(finding.fix) : finding.fix));
      }
    } catch (error) {
      diagnostics.push(errorToDiagnostic(toSkillzError(error)));
    }
  }
  return diagnostics;
}

function fixVetter({ skill, manifest }: Subject): (fix: Fix | undefined) => Fix | undefined {
  let areHarmless: ReturnType<typeof harmlessFixes> | undefined;
  let vetted = 0;
  return (fix) => {
    if (!fix) return undefined;
    const [start = 0, end = 0] = manifest.frontmatter?.range ?? [];
    const most = Math.min(MAX_VETTED.fixes, MAX_VETTED.characters / (end - start));
    const isElsewhere = skill.problems.some(({ rule, file }) => rule === "symlink-outside" && file === manifest.file);
    if (isElsewhere || ++vetted > most) return undefined;
    areHarmless ??= harmlessFixes(skill.folderName, manifest);
    return areHarmless([fix]) ? fix : undefined;
  };
}

/** The text of one of a skill's files. Empty for one that is absent, huge or unreadable. */
function textAt(skill: Skill, path: string): string {
  if (path === skill.manifest?.file) return skill.manifest.text;
  const file = fileAt(skill, path);
  try {
    return file && file.size <= LIMITS.entryBytes ? textOf(file) : "";
  } catch {
    return "";
  }
}

function locatorOf(skill: Skill, manifest: Manifest): (path: string, offset: number) => Position {
  const locators = new Map<string, Manifest["locate"]>();
  return (path, offset) => {
    if (path === manifest.file) return manifest.locate(offset);
    const locate = locators.get(path) ?? locator(textAt(skill, path));
    locators.set(path, locate);
    return locate(offset);
  };
}

export type Place = Pick<Diagnostic, "file" | "start" | "end">;

/** A finding with its level settled and its hosts named. */
export function diagnosticOf(rule: ListedRule, finding: Finding, { file, start, end }: Place, fix?: Fix): Diagnostic {
  const { message, hint, drops, cuts, severity = rule.severity } = finding;
  if (!drops?.length && !cuts?.length) return { rule: rule.id, severity, message, hint, file, start, end, fix };
  const hosts = [
    ...[...new Set(drops)].map((id) => ({ id, effect: "drops" as const })),
    ...[...new Set(cuts)].map((id) => ({ id, effect: "misreads" as const })),
  ];
  return { rule: rule.id, severity: "error", message, hosts, hint, file, start, end, fix };
}

/** Applies the author's levels, ignore patterns and comments to diagnostics, and puts them in the order of the text. */
function applySettings(diagnostics: readonly Diagnostic[], skill: Skill, settings: LintSettings): Diagnostic[] {
  const entry = skill.manifest?.file;
  const comments = new Map<string, Suppression[]>();
  const strays: Diagnostic[] = [];
  const files = new Set(entry ? [entry] : []);
  for (const { file } of diagnostics) files.add(file);
  for (const file of files) {
    const suppressions = suppressionsIn(file, textAt(skill, file));
    comments.set(file, suppressions);
    for (const { rules, start } of suppressions) {
      for (const id of rules) {
        if (strays.length === MAX_STRAY_IDS || RULE_IDS.includes(id)) continue;
        strays.push(diagnosticOf(suppressionUnknownRule, unknownRule(id), { file, start }));
      }
    }
  }
  const kept = diagnostics.concat(strays).flatMap((found) => settled(found, settings, comments.get(found.file) ?? []));
  return inTextOrder(kept, entry);
}

/** Sorts in place. The entry file comes first. */
export function inTextOrder(diagnostics: Diagnostic[], entry: string | undefined): Diagnostic[] {
  return diagnostics.sort(
    (a, b) =>
      Number(b.file === entry) - Number(a.file === entry) ||
      compareText(a.file, b.file) ||
      (a.start?.line ?? 0) - (b.start?.line ?? 0) ||
      (a.start?.column ?? 0) - (b.start?.column ?? 0),
  );
}

/** The diagnostic at the author's level, or nothing where the author has silenced it. */
export function settled(
  diagnostic: Diagnostic,
  settings: LintSettings,
  comments: readonly Suppression[],
): Diagnostic[] {
  const level = settings.rules[diagnostic.rule];
  if (level === "off" || isIgnored(settings, diagnostic.file)) return [];
  if (comments.some((comment) => suppresses(comment, diagnostic))) return [];
  return [level ? { ...diagnostic, severity: level } : diagnostic];
}
