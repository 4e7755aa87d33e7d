import type { CatalogSkill } from "../catalog/entries.ts";
import type { AffectedHost, Diagnostic, Fix, Range, Severity } from "../core/diagnostic.ts";
import type { Message } from "../core/locale.ts";
import type { RuleId } from "../core/rule-ids.ts";
import type { HostId } from "../hosts/table.ts";
import type { Marketplace } from "../plugins/marketplace.ts";
import type { Plugin, PluginFinder } from "../plugins/plugin.ts";
import type { Manifest } from "../skill/manifest.ts";
import type { LintSettings } from "../source/lint-settings.ts";
import type { RuleContext } from "./context.ts";

/** Mistakes that more than one rule notices. */
export type SharedMistake =
  "no-name" | "no-description" | "name-spelling" | "long-body" | "thin-description" | "cut-description";

/** What a rule yields. The engine adds the rule's id and the positions, which makes it a diagnostic. */
export interface Finding {
  readonly message: Message;
  readonly hint?: Message | undefined;
  /** The default is the entry file. */
  readonly file?: string | undefined;
  /** Offsets into the text of `file`. */
  readonly range?: Range | undefined;
  /** Where this finding is milder or graver than its rule. A level in the configuration outranks both. */
  readonly severity?: Severity | undefined;
  readonly fix?: Fix | undefined;
  /** The chosen hosts that drop the skill for this cause. Any such host makes the finding an error. */
  readonly drops?: readonly HostId[] | undefined;
  /** The same for those that load it with less than the whole description. */
  readonly cuts?: readonly HostId[] | undefined;
  /** Hosts that the message itself names. They leave the level as it is. */
  readonly concerns?: readonly HostId[] | undefined;
  /** `false` where the rule is essential, but a skill with this finding is still a skill. */
  readonly essential?: boolean;
  /** This finding is the best account of that mistake. */
  readonly explains?: SharedMistake | undefined;
  /** This finding gives way to one that explains the mistake, so that one mistake is one diagnostic. */
  readonly symptomOf?: SharedMistake | undefined;
}

/** A skill's files by path. */
export type Example = Readonly<Record<string, string>>;

export interface Examples {
  readonly bad: Example;
  readonly good: Example;
  readonly hosts?: readonly HostId[];
}

/** An entry of the manual. One with no check stands for what the engine itself, reading or bundling reports. */
export interface ListedRule {
  readonly id: RuleId;
  /** Its usual level under the `authoring` preset. */
  readonly severity: Severity;
  /** Under the `recommended` preset no finding is graver than this, unless a host drops or cuts the skill for it. */
  readonly recommended?: Severity | "off" | undefined;
  /** One line, for the list of rules. */
  readonly summary: Message;
  /** Why it matters and what to do, in Markdown. */
  readonly explanation: Message;
  readonly examples?: Examples;
  /** It is silent unless this host is chosen. */
  readonly onlyFor?: HostId;
}

/** A rule about one skill. It may not depend on which other rules run, or on their order. */
export interface Rule extends ListedRule {
  /**
   * `manifest`: about the entry file's name, encoding or frontmatter. Its fixes are put to the hosts first.
   * `content`: about the body and the other files. It is skipped where the entry file is not text.
   */
  readonly scope: "manifest" | "content";
  /** Runs even under `build --no-lint`: without it, the output is no skill. */
  readonly essential?: boolean;
  /** The cues of its patterns. Listing them here only saves time: those of all rules are then found in one pass. */
  readonly cues?: readonly string[];
  /** Shown in the manual and run by the tests, in a folder named `demo`, for `hosts` or else the default ones. */
  readonly examples: Examples;
  check(context: RuleContext): Iterable<Finding>;
}

/** What the rules across skills see of one. */
export interface SiblingSkill extends CatalogSkill {
  /** As reports show it. */
  readonly shownPath: string;
  /** The folder that holds its folder. */
  readonly parent: string;
  readonly hosts: readonly HostId[];
  readonly preset: LintSettings["preset"];
}

/** Skills that a host would be given together. */
export interface LintRoot<Skill extends SiblingSkill = SiblingSkill> {
  readonly skills: readonly Skill[];
  /** With forward slashes. */
  readonly path: string;
}

/** A rule across the skills of one root. The paths of its examples start with a skill's folder. */
export interface RootRule extends ListedRule {
  readonly examples: Examples;
  /** The frontmatter key whose value its findings point at. */
  readonly field: "name" | "description";
  checkRoot<Skill extends SiblingSkill>(root: LintRoot<Skill>): Iterable<Finding & { readonly skill: Skill }>;
}

/** A folder that holds the manifest of a plugin or a marketplace. Paths are absolute. */
export interface PluginFolder {
  readonly root: string;
  readonly plugins: readonly Plugin[];
  readonly marketplaces: readonly Marketplace[];
  /** The skills that are being linted and have no nearer plugin above them. */
  readonly skillFolders: readonly string[];
  readonly finder: PluginFinder;
}

/** A finding in a file that belongs to no skill. */
export interface FileFinding extends Pick<Finding, "message" | "hint" | "range" | "severity" | "concerns"> {
  readonly source: { readonly path: string; readonly text: string };
}

/** A rule about the files around skills. The paths of its examples start from the plugin's root. */
export interface PluginRule extends ListedRule {
  readonly examples: Examples;
  checkFolder(folder: PluginFolder): Iterable<FileFinding>;
}

/** A skill's entry file, with where the skill lies on disk. */
export interface PlacedSkill {
  readonly manifest: Manifest;
  readonly folder: string;
  /** The Claude plugins of the nearest folder that is one. */
  readonly plugins: readonly Plugin[];
  /** The folder whose .claude/skills holds it. */
  readonly project: string | undefined;
}

/** A rule about what a skill's entry file names in its plugin or project. Its examples are as a `PluginRule`'s. */
export interface PlacedRule extends ListedRule {
  readonly examples: Examples;
  /** Whether it will read the names that a plugin offers. Those are read once for all skills, so this one is not cached. */
  readsNamesFor?(skill: PlacedSkill): boolean;
  checkPlaced(skill: PlacedSkill): Iterable<Finding>;
}

export type DiagnosticPlace = Pick<Diagnostic, "file" | "range" | "start" | "end">;

export function toDiagnostic(rule: ListedRule, finding: Finding, place: DiagnosticPlace, fix?: Fix): Diagnostic {
  const { message, hint, drops, cuts, concerns = rule.onlyFor && [rule.onlyFor] } = finding;
  const { file, range, start, end } = place;
  const severity = drops?.length || cuts?.length ? "error" : (finding.severity ?? rule.severity);
  const hosts = [...affected(drops, "drops"), ...affected(cuts, "misreads"), ...affected(concerns, "other")];
  return {
    rule: rule.id,
    severity,
    message,
    hint,
    hosts: hosts.length > 0 ? hosts : undefined,
    file,
    range,
    start,
    end,
    fix,
  };
}

function affected(ids: readonly HostId[] | undefined, effect: AffectedHost["effect"]): AffectedHost[] {
  return ids?.length ? [...new Set(ids)].map((id) => ({ id, effect })) : [];
}
