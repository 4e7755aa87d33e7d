import type { Fix, Range, Severity } from "../core/diagnostic.ts";
import type { Message } from "../core/locale.ts";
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
}

/** A skill's files by path. */
export type Example = Readonly<Record<string, string>>;

export interface Rule {
  readonly id: string;
  readonly severity: Severity;
  /** Runs even under `build --no-lint`: without it, the output is no skill. */
  readonly essential?: boolean;
  /** One line, for the list of rules. */
  readonly summary: Message;
  /** Why it matters and what to do, in Markdown. */
  readonly explanation: Message;
  /** Shown in the manual and run by the tests, in a folder named `demo`, for `hosts` or else the default ones. */
  readonly examples: { readonly bad: Example; readonly good: Example; readonly hosts?: readonly HostId[] };
  check(subject: Subject): Iterable<Finding>;
}
