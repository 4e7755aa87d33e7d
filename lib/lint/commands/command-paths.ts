// The paths that commands depend on, and where each starts from.

import { posix } from "node:path";
import { FROM_SKILL_FOLDER } from "../content/links.ts";
import { type PathTarget, pathsOf } from "../content/paths.ts";
import { isMadeUp } from "../content/wording.ts";
import { type RuleContext, sharedAnalysis } from "../context.ts";
import { assignedValue } from "./call.ts";
import { commandDocumentsOf, commandsAround, commandsWithCues, isBareMention, type ShellCommand } from "./commands.ts";
import { NAMES_OWN_PLACE, ownPathReader } from "./own-folder.ts";
import type { ShellWord } from "./shell.ts";

/** A word that a command needs to be an existing path. `named` is a span that holds nothing else, and
 * `passed` an argument of a script, which may also be an output. */
export interface PathUse {
  readonly command: ShellCommand;
  readonly word: ShellWord;
  readonly role: "run" | "entered" | "read" | "passed" | "assigned" | "named";
}

export interface PathOrigin {
  /**
   * - `skill`, `plugin`: a name for that folder, such as `${CLAUDE_SKILL_DIR}`, or a shell script's own place.
   * - `relative`: nothing but the path, which an agent takes from the skill's folder.
   * - `above`: a folder above the skill, as in `skills/demo/x.py`.
   * - `installed`: one place for installed skills, as in `~/.claude/skills/demo/x.py`.
   */
  readonly from: "skill" | "plugin" | "relative" | "above" | "installed";
  /** What is written before the path from the skill's folder, or before another skill's name. */
  readonly prefix: string;
  readonly target: PathTarget;
}

export type CommandPath = PathUse & PathOrigin;

const READS_FILES = /^(?:cat|less|head|tail)$/;

export function pathUsesIn(command: ShellCommand): PathUse[] {
  const { words, script, program, args, assignments } = command;
  const as = (role: PathUse["role"], some: readonly ShellWord[]) => some.map((word) => ({ command, word, role }));
  if (isBareMention(command)) return as("named", words);
  const operands = args.filter(({ text }) => !text.startsWith("-"));
  const requirements = args.filter((_, index) => /^(?:pip|uv|python)/.test(program) && args[index - 1]?.text === "-r");
  return [
    ...as("assigned", assignments.map(assignedValue)),
    ...as("run", script ? [script] : []),
    ...as("entered", program === "cd" || program === "pushd" ? operands.slice(0, 1) : []),
    ...as("read", READS_FILES.test(program) ? operands : []),
    ...as("passed", script ? operands : program === "cp" ? operands.slice(0, 1) : requirements),
  ];
}

const FROM_PLUGIN = /^\$\{?CLAUDE_PLUGIN_ROOT\}?\//;
const LITERAL = /^[^\s$*?<>{}[\]%…=:,]+$/;
const IN_SKILLS_FOLDER = /^((?:[^/]*\/)*?[\w.-]*skills\/(?:(?:public|user|private)\/)?)([^/]+)(.*)$/;
const HOME = /^(?:\$HOME|\$\{HOME\}|%USERPROFILE%|\$env:USERPROFILE)\//;
const INSTALL_FOLDER = /^(?:~\/|\/mnt\/skills\/|\.(?!\.)[\w-]+\/(?:\w+\/)?skills\/)/;
const WORKING_FOLDER = /^(?:\.|\$\{?(?:CLAUDE_PROJECT_DIR|PWD)\}?|\$\((?:pwd|git rev-parse --show-toplevel)\))\//;
const MAX_PATH = 300;

/** With forward slashes, `~` for the home folder, and nothing for the folder that the agent works in. */
const normalized = (word: string): string => word.replaceAll("\\", "/").replace(HOME, "~/").replace(WORKING_FOLDER, "");

/** Undefined for a pattern, a placeholder, or a path that has nothing to do with the skill. */
export function originOf(context: RuleContext, word: string): PathOrigin | undefined {
  if (word.length > MAX_PATH) return undefined;
  const paths = pathsOf(context);
  const written = normalized(word);
  const anchor = FROM_SKILL_FOLDER.exec(written)?.[0] ?? FROM_PLUGIN.exec(written)?.[0] ?? "";
  const rest = written.slice(anchor.length);
  if (!LITERAL.test(rest) || rest.includes("...")) return undefined;
  if (FROM_PLUGIN.test(anchor)) {
    const inPlugin = paths.travel.kind === "plugin";
    const target = inPlugin ? paths.resolveFromRoot(rest) : (paths.resolveFromAbove(rest) ?? paths.resolve(rest));
    return { from: "plugin", prefix: anchor, target };
  }
  if (anchor) return { from: "skill", prefix: anchor, target: paths.resolve(rest) };
  const relative = /^[~/]/.test(written) ? undefined : paths.resolve(written);
  const isPlain = relative && (relative.state !== "missing" || written.startsWith("../"));
  const placed = isPlain ? undefined : placedOrigin(context, written);
  return placed ?? (relative && { from: "relative", prefix: "", target: relative });
}

