// Runs the rules that look from a skill's entry file to its plugin or project.
import { dirname } from "node:path";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { toSkillzError } from "../../core/errors.ts";
import { currentReadLog } from "../../core/read-log.ts";
import type { PluginFinder } from "../../plugins/plugin.ts";
import { errorToDiagnostic, type Skill } from "../../skill/skill.ts";
import type { IgnoreTest } from "../../source/lint-ignore.ts";
import type { LintSettings } from "../../source/lint-settings.ts";
import { PLACED_RULES } from "../all-rules.ts";
import { applyAuthorSettings, commentReader } from "../author-settings.ts";
import { toDiagnostic } from "../rule.ts";

export interface SkillOnDisk {
  readonly folder: string;
  readonly finder: PluginFinder;
}

const MAX_FINDINGS = 1000;

/** All that a cached finding may take from the plugins. A manifest in the skill is one of its files. */
export function pluginsKey({ folder, finder }: SkillOnDisk): string[] {
  return finder.pluginsAround(dirname(folder)).flatMap(({ format, root, name }) => [format, root, name]);
}

export function lintInPlace(
  { manifest, files }: Skill,
  { folder, finder }: SkillOnDisk,
  settings: LintSettings,
  isIgnored: IgnoreTest,
): Diagnostic[] {
  if (!manifest?.frontmatter) return [];
  // Asking about each skill's own folder would cost several looks at the disk, and few skills are a plugin's root.
  const around = finder.pluginsAround(files.has(".claude-plugin/plugin.json") ? folder : dirname(folder));
  const project = /^(.*)[\\/]\.claude[\\/]skills[\\/]/.exec(folder)?.[1];
  // A plugin's repository has skills for working on it too, and those are not the plugin's.
  const candidates = around.filter(({ format, root }) => format === "claude" && root.length > (project?.length ?? 0));
  const plugins = candidates.filter(({ root }) => root === candidates[0]?.root);
  const placed = { manifest, folder, plugins, project };
  const { file, locate, text } = manifest;
  const found: Diagnostic[] = [];
  for (const rule of PLACED_RULES) {
    if (rule.onlyFor && !settings.hosts.includes(rule.onlyFor)) continue;
    if (rule.readsNamesFor?.(placed)) currentReadLog()?.noteUnrepeatable();
    try {
      for (const finding of rule.checkPlaced(placed)) {
        const { range } = finding;
        const place = { file, range, start: range && locate(range[0]), end: range && locate(range[1]) };
        if (found.push(toDiagnostic(rule, finding, place)) >= MAX_FINDINGS) break;
      }
    } catch (error) {
      found.push(errorToDiagnostic(toSkillzError(error), file));
    }
  }
  if (found.length === 0) return found;
  return applyAuthorSettings(found, {
    levels: settings.rules,
    preset: settings.preset,
    isIgnored,
    commentsIn: commentReader(() => text),
  });
}
