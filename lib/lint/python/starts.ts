import type { Range } from "../../core/diagnostic.ts";
import { inventoryOf } from "../content/inventory.ts";
import { lineBefore, sentenceAround } from "../content/surroundings.ts";
import { sharedAnalysis } from "../context.ts";
import { type PythonFile, pythonFilesOf } from "./source.ts";

/** A command of SKILL.md that starts one of the skill's Python files by its path. */
export interface PythonStart {
  readonly source: PythonFile;
  /** Whether the runner installs what a PEP 723 block lists. */
  readonly readsMetadata: boolean;
  /** Whether it is the system's Python, with no environment of the skill's own. */
  readonly isPlain: boolean;
  readonly range: Range;
}

const COMMAND =
  /\b(?:(python[\d.]*)(?: +-[uBO]+)*|(?:uv|pipx|pdm|hatch) run(?: +(?:--(?:python|with) \S+|-[\w=.-]+))*) +["']?([^\s"'`]{1,300}\.py)\b/g;
const WARNS_AGAINST = /\b(?:not|never|don't|instead of|wrong|bad|avoid|fails?)\b|❌|✗|不要|而不是/i;

export const startsOf = sharedAnalysis((context): readonly PythonStart[] => {
  const { text } = context.manifest;
  const sources = new Map(pythonFilesOf(context).map((source) => [source.file, source]));
  if (sources.size === 0) return [];
  return [...text.matchAll(COMMAND)].flatMap(({ 0: command, 1: python, 2: written = "", index }) => {
    const parts = written.split("/");
    const path = parts.map((_, from) => parts.slice(from).join("/")).find((tail) => sources.has(tail));
    const source = sources.get(path ?? (parts.length === 1 ? (inventoryOf(context).named(written) ?? "") : ""));
    const range: Range = [index, index + command.length];
    if (!source || WARNS_AGAINST.test(sentenceAround(text, range).before.slice(-60))) return [];
    const isPlain =
      python !== undefined && !/\/$|\b(?:run|exec|uvx)\b[^`]*--|\b(?:run|uvx) +$/.test(lineBefore(text, index));
    return [{ source, readsMetadata: python === undefined, isPlain, range }];
  });
});
