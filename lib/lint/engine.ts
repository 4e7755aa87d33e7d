// Runs rules over one skill. The result depends on the skill and the settings alone, and is plain data.
import type { Diagnostic, Fix } from "../core/diagnostic.ts";
import { toSkillzError } from "../core/errors.ts";
import type { Message } from "../core/locale.ts";
import { RULE_IDS } from "../core/rule-ids.ts";
import { errorToDiagnostic, type Skill } from "../skill/skill.ts";
import type { LintSettings } from "../source/lint-settings.ts";
import { type WordFinder, wordFinder } from "./content/word-finder.ts";
import { createRuleContext, type RuleContext, type SkillTexts } from "./context.ts";
import { type RuleLevel, ruleLevel } from "./levels.ts";
import { droppedFor, dropsOf } from "./manifest/hosts.ts";
import { harmlessFixes } from "./repair.ts";
import { type Finding, type ListedRule, type Rule, toDiagnostic } from "./rule.ts";
import { hostDrops, unexplainedDrops } from "./rules/host-drops.ts";

/** Rules, with what is prepared once for all skills. */
export interface RuleSet {
  readonly rules: readonly Rule[];
  readonly cueFinder: WordFinder;
}

export function ruleSet(rules: readonly Rule[]): RuleSet {
  return { rules, cueFinder: wordFinder(rules.flatMap(({ cues = [] }) => cues)) };
}

/** Each fix is put to the hosts before it is offered, which parses the frontmatter anew. This bounds that work. */
const MAX_VETTED = { fixes: 25, characters: 48_000 };
/** Of one rule about the content. Nobody would read more. */
const MAX_FINDINGS = 1000;
const TOO_MANY: Message = {
  en: `This rule has more than ${MAX_FINDINGS} findings, and the rest are not listed.`,
  zh: `此规则的结果超过 ${MAX_FINDINGS} 条，其余的不再列出。`,
};

interface RuleResult {
  readonly rule: ListedRule & Pick<Rule, "scope">;
  readonly findings: readonly Finding[];
  /** Why the rule stopped early. */
  readonly failure?: Diagnostic;
}

/** The problems of reading the skill, then the rules' findings. The author's levels and comments are not yet applied. */
export function runRules(skill: Skill, settings: LintSettings, set: RuleSet, texts: SkillTexts): Diagnostic[] {
  const { manifest } = skill;
  if (!manifest) return [...skill.problems];
  const context = createRuleContext(skill, manifest, settings, set.cueFinder);
  const diagnostics = [...skill.problems, ...manifest.problems.filter(({ rule }) => rule === "limit")];
  const results = withoutSymptoms(resultsOf(set.rules, context), settings);

  const explained = new Set(diagnostics.length > 0 ? droppedFor(context, ["limit", "entry-linked"]) : []);
  for (const { findings } of results)
    for (const { drops = [] } of findings) for (const host of drops) explained.add(host);
  const unexplained = unexplainedDrops(context, explained);
  if (unexplained.length > 0) results.push({ rule: { ...hostDrops, scope: "manifest" }, findings: unexplained });

  // The order of the manual decides between findings at one place, and which fixes are vetted first.
  results.sort((a, b) => RULE_IDS.indexOf(a.rule.id) - RULE_IDS.indexOf(b.rule.id));
  const vet = fixVetter(context);
  for (const { rule, findings, failure } of results) {
    for (const finding of findings) {
      const { file = manifest.file, range, fix } = finding;
      const place = {
        file,
        range,
        start: range && texts.locate(file, range[0]),
        end: range && texts.locate(file, range[1]),
      };
      diagnostics.push(toDiagnostic(rule, finding, place, fix && rule.scope === "manifest" ? vet(fix) : fix));
    }
    if (failure) diagnostics.push(failure);
  }
  return diagnostics;
}

/** Of the rules that have something to say. */
function resultsOf(rules: readonly Rule[], context: RuleContext): RuleResult[] {
  const { manifest, settings, hosts } = context;
  const isText = manifest.frontmatter !== undefined || !manifest.text.includes("\0");
  const isDropped = dropsOf(context).length > 0;
  const results: RuleResult[] = [];
  for (const rule of rules) {
    const isOn = ruleLevel(rule, settings) !== "off";
    // A rule that is off still explains its drops, or they would come back as host-drops.
    const runs = rule.scope === "manifest" ? isOn || isDropped : isOn && isText;
    if (!runs || (rule.onlyFor && !hosts.includes(rule.onlyFor))) continue;
    const findings: Finding[] = [];
    try {
      for (const finding of rule.check(context)) {
        const isFull = rule.scope === "content" && findings.length === MAX_FINDINGS;
        findings.push(isFull ? { severity: finding.severity, message: TOO_MANY } : finding);
        if (isFull) break;
      }
      if (findings.length > 0) results.push({ rule, findings });
    } catch (error) {
      results.push({ rule, findings, failure: errorToDiagnostic(toSkillzError(error)) });
    }
  }
  return results;
}

/** A symptom stays where its explanation is turned off, and an error never gives way to a milder finding. */
function withoutSymptoms(results: RuleResult[], settings: LintSettings): RuleResult[] {
  if (!results.some(({ findings }) => findings.some(({ symptomOf }) => symptomOf))) return results;
  const levelOf = (rule: ListedRule, finding: Finding): RuleLevel => ruleLevel(rule, settings, finding.severity);
  const explanations = results.flatMap(({ rule, findings }) =>
    findings
      .filter(({ explains }) => explains)
      .map((found) => ({ mistake: found.explains, level: levelOf(rule, found) })),
  );
  const givesWay = (rule: ListedRule, finding: Finding): boolean =>
    explanations.some(
      ({ mistake, level }) =>
        mistake === finding.symptomOf && level !== "off" && (level === "error" || levelOf(rule, finding) !== "error"),
    );
  return results.map((result) => ({
    ...result,
    findings: result.findings.filter((found) => !givesWay(result.rule, found)),
  }));
}

/** Passes a fix to the entry file only if it leaves every host at least as well off. */
function fixVetter({ skill, manifest }: RuleContext): (fix: Fix) => Fix | undefined {
  let areHarmless: ReturnType<typeof harmlessFixes> | undefined;
  let vetted = 0;
  return (fix) => {
    const [start = 0, end = 0] = manifest.frontmatter?.range ?? [];
    const limit = Math.min(MAX_VETTED.fixes, MAX_VETTED.characters / (end - start));
    const isElsewhere = skill.problems.some(({ rule, file }) => rule === "symlink-outside" && file === manifest.file);
    if (isElsewhere || ++vetted > limit) return undefined;
    areHarmless ??= harmlessFixes(skill.folderName, manifest);
    return areHarmless([fix]) ? fix : undefined;
  };
}
