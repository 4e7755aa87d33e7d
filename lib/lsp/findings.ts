// What is wrong around one open file: the findings of lint, and the mistakes that trigger and run would stop at.
import { basename, dirname, join } from "node:path";
import type { Diagnostic } from "../core/diagnostic.ts";
import { isFile, isFolder } from "../core/disk.ts";
import { toSkillzError } from "../core/errors.ts";
import { fileOf, filesOf } from "../core/files.ts";
import { type Message, verbatim } from "../core/locale.ts";
import { unsavedContent } from "../core/unsaved.ts";
import { distinctDiagnostics } from "../eval/layers.ts";
import { readTasks } from "../eval/run/read-tasks.ts";
import { promptReader } from "../eval/spec/prompts.ts";
import { listTestFiles } from "../eval/spec/test-files.ts";
import { readTestCommand } from "../eval/test/command.ts";
import { lintOne } from "../lint/one-skill.ts";
import { lintPluginFiles } from "../lint/plugin/run.ts";
import { pluginFinder } from "../plugins/plugin.ts";
import { isEntryName } from "../skill/manifest.ts";
import { type Skill, skillOf } from "../skill/skill.ts";
import { CONFIG_FILE, ConfigError } from "../source/config.ts";
import { ignoreTestFor } from "../source/lint-ignore.ts";
import { lintSettingsOf } from "../source/lint-preset.ts";
import { openTarget } from "../source/open.ts";
import type { Target } from "../source/targets.ts";
import { findPluginFolder, findSkillFolder, readConfigAt, targetAt } from "./locate.ts";
import type { Neighbours } from "./neighbours.ts";

/** A diagnostic in the file at `path`. A failure that no rule stands for has its error code as `rule`. */
export type EditorFinding = Omit<Diagnostic, "rule" | "file"> & { readonly rule: string; readonly path: string };

/** Never throws. */
export function findingsAround(path: string, neighbours: Neighbours): EditorFinding[] {
  try {
    const folder = findSkillFolder(path);
    const { config, configError } = readConfigAt(folder ?? dirname(path));
    const inSkill = folder === undefined ? [] : skillFindings(targetAt(folder, config), path, neighbours);
    const inPlugin =
      !configError && (folder === undefined || path.endsWith(".json")) ? pluginFindings(path, neighbours) : [];
    const isConcerned = folder !== undefined || basename(path) === CONFIG_FILE;
    return [...(configError && isConcerned ? configFindings(configError, path) : []), ...inSkill, ...inPlugin];
  } catch (error) {
    if (error instanceof ConfigError) return configFindings(error, path);
    const { code, wording, hint } = toSkillzError(error);
    return [{ path, rule: code, severity: "error", message: wording, hint }];
  }
}

/** With the editor's text as its SKILL.md, also where that was never saved. */
export function openInEditor(target: Target, path: string): Skill {
  const skill = isFolder(target.path) ? openTarget(target) : skillOf(new Map(), { folderName: basename(target.path) });
  const draft = isEntryName(basename(path)) && !isFile(path) ? unsavedContent(path) : undefined;
  if (!draft) return skill;
  return skillOf(filesOf([...skill.files, [basename(path), fileOf(draft)]]), { ...skill, problems: [] });
}

function skillFindings(target: Target, path: string, neighbours: Neighbours): EditorFinding[] {
  const isIgnored = ignoreTestFor(target);
  if (isIgnored(".")) return [];
  const skill = openInEditor(target, path);
  const onDisk = { folder: target.realPath, finder: pluginFinder() };
  const { diagnostics, digest } = lintOne(skill, lintSettingsOf(target), isIgnored, onDisk);
  const amongOthers = digest ? neighbours.findingsFor(target, digest) : [];
  const inTests = isFolder(target.path) && isTestFile(target, path) ? testProblems(target, skill.name) : [];
  // A finding about the whole folder goes where the author will see it.
  const entry = skill.manifest?.file ?? basename(path);
  return [...diagnostics, ...amongOthers, ...inTests].map((found) => {
    const place = join(target.path, found.file);
    return { ...found, path: isFile(place) ? place : join(target.path, entry) };
  });
}

function isTestFile(target: Target, path: string): boolean {
  return (
    /\.(?:json|ya?ml)$/i.test(path) &&
    [...listTestFiles(target).keys()].some((file) => join(target.path, file) === path)
  );
}

function testProblems(target: Target, name: string): Diagnostic[] {
  const readers = [promptReader()(target, name), readTasks(target), readTestCommand(target)];
  return distinctDiagnostics(readers.flatMap(({ problems }) => problems));
}

/** Manifests and hooks are JSON, and a plugin's agents and commands are Markdown. */
function pluginFindings(path: string, neighbours: Neighbours): EditorFinding[] {
  const root = /\.(?:json|md)$/i.test(path) ? findPluginFolder(path, pluginFinder()) : undefined;
  if (root === undefined) return [];
  const files = lintPluginFiles([root], neighbours.skillsBelow(root));
  return files.flatMap((file) => file.diagnostics.map((found) => ({ ...found, path: file.path })));
}

function configFindings({ code, path: config, start, reason, hint }: ConfigError, path: string): EditorFinding[] {
  const own = { path: config, rule: code, severity: "error", message: reason, hint, start } as const;
  if (basename(path) === CONFIG_FILE) return [own];
  const message: Message = {
    en: "The configuration has a mistake, so these findings follow the defaults.",
    zh: "配置有误，因此这里的检查结果按默认配置给出。",
  };
  return [own, { path, rule: code, severity: "warn", message, hint: verbatim(`${config}:${start.line}`) }];
}
