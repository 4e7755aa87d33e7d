import type { CatalogSkill } from "../catalog/entries.ts";
import type { Fix, Range, Severity } from "../core/diagnostic.ts";
import type { Message } from "../core/locale.ts";
import type { RuleId } from "../core/rule-ids.ts";
import type { HostResult } from "../hosts/compare.ts";
import type { HostId } from "../hosts/table.ts";
import type { Manifest } from "../skill/manifest.ts";
import type { Skill } from "../skill/skill.ts";
import type { LintSettings } from "./settings.ts";

/** What a rule looks at. */
export interface Subject {
  readonly skill: Skill;
  readonly manifest: Manifest;
  readonly settings: LintSettings;
  /** The hosts that the skill is meant for. */
  readonly hosts: readonly HostId[];
  /** What each of them makes of it. */
  readonly hostResults: readonly HostResult[];
}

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
  /** The targeted hosts that drop the skill for this cause. They are named after the message, and make it an error. */
  readonly drops?: readonly HostId[] | undefined;
  /** The same for those that load it with less than the whole description. */
  readonly cuts?: readonly HostId[] | undefined;
  /** `false` where the rule is essential, but a skill with this finding is still a skill. */
  readonly essential?: boolean;
}

/** A skill's files by path. */
export type Example = Readonly<Record<string, string>>;

export interface Examples {
  readonly bad: Example;
  readonly good: Example;
  readonly hosts?: readonly HostId[];
}

/** An entry of the manual. One with no check stands for what reading or bundling a skill reports. */
export interface ListedRule {
  readonly id: RuleId;
  readonly severity: Severity;
  /** One line, for the list of rules. */
  readonly summary: Message;
  /** Why it matters and what to do, in Markdown. */
  readonly explanation: Message;
  readonly examples?: Examples;
  /** It is silent unless this host is targeted. */
  readonly onlyFor?: HostId;
}

export interface Rule extends ListedRule {
  /** Runs even under `build --no-lint`: without it, the output is no skill. */
  readonly essential?: boolean;
  /** Shown in the manual and run by the tests, in a folder named `demo`, for `hosts` or else the default ones. */
  readonly examples: Examples;
  check(subject: Subject): Iterable<Finding>;
}

/** What the rules across skills keep of one. Thousands are held at once, so it has no text of the body. */
export interface Member extends CatalogSkill {
  /** As reports show it. */
  readonly shownPath: string;
  /** The folder that holds its folder. */
  readonly parent: string;
  readonly hosts: readonly HostId[];
}

/** Skills that a host would be given together. */
export interface Root {
  readonly members: readonly Member[];
  /** With forward slashes. */
  readonly path: string;
}

export interface RootFinding extends Omit<Finding, "file" | "range" | "fix"> {
  readonly member: Member;
  readonly key: "name" | "description";
}

/** The paths of its examples start with a skill's folder. */
export interface RootRule extends ListedRule {
  readonly examples: Examples;
  checkRoot(root: Root): Iterable<RootFinding>;
}
