// What is wrong around one open file: the findings of lint, and the mistakes that trigger and run would stop at.
import { isUtf8 } from "node:buffer";
import { basename, dirname, join } from "node:path";
import type { Diagnostic } from "../core/diagnostic.ts";
import { isFile, isFolder, resolveRealPath } from "../core/disk.ts";
import { toSkillzError } from "../core/errors.ts";
import { fileOf, filesOf } from "../core/files.ts";
import { diskFile } from "../core/folder.ts";
import { LIMITS } from "../core/limits.ts";
import { type Message, verbatim } from "../core/locale.ts";
import { relativePosix } from "../core/paths.ts";
import { remembered } from "../core/remembered.ts";
import { unsavedContent, withUnsavedFiles } from "../core/unsaved.ts";
import { distinctDiagnostics } from "../eval/layers.ts";
import { readTasks } from "../eval/run/read-tasks.ts";
import { promptReader } from "../eval/spec/prompts.ts";
import { listTestFiles } from "../eval/spec/test-files.ts";
import { readTestCommand } from "../eval/test/command.ts";
import { lint } from "../lint/lint.ts";
import { READS_OTHER_FILES, withOthersUnread } from "../lint/one-file.ts";
import { lintOne } from "../lint/one-skill.ts";
import { lintPluginFiles, lintPluginFolders } from "../lint/plugin/run.ts";
import { listComponentFiles } from "../plugins/components.ts";
import { type Plugin, pluginFinder } from "../plugins/plugin.ts";
import { isEntryName } from "../skill/manifest.ts";
import { type Skill, skillOf } from "../skill/skill.ts";
import { CONFIG_FILE, ConfigError } from "../source/config.ts";
import { ignoreTestFor } from "../source/lint-ignore.ts";
import { lintSettingsOf } from "../source/lint-preset.ts";
import type { LintSettings } from "../source/lint-settings.ts";
import { openTarget } from "../source/open.ts";
import type { Target } from "../source/targets.ts";
import { findPluginFolder, findSkillFolder, readConfigAt, targetAt } from "./locate.ts";
import type { Neighbours } from "./neighbours.ts";

/** A diagnostic in the file at `path`. A failure that no rule stands for has its error code as `rule`. */
export type EditorFinding = Omit<Diagnostic, "rule" | "file"> & { readonly rule: string; readonly path: string };

/** `file` leaves the rest of a large skill or of a marketplace unread, so that a keystroke's cost has a bound. */
export type Reach = "file" | "all";

export interface Judgement {
  readonly findings: readonly EditorFinding[];
  /** Whether the reach of `file` leaves anything out here. */
  readonly isLarge: boolean;
}

const NOTHING: Judgement = { findings: [], isLarge: false };
/** Lint takes about 5 ms for this much. */
const SMALL_SKILL_BYTES = 64 * 1024;

/** Never throws. */
export function findingsAround(path: string, neighbours: Neighbours, reach: Reach): Judgement {
  try {
    const folder = findSkillFolder(path);
    const { config, configError } = readConfigAt(folder ?? dirname(path));
    const inSkill = folder === undefined ? NOTHING : skillFindings(targetAt(folder, config), path, neighbours, reach);
    const inPlugin = configError ? NOTHING : pluginFindings(path, neighbours, reach);
    const isConcerned = folder !== undefined || basename(path) === CONFIG_FILE;
    const inConfig = configError && isConcerned ? configFindings(configError, path) : [];
    return {
      findings: [...inConfig, ...inSkill.findings, ...inPlugin.findings],
      isLarge: inSkill.isLarge || inPlugin.isLarge,
    };
  } catch (error) {
    if (error instanceof ConfigError) return { findings: configFindings(error, path), isLarge: false };
    const { code, wording, hint } = toSkillzError(error);
    return { findings: [{ path, rule: code, severity: "error", message: wording, hint }], isLarge: false };
  }
}

