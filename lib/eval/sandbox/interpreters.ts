import { basename, dirname } from "node:path";
import * as v from "valibot";
import type { Environment } from "../../core/platform.ts";
import { runProcess } from "../../core/process.ts";
import { withoutModelKeys } from "../../model/keys.ts";

/** One of the user's own interpreters. */
export interface Interpreter {
  /** The commands that start it. */
  readonly names: readonly string[];
  /** Past any version manager's shim. In a virtual environment this is a link, and its place matters. */
  readonly executable: string;
  /** The folders that it was installed to, which may hold other things too. */
  readonly prefixes: readonly string[];
  /** Folders of its modules alone. */
  readonly libraries: readonly string[];
}

const ASK_NODE = "JSON.stringify([[process.execPath], [], []])";
const ASK_PYTHON = `import json, sys, sysconfig
print(json.dumps([[sys.executable], [sys.prefix, sys.base_prefix], [sysconfig.get_path(p) for p in ("stdlib", "purelib", "platlib")]]))`;

const paths = v.array(v.string());
const answerSchema = v.pipe(v.string(), v.parseJson(), v.tuple([v.tuple([v.string()]), paths, paths]));

/** Asks the `node` and `python3` that the user's shell would start in `cwd` where they really live. */
export async function findInterpreters(env: Environment, cwd: string): Promise<Interpreter[]> {
  const ask = async (names: readonly [string, ...string[]], args: readonly string[]): Promise<Interpreter[]> => {
    const program = { program: names[0], env: withoutModelKeys(env) };
    const finished = await runProcess(program, args, { cwd, capture: true, timeoutMs: 30_000 }).catch(() => undefined);
    const answer = v.safeParse(answerSchema, finished?.output.match(/^\[\[.*/m)?.[0]);
    if (!answer.success) return [];
    const [[executable], prefixes, libraries] = answer.output;
    const above = basename(dirname(executable)) === "bin" ? [dirname(dirname(executable))] : [];
    return [{ names, executable, prefixes: [...above, ...prefixes], libraries }];
  };
  // -I keeps Python from importing anything out of the current folder.
  const found = await Promise.all([
    ask(["node"], ["-p", ASK_NODE]),
    ask(["python3", "python"], ["-I", "-c", ASK_PYTHON]),
  ]);
  return found.flat();
}
