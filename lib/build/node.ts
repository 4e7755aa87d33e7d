import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { findProgram } from "../core/find-program.ts";
import type { Environment } from "../core/platform.ts";
import type { Executable } from "../core/process.ts";

const OLDEST_NODE = 18;
/** A `node` that hangs, as the shim of a version manager can, counts as none. */
const PROBE_LIMIT = { timeout: 10_000, killSignal: "SIGKILL" } as const;
// skillz may itself run under node:test. Inherited, this variable makes the skill's tests report to that runner.
const NO_PARENT_TEST_RUNNER = { NODE_TEST_CONTEXT: undefined };

/** The user's Node, unless there is none or it is too old for a built skill. */
export function findNode(env: Environment): (Executable & { readonly version: string }) | undefined {
  const found = findProgram("node", env);
  const program = found && /\.(?:cmd|bat)$/i.test(found) ? findNodeBehind(found, env) : found;
  const version =
    program && spawnSync(program, ["--version"], { env, encoding: "utf8", ...PROBE_LIMIT }).stdout?.trim();
  if (!version || !(Number.parseInt(version.slice(1), 10) >= OLDEST_NODE)) return undefined;
  return { program, version, args: ["--enable-source-maps"], env: { ...env, ...NO_PARENT_TEST_RUNNER } };
}

/** Only cmd.exe can start a version manager's node.cmd, and it would read the arguments as its own. */
function findNodeBehind(launcher: string, env: Environment): string | undefined {
  const options = { env, shell: true, encoding: "utf8", ...PROBE_LIMIT } as const;
  return spawnSync(`"${launcher}" -p process.execPath`, options).stdout?.trim();
}

/** The Bun inside this binary, set to ignore the bunfig.toml and .env of the folder that it runs in. */
export function embeddedBun(env: Environment, scratch: string): Executable {
  const [config, preload] = [join(scratch, "bunfig.toml"), join(scratch, "preload.mjs")];
  // If the code starts skillz, BUN_BE_BUN must be gone, or that skillz would act as Bun too.
  writeFileSync(preload, "delete process.env.BUN_BE_BUN;\n");
  writeFileSync(config, `preload = [${JSON.stringify(preload)}]\n[test]\npreload = [${JSON.stringify(preload)}]\n`);
  return {
    program: process.execPath,
    args: [`--config=${config}`, "--no-env-file", "--no-install"],
    env: { ...env, BUN_BE_BUN: "1", ...NO_PARENT_TEST_RUNNER },
  };
}
