import { parser } from "@lezer/python";
import { oldestPython } from "../../lint/python/inline-metadata.ts";
import {
  answerOf,
  missingInterpreter,
  PARSED,
  type ParserSettings,
  type ParseVerdict,
  runInterpreter,
  type ScriptParser,
  tooOldInterpreter,
} from "./parser.ts";
import { readScriptText, type ShippedScript } from "./scripts.ts";

// Runs on Python 2 and 3. `compile` runs nothing and writes nothing, and unlike `ast.parse` it also finds a `return`
// outside a function. It is given bytes, so that a file's own coding line holds.
const PROGRAM = `
import base64, json, sys
def fault(source):
    try:
        compile(base64.b64decode(source), "<script>", "exec", 0, True)
    except Exception as error:
        return [getattr(error, "msg", str(error)), getattr(error, "lineno", 1) or 1, getattr(error, "offset", 0) or 0]
print(json.dumps({"version": sys.version_info[:2], "faults": [fault(source) for source in json.load(sys.stdin)]}))
`;
/** No PYTHON* variable, site package, bytecode or warning. */
const ISOLATED = ["-E", "-s", "-S", "-B", "-W", "ignore"];

type Fault = readonly [text: string, line: number, column: number];

interface Answer {
  readonly version: readonly [major: number, minor: number];
  readonly faults: readonly (Fault | null)[];
}

const NEWEST_MINOR = 15;

export const parsePython: ScriptParser = async (interpreter, scripts, settings) => {
  const isPython2 = interpreter.startsWith("python2");
  const names = isPython2 ? [interpreter] : [...new Set([interpreter, "python3", "python", "py"])];
  let first: Answer | undefined;
  for (const name of names) {
    const answer = first ?? (await compileAll(name, scripts, settings));
    if (answer?.version[0] === (isPython2 ? 2 : 3)) first = answer;
  }
  if (!first) return scripts.map(() => missingInterpreter(interpreter));
  const verdicts = new Map(verdictsOf(scripts, first));

  // A system's python3 is often old, with a newer one installed beside it.
  const undecided = scripts.filter((script) => verdicts.get(script)?.kind === "skipped");
  for (let minor = NEWEST_MINOR; undecided.length > 0 && minor > first.version[1]; minor--) {
    const answer = await compileAll(`python3.${minor}`, undecided, settings);
    if (!answer) continue;
    for (const [script, verdict] of verdictsOf(undecided, answer)) verdicts.set(script, verdict);
    break;
  }
  return [...verdicts.values()];
};

async function compileAll(
  name: string,
  scripts: readonly ShippedScript[],
  settings: ParserSettings,
): Promise<Answer | undefined> {
  const sources = JSON.stringify(scripts.map(({ file }) => Buffer.from(file.read()).toString("base64")));
  return answerOf<Answer>(await runInterpreter(name, [...ISOLATED, "-c", PROGRAM], sources, settings));
}

function verdictsOf(scripts: readonly ShippedScript[], { version, faults }: Answer): [ShippedScript, ParseVerdict][] {
  const by = `Python ${version.join(".")}`;
  return scripts.map((script, index) => {
    const fault = faults[index];
    if (!fault) return [script, PARSED];
    const [text, line, column] = fault;
    const needed = version[0] === 3 ? neededMinor(script, line) : 0;
    if (needed > version[1]) return [script, tooOldInterpreter(script, `Python 3.${needed}`, by)];
    return [script, { kind: "fault", by, text, line, column: Math.max(1, column) }];
  });
}

/** Syntax that came with a version of Python 3, as it looks from the line at which an older one gives up. */
const NEWER_SYNTAX: readonly (readonly [minor: number, pattern: RegExp])[] = [
  [14, /^\s*except\*? +[\w.]+(?:, *[\w.]+)+ *:|^[^"'\n]*\b(?:t|rt|tr)["']/],
  [13, /^\s*(?:(?:async +)?def|class|type) +\w+\[[^\]\n]*=/],
  [12, /^\s*(?:(?:(?:async +)?def|class) +\w+\[|type +\w+(?:\[.*\])? *=)/],
  [11, /^\s*except *\*|^.*(?:\w\[(?:[^\]\n]*, *)?\*\w|\*\w+: *\*\w)/],
  [10, /^\s*match\b.*: *(?:#.*)?\n(?:\s*#.*\n)*\s*case\b|^\s*match +[([{]/],
  [9, /^.* as \w+ *(?:,|\n\s*\):)/],
  [8, /^.*(?:\(.*\w *:=|\w+ := |, *\/ *[,)])|^\s*\/,/],
];

/** The least minor version of Python 3 that could parse the line. What the script declares outranks how it looks. */
function neededMinor(script: ShippedScript, line: number): number {
  const text = readScriptText(script);
  const declared = oldestPython(text) ?? /^python3\.(\d+)$/.exec(script.interpreter)?.[1];
  if (declared !== undefined) return Number(declared);
  const lines = text.split("\n");
  const from = lines
    .slice(line - 1, line + 9)
    .join("\n")
    .slice(0, 2000);
  const known = NEWER_SYNTAX.find(([, pattern]) => pattern.test(from))?.[0];
  return known ?? (hasNewFormatString(text, lines, line) ? 12 : 0);
}

/**
 * Since 3.12 the fields of an f-string may hold its own quotes, backslashes and line breaks. An older Python words its
 * refusal of those like that of a real mistake, so a parser of the newer grammar tells the two apart.
 */
function hasNewFormatString(text: string, lines: readonly string[], line: number): boolean {
  const start = lines.slice(0, line - 1).reduce((sum, { length }) => sum + length + 1, 0);
  const end = start + (lines[line - 1]?.length ?? 0);
  let [hasField, hasError] = [false, false];
  parser.parse(text).iterate({
    from: start,
    to: end + 1,
    enter({ type, from, to }) {
      hasError ||= type.isError;
      if (type.name !== "FormatString") return;
      const literal = text.slice(from, to);
      const quote = /["']/.exec(literal)?.[0] ?? "";
      hasField ||= new RegExp(`\\{[^{}]*(?:${quote}|\\\\|\\n)[^{}]*\\}`).test(literal.slice(0, 2000));
    },
  });
  return hasField && !hasError;
}
