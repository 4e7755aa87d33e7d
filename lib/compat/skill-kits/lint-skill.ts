import { type DiagnosticJson, diagnosticJson } from "../../core/diagnostic.ts";
import { UsageError } from "../../core/errors.ts";
import type { Locale } from "../../core/locale.ts";
import { relativePosix } from "../../core/paths.ts";
import { type HostId, parseHostIds } from "../../hosts/table.ts";
import { lint } from "../../lint/lint.ts";
import { ignoreTestFor } from "../../source/lint-ignore.ts";
import { openTarget } from "../../source/open.ts";
import { findTargets } from "../../source/targets.ts";

export interface LintSkillOptions {
  /** In place of the hosts of .skillkitrc.json, or the default ones. */
  readonly hosts?: readonly HostId[] | undefined;
  /** Of the messages. The default is that of .skillkitrc.json, else English. */
  readonly locale?: Locale | undefined;
}

export interface LintItem extends DiagnosticJson {
  /** The same as `severity`, under the name that skill-kits gave it. */
  readonly level: DiagnosticJson["severity"];
}

export interface LintResult {
  /** The skill's folder or archive, as an absolute path. */
  readonly skillDir: string;
  readonly name: string;
  readonly items: LintItem[];
  readonly hasError: boolean;
  readonly hasWarn: boolean;
  readonly stats: { readonly bodyLines: number; readonly bodyChars: number; readonly descriptionChars: number };
}

/**
 * Lints one skill: a folder, a SKILL.md or an archive. What is wrong with it is in the result. It throws only where
 * the path is not exactly one skill, or the configuration is invalid. The default preset is `authoring` everywhere.
 */
export function lintSkill(path: string, options: LintSkillOptions = {}): LintResult {
  const [target, other] = findTargets([path], process.cwd()).targets;
  if (!target || other) {
    const example = relativePosix(process.cwd(), target?.path ?? path);
    throw new UsageError("many_skills", {
      en: `${path} holds more than one skill. Name one, such as ${example}.`,
      zh: `${path} 中不止一个技能。请指定其中一个，例如 ${example}。`,
    });
  }
  const { lint: settings, locale = "en" } = target.config;
  const skill = openTarget(target);
  const hosts = options.hosts?.length ? parseHostIds(options.hosts) : settings.hosts;
  const preset = settings.preset ?? "authoring";
  const items = lint(skill, { ...settings, hosts, preset }, { isIgnored: ignoreTestFor(target) }).map((found) => ({
    level: found.severity,
    ...diagnosticJson(found, options.locale ?? locale),
  }));
  const body = skill.manifest?.body.trim() ?? "";
  return {
    skillDir: target.path,
    name: skill.name,
    items,
    hasError: items.some(({ level }) => level === "error"),
    hasWarn: items.some(({ level }) => level === "warn"),
    stats: {
      bodyLines: body ? body.split("\n").length : 0,
      bodyChars: [...body].length,
      descriptionChars: [...(skill.manifest?.description ?? "")].length,
    },
  };
}
