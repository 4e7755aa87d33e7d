// Works out which folders a script adds to sys.path, and which files it names, for the usual ways of writing a path from `__file__`.
import { posix } from "node:path";
import type { Range } from "../../core/diagnostic.ts";
import type { PythonFile } from "./source.ts";

const EDIT = /\b(?:sys\.path\.(?:insert\(\s*-?\d+\s*,|append\(|extend\()|sys\.path(?:\[[\d:]*\])? *\+?=|addsitedir\()/g;
const TOKEN = /(["'])(.*?)\1|parents\[(\d+)\]|[A-Za-z_]\w*|[{[+%]/g;
/** These change how a path is written, and not where it leads. */
const NEUTRAL =
  /^(?:os|osp|path|pathlib|Path|str|r|join|joinpath|abspath|realpath|normpath|resolve|absolute|as_posix|fspath)$/;
const MAX_EXPRESSION = 400;
const MAX_VARIABLES = 6;
const MAX_EDITS = 20;

/** Each from the skill's folder, or absolute. One that only running the script could tell is undefined. */
export function addedFoldersOf(source: PythonFile): (string | undefined)[] {
  if (!source.text.includes("sys.path") && !source.text.includes("addsitedir")) return [];
  return [...source.code.matchAll(EDIT)]
    .slice(0, MAX_EDITS)
    .map(({ 0: opening, index }) => evaluate(source, index + opening.length, 0));
}

const FROM_OWN_PLACE =
  /(?<![\w.])(?:(?:pathlib\.)?Path\(__file__\)|os\.path\.join\(|[A-Z_]{3,}(?= *\/ *["']|\.parent))/g;
const NAMES_A_SCRIPT = /\.(?:py|sh|[cm]?js)["']/;
const MAX_PATHS = 200;

/** The paths to other scripts that a script builds from its own place, and that end outside the skill. */
export function* pathsAboveSkill(source: PythonFile): Generator<{ readonly path: string; readonly range: Range }> {
  if (!source.text.includes("__file__") || !/\.parents\[|\.parent\.parent|["']\.\.["'/]/.test(source.text)) return;
  if (!NAMES_A_SCRIPT.test(source.text)) return;
  for (const { index } of [...source.code.matchAll(FROM_OWN_PLACE)].slice(0, MAX_PATHS)) {
    const expression = expressionAt(source, index).trimEnd();
    const path = NAMES_A_SCRIPT.test(expression) ? evaluate(source, index, 0) : undefined;
    if (path?.startsWith("../")) yield { path, range: [index, index + expression.length] };
  }
}

/** The expression at `start`, to the end of its line or of the call around it. */
function expressionAt({ text, code }: PythonFile, start: number): string {
  let end = start;
  for (let depth = 0; end < start + MAX_EXPRESSION && end < code.length; end++) {
    const character = code.charAt(end);
    if ("([".includes(character)) depth++;
    if (")]".includes(character) && --depth < 0) break;
    if (depth === 0 && "\n#;,".includes(character) && text.slice(start, end).trim()) break;
  }
  return text.slice(start, end);
}

function evaluate(source: PythonFile, start: number, variables: number): string | undefined {
  let path: string | undefined;
  // dirname(…) is written before the path that it shortens.
  let climbs = 0;
  for (const { 0: word, 2: literal, 3: parents } of expressionAt(source, start).matchAll(TOKEN)) {
    if (NEUTRAL.test(word)) continue;
    if (word === "dirname" && path === undefined) climbs++;
    else if (path === undefined) {
      // A relative literal starts from wherever the script is run. Two steps up are outside the skill from anywhere.
      if (literal !== undefined) return /^(?:\/|\.\.\/\.\.)/.test(literal) ? literal : undefined;
      const base = word === "__file__" ? source.file : pathInVariable(source, word, variables);
      if (base === undefined) return undefined;
      path = posix.join(base, "../".repeat(climbs));
    } else if (literal !== undefined) path = posix.join(path, literal);
    else if (parents !== undefined) path = posix.join(path, "../".repeat(Math.min(Number(parents), 99) + 1));
    else if (word === "parent" || word === "pardir") path = posix.join(path, "..");
    else return undefined;
  }
  return path?.replace(/(?<=.)\/$/, "");
}

/** Of a variable that is assigned exactly once. */
function pathInVariable(source: PythonFile, name: string, variables: number): string | undefined {
  if (variables === MAX_VARIABLES || !/^\w+$/.test(name)) return undefined;
  const [only, other] = source.code.matchAll(new RegExp(String.raw`^[ \t]*${name}(?: *: *\w+)? *=(?!=)`, "gm"));
  return only && !other ? evaluate(source, only.index + only[0].length, variables + 1) : undefined;
}
