import { basename, dirname } from "node:path";
import * as v from "valibot";
import type { Environment } from "../../core/platform.ts";
import { type Executable, runProcess } from "../../core/process.ts";
import { withoutModelKeys } from "../../model/keys.ts";

/** One of the user's own interpreters. */
export interface Interpreter {
  /** The commands that start it. */
  readonly names: readonly string[];
  /** Past any version manager's shim. In a virtual environment this is a link, and its place matters. */
  readonly executable: string;
  /** The folders that it was installed to, which may hold other things too. */
  readonly prefixes: readonly string[];
  /** Folders of its modules alone. Python's start with its standard library, and then its packages. */
  readonly libraries: readonly string[];
  /** A folder of the programs that its packages bring, for the PATH. */
  readonly programs?: string;
  /** Shell code that its launcher runs first. */
  readonly prelude?: string;
}

const ASK_NODE = "JSON.stringify([[process.execPath], [], []])";
const ASK_PYTHON = `import json, sys, sysconfig
print(json.dumps([[sys.executable], [sys.prefix, sys.base_prefix], [sysconfig.get_path(p) for p in ("stdlib", "purelib", "platlib")]]))`;

const paths = v.array(v.string());
const answerSchema = v.pipe(v.string(), v.parseJson(), v.tuple([v.tuple([v.string()]), paths, paths]));

/** Asks the `node` and `python3` that the user's shell would start in `cwd` where they really live. */
export async function findInterpreters(env: Environment, cwd: string): Promise<Interpreter[]> {
  const node = ask({ program: "node", args: ["-p", ASK_NODE], env }, ["node"], cwd);
  // On Windows, `python3` only offers to install it.
  const python = findPython(process.platform === "win32" ? "python" : "python3", env, cwd);
  return (await Promise.all([node, python])).flat();
}

/** Empty where `program` is no working Python. */
export function findPython(program: string, env: Environment, cwd: string): Promise<Interpreter[]> {
  // -I keeps Python from importing anything out of the current folder.
  return ask({ program, args: ["-I", "-c", ASK_PYTHON], env }, ["python3", "python"], cwd);
}

async function ask(question: Executable, names: readonly string[], cwd: string): Promise<Interpreter[]> {
  const program = { ...question, env: withoutModelKeys(question.env) };
  const finished = await runProcess(program, [], { cwd, capture: true, timeoutMs: 30_000 }).catch(() => undefined);
  const answer = v.safeParse(answerSchema, finished?.output.match(/^\[\[.*/m)?.[0]);
  if (!answer.success) return [];
  const [[executable], prefixes, libraries] = answer.output;
  const above = basename(dirname(executable)) === "bin" ? [dirname(dirname(executable))] : [];
  return [{ names, executable, prefixes: [...above, ...prefixes], libraries }];
}
