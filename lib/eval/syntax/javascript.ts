import { type Options, parse } from "acorn";
import {
  answerOf,
  missingInterpreter,
  PARSED,
  type ParseVerdict,
  runInterpreter,
  type ScriptParser,
} from "./parser.ts";
import { readScriptText, type ShippedScript } from "./scripts.ts";

// Both forms only compile. A .js file may be either kind of module, as Node itself decides since version 22.
const PROGRAM = `
const vm = require("vm");
const compilers = { module: (text) => new vm.SourceTextModule(text), commonjs: (text) => vm.compileFunction(text) };
const fault = (text, kind) => { try { compilers[kind](text); return null; } catch (error) { return error.message; } };
const scripts = JSON.parse(require("fs").readFileSync(0, "utf8"));
const faults = scripts.map(([text, kinds]) => kinds.reduce((last, kind) => last && fault(text, kind), true));
console.log(JSON.stringify({ version: process.versions.node, faults }));
`;

interface Answer {
  readonly version: string;
  readonly faults: readonly (string | null)[];
}

type ModuleKind = "module" | "commonjs";

function kindsOf({ path }: ShippedScript): ModuleKind[] {
  if (path.endsWith(".mjs")) return ["module"];
  return path.endsWith(".cjs") ? ["commonjs"] : ["commonjs", "module"];
}

export const parseJavaScript: ScriptParser = async (interpreter, scripts, settings) => {
  const input = JSON.stringify(scripts.map((script) => [readScriptText(script).replace(/^#!/, "//"), kindsOf(script)]));
  const args = ["--experimental-vm-modules", "--no-warnings", "-e", PROGRAM];
  const answer = answerOf<Answer>(await runInterpreter(interpreter, args, input, settings));
  if (!answer) return scripts.map(() => missingInterpreter(interpreter));
  const by = `Node ${Number.parseInt(answer.version, 10)}`;
  return scripts.map((script, index) => (answer.faults[index] ? explainRefusal(script, by) : PARSED));
};

/** Node gives no line for a module that it only compiles. Acorn does, and knows syntax that this Node may not. */
function explainRefusal(script: ShippedScript, by: string): ParseVerdict {
  const { path } = script;
  const source = readScriptText(script);
  const faults = kindsOf(script).map((sourceType) => acornFault(source, { sourceType }));
  const [furthest] = faults.flatMap((fault) => fault ?? []).sort((a, b) => b.pos - a.pos);
  if (!furthest || faults.includes(undefined)) {
    const reason = { en: `${path} has syntax that is newer than ${by}`, zh: `${path} 使用了比 ${by} 更新的语法` };
    return { kind: "skipped", reason };
  }
  const mayBeForOthers = path.endsWith(".js") && !source.startsWith("#!");
  if (mayBeForOthers && isNotForNode(source, furthest.pos)) return PARSED;
  const { line, column } = furthest.loc;
  return { kind: "fault", by, text: furthest.message.replace(/ \(\d+:\d+\)$/, ""), line, column: column + 1 };
}

/** JSX, or the body of a function that a browser tool or a workflow runner wraps. */
function isNotForNode(source: string, faultAt: number): boolean {
  if (/^<[A-Za-z>]/.test(source.slice(faultAt, faultAt + 2))) return true;
  return !acornFault(source, { sourceType: "module", allowReturnOutsideFunction: true });
}

interface AcornFault extends SyntaxError {
  readonly pos: number;
  readonly loc: { readonly line: number; readonly column: number };
}

function acornFault(source: string, options: Partial<Options>): AcornFault | undefined {
  try {
    parse(source, { ecmaVersion: "latest", ...options });
    return undefined;
  } catch (error) {
    return error instanceof SyntaxError ? (error as AcornFault) : undefined;
  }
}
