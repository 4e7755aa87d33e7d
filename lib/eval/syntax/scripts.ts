// Which of a skill's files are scripts, and whose job it is to parse each.
import { posix } from "node:path";
import { chunksOf, type SkillFile, textOf } from "../../core/files.ts";
import { LIMITS } from "../../core/limits.ts";
import { isInSampleFolder } from "../../lint/python/samples.ts";
import type { Skill } from "../../skill/skill.ts";

export type ScriptLanguage = "python" | "shell" | "javascript";

export interface ShippedScript {
  readonly path: string;
  readonly file: SkillFile;
  readonly language: ScriptLanguage;
  /** The name of the program, as `python3.12` or `zsh`. */
  readonly interpreter: string;
}

const SHEBANG = /^#![ \t]*(?:\S*\/)?(?:env[ \t]+(?:(?:-\S+|\w+=\S*)[ \t]+)*)?([\w.-]+)/;
const BY_EXTENSION: Readonly<Record<string, string>> = {
  ".py": "python3",
  ".sh": "bash",
  ".bash": "bash",
  ".zsh": "zsh",
  ".js": "node",
  ".mjs": "node",
  ".cjs": "node",
};
const TEMPLATE_NAME = /\.(?:template|tmpl|tpl|j2|jinja2?|in|example|sample|snippet|fragment)\.\w+$|\{\{/i;

/** Those among its examples and templates count only where SKILL.md has them run. */
export function readShippedScripts({ files, manifest }: Skill): ShippedScript[] {
  const run = (manifest?.body.match(/\b(?:python[\d.]*|uv run|(?:ba|z)?sh|node) +\S+/g) ?? []).join("\n");
  return [...files].flatMap(([path, file]) => {
    const extension = posix.extname(path).toLowerCase();
    if ((extension && !BY_EXTENSION[extension]) || file.size === 0 || file.size > LIMITS.entryBytes) return [];
    if (TEMPLATE_NAME.test(path) || (isInSampleFolder(path) && !run.includes(path))) return [];
    const start = readStart(file);
    const interpreter = start && interpreterOf(extension, SHEBANG.exec(start)?.[1]);
    const language = interpreter && languageOf(interpreter);
    return interpreter && language ? [{ path, file, language, interpreter }] : [];
  });
}

function interpreterOf(extension: string, named: string | undefined): string | undefined {
  // A .py file is Python even where its first line starts uv, or a shell that then finds a Python.
  const isPython = extension === ".py" || named === "python" || named === "uv";
  if (isPython && !/^python\d/.test(named ?? "")) return "python3";
  return named ?? BY_EXTENSION[extension];
}

function languageOf(interpreter: string): ScriptLanguage | undefined {
  if (/^python\d(?:\.\d+)?$/.test(interpreter)) return "python";
  if (/^(?:ba|da|k|z)?sh$/.test(interpreter)) return "shell";
  return interpreter === "node" ? "javascript" : undefined;
}

function readStart(file: SkillFile): string | undefined {
  try {
    const [first] = chunksOf(file);
    return new TextDecoder().decode(first?.subarray(0, 256));
  } catch {
    // The Lint layer says why it cannot be read.
    return undefined;
  }
}

/** Lint reports Windows line ends where they do harm, so they are no second error here. */
export const readScriptText = ({ file }: ShippedScript): string => textOf(file).replaceAll("\r\n", "\n");
