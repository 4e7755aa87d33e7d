import { isDisowned } from "../commands/commands.ts";
import { type ScriptCall, scriptCallsOf } from "../commands/script-calls.ts";
import { inventoryOf } from "../content/inventory.ts";
import { type RuleContext, sharedAnalysis } from "../context.ts";
import { type PythonFile, pythonFilesOf } from "./source.ts";

/** A command that starts one of the skill's Python files by its path. */
export interface PythonStart {
  readonly source: PythonFile;
  readonly call: ScriptCall;
  /** Whether the runner installs what a PEP 723 block lists. */
  readonly readsMetadata: boolean;
  /** Whether it is the system's Python, with no environment of the skill's own. */
  readonly isPlain: boolean;
}

export const startsOf = sharedAnalysis((context): readonly PythonStart[] => {
  const sources = new Map(pythonFilesOf(context).map((source) => [source.file, source]));
  if (sources.size === 0) return [];
  return scriptCallsOf(context).flatMap((call) => {
    const source = sources.get(call.path);
    // Without an interpreter or ./, a span is short for whatever the real command is.
    const isShorthand = call.runner.length === 0 && call.place === "span" && !call.script.text.startsWith("./");
    if (!source || isShorthand || isDisowned(call)) return [];
    const runner = call.runner.join(" ") || (/^#!.*/.exec(source.text)?.[0] ?? "");
    return { source, call, readsMetadata: /\brun\b(?! python)/.test(runner), isPlain: isPlain(context, call) };
  });
});

function isPlain(context: RuleContext, { words, script }: ScriptCall): boolean {
  const launch = words.slice(0, words.indexOf(script)).map(({ text }) => text);
  if (!/^(?:uv run )?python[\d.]*(?: -[uBO]+)*$/.test(launch.join(" "))) return false;
  // With a project of its own, uv gives Python that project's packages.
  return launch[0] !== "uv" || !inventoryOf(context).named("pyproject.toml");
}
