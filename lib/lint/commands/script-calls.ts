import { nameOf } from "../../core/paths.ts";
import { documentsOf } from "../content/documents.ts";
import { inventoryOf } from "../content/inventory.ts";
import { pathsOf } from "../content/paths.ts";
import { isCommonScriptName } from "../content/wording.ts";
import { type RuleContext, sharedAnalysis } from "../context.ts";
import { originOf } from "./command-paths.ts";
import { commandDocumentsOf, commandsAround, type ShellCommand } from "./commands.ts";
import type { ShellWord } from "./shell.ts";

/** A command of SKILL.md or a reference that runs one of the skill's files, or one that travels with it. */
export interface ScriptCall extends ShellCommand {
  readonly script: ShellWord;
  /** From the skill's folder, whatever the command writes before it. */
  readonly path: string;
}

const SCRIPT = /\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|pl)\b/g;

export const scriptCallsOf = sharedAnalysis((context): readonly ScriptCall[] => {
  const inventory = inventoryOf(context);
  const mayRunShared = /PLUGIN_ROOT|\.\.\/[\w./-]*scripts\//.test(context.manifest.text);
  if (!mayRunShared && !inventory.files.some((file) => file.search(SCRIPT) !== -1)) return [];
  const passages = new Set<readonly ShellCommand[]>();
  for (const document of commandDocumentsOf(context)) {
    if (!document.isMarkdown) continue;
    for (const { 0: ending, index } of document.text.matchAll(SCRIPT)) {
      const stem = document.text
        .slice(Math.max(0, index - 80), index)
        .split(/[^\w.-]/)
        .at(-1);
      if (mayRunShared || inventory.named(`${stem}${ending}`)) passages.add(commandsAround(document, index));
    }
  }
  return [...passages].flat().flatMap((command) => {
    const { script } = command;
    const path = script && !isOnlyNamed(command, script) && ownFileFor(context, script.text);
    return path ? { ...command, script, path } : [];
  });
});

/** Of a call's `path`. */
export const scriptTextOf = (context: RuleContext, path: string): string =>
  documentsOf(context).find(({ file }) => file === path)?.text ?? pathsOf(context).textAt(path) ?? "";

/** A path alone, in a span or in a block, is as likely an item of a list. */
const isOnlyNamed = ({ words }: ShellCommand, { text }: ShellWord): boolean =>
  words.length === 1 && !text.startsWith("./");

function ownFileFor(context: RuleContext, written: string): string | undefined {
  const inventory = inventoryOf(context);
  const target = originOf(context, written)?.target;
  if (target?.state === "shipped" || target?.state === "travels") return target.path;
  // A placeholder or a variable for the folder: <path>/scripts/x.py.
  const afterPlaceholder = /^(?:\$\{?\w+\}?|<[^>]+>|\{[^}]+\})\/(.+\/.+)$/.exec(written)?.[1];
  if (afterPlaceholder && inventory.has(afterPlaceholder)) return afterPlaceholder;
  const name = nameOf(written);
  const isBare = written === name || written === `./${name}`;
  return isBare && !isCommonScriptName(name) && inventory.has(`scripts/${name}`) ? `scripts/${name}` : undefined;
}