/** Of a path that spells out where this skill, or one beside it, lies. */
function placedOrigin(context: RuleContext, written: string): PathOrigin | undefined {
  const { folderName, name } = context.skill;
  const paths = pathsOf(context);
  const from = INSTALL_FOLDER.test(written) ? "installed" : "above";
  if ((from === "above" && written.startsWith("/")) || written.includes("path/to/")) return undefined;
  const names = written.split("/");
  const [, prefix, skill = "", rest = ""] = IN_SKILLS_FOLDER.exec(written) ?? [];
  if (prefix === undefined) {
    const depth = names.indexOf(folderName) + 1;
    const target = depth > 0 && names.length > depth + 1 ? paths.resolve(names.slice(depth).join("/")) : undefined;
    return target?.state === "shipped" ? { from, prefix: `${names.slice(0, depth).join("/")}/`, target } : undefined;
  }
  // The skill may also lie in a category: skills/cooking/demo.
  const own = names.findIndex(
    (one, index) => (one === folderName || one === name) && index >= prefix.split("/").length - 1,
  );
  if (own !== -1) {
    const target = paths.resolve(posix.join(".", ...names.slice(own + 1)));
    return { from, prefix: `${names.slice(0, own + 1).join("/")}/`, target };
  }
  const above = from === "above" ? paths.resolveFromAbove(written) : undefined;
  if (above) return { from, prefix, target: above };
  const hasSibling = paths.resolve(`../${skill}/SKILL.md`).state !== "missing";
  return hasSibling ? { from, prefix, target: paths.resolve(`../${skill}${rest}`) } : undefined;
}

export const PATH_CUES = ["skills/", "skills\\", "../", "/scripts/", "CLAUDE_", "SKILL_", "baseDir"];
// Most lines with ../ are links and imports.
const MAY_HOLD_PATH =
  /skills[/\\]|\w\/scripts\/|CLAUDE_|SKILL_|baseDir|[\s"/`]\.\.\/\S*\.(?:(?:ba|z)?sh|py|[cm]?[jt]s)\b|\bcat \.\.\//;

/** The paths in commands that say where the skill lies, or may lead out of it. */
export const commandPathsOf = sharedAnalysis((context): readonly CommandPath[] => {
  const found: CommandPath[] = [];
  for (const use of commandsWithCues(context, PATH_CUES, MAY_HOLD_PATH).flatMap(pathUsesIn)) {
    const origin =
      use.word.text.includes("/") || use.word.text.includes("\\") ? originOf(context, use.word.text) : undefined;
    // In a script, a variable means what the script sets it to, and the working folder is anyone's guess.
    if (!origin || (use.command.place === "script" && (origin.from === "skill" || origin.from === "relative")))
      continue;
    if (origin.target.state !== "missing" || !isMadeUp(origin.target.path)) found.push({ ...use, ...origin });
  }
  return [...found, ...pathsFromOwnFolder(context)];
});

/** What shell scripts run from their own folder, as `"$(dirname "$0")/x.py"`. */
function* pathsFromOwnFolder(context: RuleContext): Generator<CommandPath> {
  for (const document of commandDocumentsOf(context)) {
    if (document.isMarkdown || !NAMES_OWN_PLACE.test(document.text)) continue;
    const ownPathOf = ownPathReader(document);
    const commands = commandsAround(document, 0);
    // What the script tests for, makes or only may use is not needed.
    const handled = new Set(commands.flatMap(({ args }) => args.map(({ text }) => ownPathOf(text))));
    for (const command of commands) {
      const word = command.script;
      const path = word && ownPathOf(word.text);
      if (!word || !path || handled.has(path) || (handled.has(posix.dirname(path)) && path.startsWith(".."))) continue;
      if (/^[^\n]*\|\|/.test(document.text.slice(word.range[1], word.range[1] + 200))) continue;
      yield { command, word, role: "run", from: "skill", prefix: "", target: pathsOf(context).resolve(path) };
    }
  }
}

/** A project's skill is used in place, where a path from the project's root is right. */
export function holdsInProject(context: RuleContext, { word }: PathUse): boolean {
  const paths = pathsOf(context);
  const { kind, repository } = paths.travel;
  if (kind !== "project") return false;
  const written = normalized(word.text);
  // Outside a repository, the folder that holds .claude/skills is as likely to be the home folder.
  if (written.startsWith("~/") && repository !== undefined) return false;
  return paths.resolveFromAbove(written.replace(/^~\//, "")) !== undefined;
}
