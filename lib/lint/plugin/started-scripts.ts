// Which scripts a hook or an MCP server starts, and whether they can start.

import { basename, resolve } from "node:path";
import { statIfExists } from "../../core/disk.ts";
import { isRecord } from "../../core/json.ts";
import { isWithin } from "../../core/paths.ts";
import { readSmallText } from "../../plugins/components.ts";
import type { JsonPath } from "../../plugins/json-file.ts";
import type { Finding } from "../rule.ts";

export interface StartedScript {
  /** The value that names it. */
  readonly at: JsonPath;
  /** As written, without quotes. */
  readonly word: string;
  /** Undefined where the script is itself the program. */
  readonly interpreter: string | undefined;
}

/** Deeper than any hook or server lies in its file. */
const MAX_DEPTH = 8;
const SCRIPT = /\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|pl|ps1)$/;
const INTERPRETER = /^(?:(?:ba|z|da)?sh|source|\.|python[\d.]*|node|bun|deno|tsx|ruby|perl|pwsh|uv|npx)$/;
const BEFORE_PROGRAM = /^(?:\w+=.*|exec|env|nohup|then|do|else)$/;
/** A command that first tests for a file, or moves to another folder, cannot be judged by its words. */
const CONDITIONAL = /(?:\[|\btest) +(?:! +)?-[efrsxd] |\b(?:cd|chmod) |--(?:directory|cwd)\b/;

/** The scripts of every object with a `command`, at any depth. */
export function* startedScripts(value: unknown, at: JsonPath = []): Generator<StartedScript> {
  if (typeof value !== "object" || value === null || at.length > MAX_DEPTH) return;
  if (!isRecord(value) || typeof value.command !== "string") {
    for (const [key, inner] of Object.entries(value)) {
      yield* startedScripts(inner, [...at, Array.isArray(value) ? Number(key) : key]);
    }
    return;
  }
  const { command, args } = value;
  const given = Array.isArray(args) ? [command, ...args.map(String)] : undefined;
  if (CONDITIONAL.test(given?.join(" ") ?? command)) return;
  for (const words of given ? [given] : shellCommands(command)) {
    const start = words.findIndex((word) => !BEFORE_PROGRAM.test(word));
    const program = words[start] ?? "";
    const interpreter = INTERPRETER.test(basename(program)) ? basename(program) : undefined;
    const isScript = (word: string, index: number): boolean =>
      index > start && (SCRIPT.test(word) || (index === start + 1 && word.startsWith("$")));
    const index = interpreter ? words.findIndex(isScript) : start;
    const word = words[index];
    if (word?.includes("/") && !words.includes("-c"))
      yield { at: given && index > 0 ? [...at, "args", index - 1] : [...at, "command"], word, interpreter };
  }
}

/** The words of each simple command, without their quotes and up to a redirection. */
function shellCommands(line: string): string[][] {
  const commands: string[][] = [[]];
  let isRedirected = false;
  for (const [token] of line.matchAll(/(?:"[^"]*"|'[^']*'|[^\s"';&|<>])+|[;&|<>\n]/g)) {
    if (/^[;&|\n]$/.test(token)) {
      commands.push([]);
      isRedirected = false;
    } else if (token === "<" || token === ">") isRedirected = true;
    else if (!isRedirected) commands.at(-1)?.push(token.replace(/["']/g, ""));
  }
  return commands;
}

export interface ScriptPlaces {
  /** The folder that each variable stands for, where that is known. */
  readonly variables: ReadonlyMap<string, string | undefined>;
  /** Where a relative path may be meant to start. With none, such a path is not judged. */
  readonly bases: readonly string[];
  /** Whether the command runs in the user's project, though its script lies in a plugin. */
  readonly runsElsewhere?: boolean;
}

/** What a build or an install makes is often absent from a checkout. */
const GENERATED = /(?:^|\/)(?:dist|build|out|target|node_modules|\.?venv)\/|(?:^|\/)bin\/[^./]+$/;

export function findScriptFault(script: StartedScript, places: ScriptPlaces): Finding | undefined {
  if (/^\/(?:Users|home)\/(?!linuxbrew\/)[^/]+\//.test(script.word) && places.variables.get("CLAUDE_PLUGIN_ROOT")) {
    return {
      severity: "warn",
      message: { en: `${script.word} exists only on one machine.`, zh: `${script.word} 只存在于某一台机器上。` },
      hint: {
        en: "Put it in the plugin, and start from CLAUDE_PLUGIN_ROOT.",
        zh: "请把它放入插件，并从 CLAUDE_PLUGIN_ROOT 写起。",
      },
    };
  }
  const [, variable, path = script.word] = /^\$\{?(\w+)\}?\/(.*)$/.exec(script.word.replace(/\$\{\/\}/g, "/")) ?? [];
  if (!/^[\p{L}\d_.@-][\p{L}\d_.@/-]*$/u.test(path)) return undefined;
  const isOwn = /^(?:\.\/)?(?:scripts|hooks|\.claude)\//.test(path);
  const bases = variable ? [places.variables.get(variable) ?? []].flat() : isOwn ? places.bases : [];
  const [base] = bases;
  if (base === undefined) return undefined;
  if (variable?.endsWith("PLUGIN_ROOT") && !isWithin(base, resolve(base, path))) {
    return {
      message: { en: `${path} lies outside the plugin.`, zh: `${path} 位于插件之外。` },
      hint: {
        en: "Move it in: only the plugin's folder is installed.",
        zh: "请把它移入插件：安装时只复制插件的文件夹。",
      },
    };
  }
  const endings = script.interpreter === "node" ? ["", ".js"] : [""];
  const found = bases
    .flatMap((folder) => endings.map((end) => resolve(folder, path + end)))
    .find((at) => statIfExists(at));
  if (found === undefined) {
    // A relative path may be meant for a file of the user's project.
    const severity =
      GENERATED.test(path) || (!variable && path.includes(".claude/")) ? "info" : variable ? "error" : "warn";
    return {
      severity,
      message: { en: `The script ${path} does not exist.`, zh: `脚本 ${path} 不存在。` },
      hint: { en: "Correct the path, or commit the file.", zh: "请更正路径，或提交该文件。" },
    };
  }
  if (!variable && places.runsElsewhere) {
    const wanted = `\${CLAUDE_PLUGIN_ROOT}/${path.replace(/^\.\//, "")}`;
    return {
      severity: "warn",
      message: {
        en: `A hook runs in the user's project, where ${path} is not.`,
        zh: `钩子在用户的项目中运行，那里没有 ${path}。`,
      },
      hint: { en: `Write "${wanted}".`, zh: `请写成 "${wanted}"。` },
    };
  }
  return findStartFault(found, path, script.interpreter);
}

function findStartFault(file: string, shown: string, interpreter: string | undefined): Finding | undefined {
  const stats = statIfExists(file);
  if (!stats?.isFile()) return undefined;
  // Windows keeps no such bit, and Git there may have written the CRLF itself.
  if (process.platform === "win32") return undefined;
  if (!interpreter && (stats.mode & 0o100) === 0 && !/\.(?:exe|bat|ps1)$/i.test(file)) {
    return {
      message: { en: `${shown} is run directly, but is not executable.`, zh: `${shown} 被直接运行，但没有执行权限。` },
      hint: { en: `Name its interpreter, or run: chmod +x ${shown}`, zh: `请写明解释器，或运行：chmod +x ${shown}` },
    };
  }
  const text = readSmallText(file);
  const isShell = interpreter
    ? /^(?:\w*sh|source|\.)$/.test(interpreter) && interpreter !== "pwsh"
    : file.endsWith("sh");
  if (!(isShell ? text.includes("\r\n") : !interpreter && /^#!.*\r\n/.test(text))) return undefined;
  return {
    message: {
      en: `${shown} has CRLF line endings, with which it fails on Linux and macOS.`,
      zh: `${shown} 使用 CRLF 换行，在 Linux 和 macOS 上无法运行。`,
    },
    hint: {
      en: "Save it with LF, and set eol=lf in .gitattributes.",
      zh: "请以 LF 保存，并在 .gitattributes 中设置 eol=lf。",
    },
  };
}
