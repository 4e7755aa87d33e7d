// Lints the files around skills: manifests, hooks, agents and commands.
import { homedir } from "node:os";
import { basename, dirname, resolve } from "node:path";
import { type Diagnostic, locator } from "../../core/diagnostic.ts";
import { ancestorsOf, isFolder, resolveRealPath } from "../../core/disk.ts";
import { SkillzError, toSkillzError } from "../../core/errors.ts";
import { compareText, expandHome, isWithin } from "../../core/paths.ts";
import { CONFIGURABLE_RULE_IDS } from "../../core/rule-ids.ts";
import { type SourceLines, sourceLinesOf } from "../../core/source-lines.ts";
import { pluginFinder } from "../../plugins/plugin.ts";
import { errorToDiagnostic } from "../../skill/skill.ts";
import { configFinder } from "../../source/config.ts";
import { ignoreTestFor } from "../../source/lint-ignore.ts";
import { lintSettingsOf } from "../../source/lint-preset.ts";
import { type FoundTargets, findTargets } from "../../source/targets.ts";
import { workspaceFinder } from "../../source/workspace.ts";
import { PLUGIN_RULES } from "../all-rules.ts";
import { applyAuthorSettings, commentReader } from "../author-settings.ts";
import { inTextOrder } from "../lint.ts";
import { type PluginFolder, toDiagnostic } from "../rule.ts";
import { findPluginRoots } from "./folders.ts";

/** A file that belongs to no skill, and has findings. */
export interface LintedFile {
  /** Absolute. The `file` of each diagnostic is its last part. */
  readonly path: string;
  readonly diagnostics: readonly Diagnostic[];
  readonly sourceLines: SourceLines;
}

/** Of one file. Nobody would read more. */
const MAX_FINDINGS = 1000;

function foldersNamedBy(words: readonly string[], cwd: string): string[] {
  if (words.length === 0) return [workspaceFinder()(cwd) ?? cwd];
  return words.map((word) => resolve(cwd, expandHome(word, homedir()))).filter(isFolder);
}

/** What the words of a command line lead to. */
export interface LintScope extends FoundTargets {
  /** Those that are searched for plugins and marketplaces. */
  readonly folders: readonly string[];
}

export function findLintScope(words: readonly string[], cwd: string): LintScope {
  return { ...findLintTargets(words, cwd), folders: foldersNamedBy(words, cwd) };
}

/** The skills to lint. Unlike for other commands, a folder with none is in order if it holds a plugin or marketplace. */
function findLintTargets(words: readonly string[], cwd: string): FoundTargets {
  try {
    return findTargets(words, cwd, { nested: true });
  } catch (error) {
    if (!(error instanceof SkillzError) || error.code !== "no_skill") throw error;
    if (words.length > 1) {
      const each = words.map((word) => findLintTargets([word], cwd));
      const withSkills = words.filter((_, index) => each[index]?.targets.length);
      if (withSkills.length > 0) return findTargets(withSkills, cwd, { nested: true });
    } else {
      const finder = pluginFinder();
      if (!foldersNamedBy(words, cwd).some((root) => findPluginRoots(root, new Set(), finder).length > 0)) throw error;
    }
    return { targets: [], skipped: [] };
  }
}

/** Takes the folders that were named, and the skills in them. */
export function lintPluginFiles(folders: readonly string[], found: FoundTargets): LintedFile[] {
  return lintPluginFolders(findPluginFolders(folders, found), folders);
}

/** Gives only the files that lie in one of `folders`. */
export function lintPluginFolders(pluginFolders: readonly PluginFolder[], folders: readonly string[]): LintedFile[] {
  const files = new Map<string, { text: string; locate: ReturnType<typeof locator>; all: Map<string, Diagnostic> }>();
  function add({ path, text }: { path: string; text: string }, diagnostic: Diagnostic): void {
    const file = files.get(path) ?? { text, locate: locator(text), all: new Map() };
    files.set(path, file);
    const { rule, range, message } = diagnostic;
    const place = range && { start: file.locate(range[0]), end: file.locate(range[1]) };
    // The plugins of one folder share files, and each finds the same faults in them.
    if (file.all.size < MAX_FINDINGS) file.all.set(`${rule} ${range} ${message.en}`, { ...diagnostic, ...place });
  }

  for (const folder of pluginFolders) {
    for (const rule of PLUGIN_RULES) {
      try {
        for (const finding of rule.checkFolder(folder)) {
          const { source, range } = finding;
          add(source, toDiagnostic(rule, finding, { file: basename(source.path), range }));
        }
      } catch (error) {
        add({ path: folder.root, text: "" }, errorToDiagnostic(toSkillzError(error), basename(folder.root)));
      }
    }
  }

  const configFor = configFinder(CONFIGURABLE_RULE_IDS);
  // A plugin is also described by its entry in a marketplace, which may lie above what was asked for.
  const asked = [...files].filter(([path]) => folders.some((folder) => isWithin(folder, path)));
  return asked
    .sort(([a], [b]) => compareText(a, b))
    .flatMap(([path, { text, all }]) => {
      const realPath = resolveRealPath(dirname(path));
      const config = configFor(realPath);
      const isIgnored = ignoreTestFor({ config, realPath });
      const { rules: levels, preset } = lintSettingsOf({ config, realPath, workspace: undefined });
      const author = { levels, preset, isIgnored, commentsIn: commentReader(() => text) };
      const diagnostics = inTextOrder(applyAuthorSettings([...all.values()], author), undefined);
      const sourceLines = sourceLinesOf(diagnostics, () => text);
      return diagnostics.length > 0 ? [{ path, diagnostics, sourceLines }] : [];
    });
}

function findPluginFolders(folders: readonly string[], { targets, skipped }: FoundTargets): PluginFolder[] {
  const finder = pluginFinder();
  const skills = new Set([...targets, ...skipped].map(({ path }) => path));
  const roots = folders.flatMap((folder) => findPluginRoots(folder, skills, finder));
  const skillsOf = new Map(roots.map((root): [string, string[]] => [root, []]));
  for (const { path } of roots.length > 0 ? targets : []) {
    const root = [...ancestorsOf(path)].find((folder) => skillsOf.has(folder));
    if (root !== undefined) skillsOf.get(root)?.push(path);
  }
  return [...skillsOf].map(([root, skillFolders]) => {
    return { root, skillFolders, finder, plugins: finder.pluginsAt(root), marketplaces: finder.marketplacesAt(root) };
  });
}
