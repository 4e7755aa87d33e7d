// What the words of one command do.
import { nameOf } from "../../core/paths.ts";
import type { ShellWord } from "./shell.ts";

export interface Call {
  /** `NAME=value`, before a program or alone. */
  readonly assignments: readonly ShellWord[];
  /** The first word that is no assignment, keyword or wrapper, without its folder. */
  readonly program: string;
  /** What stands before `script`, without options: `["uv", "run", "python"]`. Empty where it is run directly. */
  readonly runner: readonly string[];
  /** The file that is run or sourced. */
  readonly script: ShellWord | undefined;
  /** What follows the script, or else the program. */
  readonly args: readonly ShellWord[];
}

const ASSIGNMENT = /^[A-Za-z_]\w*=/;
const PREFIX =
  /^(?:if|then|elif|else|do|while|until|!|\{|sudo|exec|time|nohup|(?:\/usr\/bin\/)?env|export|local|readonly|declare|g?timeout|\d+[smh]?|-\w)$/;
const INTERPRETER =
  /^(?:python[\d.]*|py|node|(?:ba|z|da)?sh|source|\.|ruby|perl|php|tsx|ts-node|bun|deno|pwsh|powershell|Rscript|\$\{?(?:PYTHON|PY|NODE|BUN)\w*\}?)(?:\.exe)?$/;
const LAUNCHER = /^(?:uv|poetry|pipenv|pdm|pipx|pixi|conda|npx|bunx)$/;
const TAKES_VALUE =
  /^(?:--(?:with(?:-\w+)?|python|project|directory|extra|group|env-file|name|import|require|loader)|-[WXnpr]|-ExecutionPolicy)$/;
// What follows is a program's text or a module, or the file is only parsed.
const RUNS_NO_FILE = /^(?:-[a-z]?[cm]|--eval|--check|--test|-Command|-)$/;
const SCRIPT_ENDING = /\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|pl|php|ps1|R)$/;

const programName = ({ text }: ShellWord): string => nameOf(text);

export function parseCall(words: readonly ShellWord[]): Call {
  const found = words.findIndex(({ text }) => !ASSIGNMENT.test(text) && !PREFIX.test(text));
  const start = found === -1 ? words.length : found;
  const assignments = words.slice(0, start).filter(({ text }) => ASSIGNMENT.test(text));
  const first = words[start];
  const program = first ? programName(first) : "";
  const runner: string[] = [];
  for (let index = start; index < words.length; index++) {
    const word = words[index] as ShellWord;
    const name = programName(word);
    const isLaunched = runner.length > 0;
    if (INTERPRETER.test(name) || LAUNCHER.test(name) || (isLaunched && word.text === "run")) runner.push(name);
    else if (isLaunched && word.text.startsWith("-")) {
      if (RUNS_NO_FILE.test(word.text)) break;
      if (TAKES_VALUE.test(word.text)) index++;
    } else if (SCRIPT_ENDING.test(name) || (word.text.includes("/") && /^[\w-]+$/.test(name))) {
      return { assignments, program, runner, script: word, args: words.slice(index + 1) };
    } else break;
  }
  return { assignments, program, runner: [], script: undefined, args: words.slice(start + 1) };
}

/** The word after `NAME=`. */
export function assignedValue({ text, range, splits }: ShellWord): ShellWord {
  const length = text.indexOf("=") + 1;
  return { text: text.slice(length), range: [range[0] + length, range[1]], splits };
}