/** With the editor's text as its SKILL.md, also where that was never saved. */
function openInEditor(target: Target, path: string): Skill {
  const skill = isFolder(target.path) ? openTarget(target) : skillOf(new Map(), { folderName: basename(target.path) });
  const draft = isEntryName(basename(path)) && !isFile(path) ? unsavedContent(path) : undefined;
  if (!draft) return skill;
  return skillOf(filesOf([...skill.files, [basename(path), fileOf(draft)]]), { ...skill, problems: [] });
}

function skillFindings(target: Target, path: string, neighbours: Neighbours, reach: Reach): Judgement {
  const isIgnored = ignoreTestFor(target);
  if (isIgnored(".")) return NOTHING;
  const whole = openInEditor(target, path);
  const own = relativePosix(target.path, path);
  // A finding about the whole folder goes where the author will see it.
  const entry = whole.manifest?.file ?? own;
  const others = [...whole.files].filter(([file]) => file !== own && file !== entry);
  const isLarge = others.reduce((sum, [, { size }]) => sum + size, 0) > SMALL_SKILL_BYTES;
  const isPartial = isLarge && reach === "file";
  const skill = isPartial ? { ...whole, files: withOthersUnread(whole.files, own) } : whole;
  const settings = lintSettingsOf(target);
  const { diagnostics, digest } = lintOne(skill, settings, isIgnored, {
    folder: target.realPath,
    finder: pluginFinder(),
  });
  const found = [
    ...diagnostics.filter(({ rule }) => !isPartial || !READS_OTHER_FILES.includes(rule)),
    ...(own === entry ? hiddenEncodingFindings(target, path, settings) : []),
    ...(digest ? neighbours.findingsFor(target, digest) : []),
    ...(isFolder(target.path) && isTestFile(target, path) ? testProblems(target, skill.name) : []),
  ];
  const placeOf = remembered((file) => join(target.path, isFile(join(target.path, file)) ? file : entry));
  return { findings: found.map((finding) => ({ ...finding, path: placeOf(finding.file) })), isLarge };
}

/** An editor sends a file in GBK or Latin-1 as sound text, and saves it as it was. Only the disk shows that. */
function hiddenEncodingFindings(target: Target, path: string, settings: LintSettings): Diagnostic[] {
  return withUnsavedFiles(new Map(), () => {
    const saved = isFile(path) ? diskFile(path) : undefined;
    if (!saved || saved.size > LIMITS.entryBytes || isUtf8(saved.read())) return [];
    return lint(openTarget(target, { files: "entry" }), settings)
      .filter(({ rule }) => rule === "encoding")
      .map((found) => ({ ...found, range: undefined, start: undefined, end: undefined }));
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
function pluginFindings(path: string, neighbours: Neighbours, reach: Reach): Judgement {
  const finder = pluginFinder();
  const mayBelong = /\.(?:json|md)$/i.test(path) && !isEntryName(basename(path));
  const root = mayBelong ? findPluginFolder(path, finder) : undefined;
  if (root === undefined) return NOTHING;
  const [plugins, marketplaces] = [finder.pluginsAt(root), finder.marketplacesAt(root)];
  const isComponent = (plugin: Plugin): boolean =>
    (["agents", "commands"] as const).some((kind) => listComponentFiles(plugin, kind).includes(path));
  if (/\.md$/i.test(path) && !plugins.some(isComponent)) return NOTHING;
  const files =
    reach === "all"
      ? lintPluginFiles([root], neighbours.skillsBelow(root))
      : lintPluginFolders([{ root, plugins, marketplaces, finder, skillFolders: [] }], [root]);
  const findings = files.flatMap((file) => file.diagnostics.map((found) => ({ ...found, path: file.path })));
  return { findings, isLarge: true };
}

function configFindings({ code, path: config, start, reason, hint }: ConfigError, path: string): EditorFinding[] {
  const own = { path: config, rule: code, severity: "error", message: reason, hint, start } as const;
  // The error has the file's real path, and the editor may know it through a link.
  if (resolveRealPath(path) === resolveRealPath(config)) return [{ ...own, path }];
  const message: Message = {
    en: "The configuration has a mistake, so these findings follow the defaults.",
    zh: "配置有误，因此这里的检查结果按默认配置给出。",
  };
  return [own, { path, rule: code, severity: "warn", message, hint: verbatim(`${config}:${start.line}`) }];
}
