import { cpSync } from "node:fs";
import { join } from "node:path";
import { PROJECT, Scratch, type Tree } from "./harness.ts";

let unpacked: string | undefined;

function mustRun(scratch: Scratch, program: string, args: string[]): void {
  const { code, output } = scratch.exec(program, args);
  if (code !== 0) throw new Error(`${program} exited ${code}:\n${output}`);
}

/** The folder that `npm pack` ships, unpacked. It is made once, with no network. */
function packedPackage(): string {
  if (unpacked) return unpacked;
  const scratch = new Scratch();
  mustRun(scratch, "npm", ["pack", PROJECT, "--offline", "--ignore-scripts"]);
  mustRun(scratch, "tar", ["-xzf", ...scratch.list()]);
  unpacked = scratch.path("package");
  return unpacked;
}

/** A user's ESM project with the packed package in its node_modules, and none of the package's dependencies. */
export function consumer(tree: Tree = {}): Scratch {
  const scratch = new Scratch({ "package.json": '{ "type": "module" }', ...tree });
  cpSync(packedPackage(), scratch.path("node_modules/agent-skillz"), { recursive: true });
  return scratch;
}

/** Type-checks files of a consumer strictly, the package's declarations included. Gives what tsc complains of. */
export function typeErrors(scratch: Scratch, files: string[], types = ["node"]): string {
  const place = "node_modules/@types/node";
  if (types.includes("node") && !scratch.exists(place)) scratch.write({ [place]: { link: join(PROJECT, place) } });
  const compilerOptions = { strict: true, noEmit: true, module: "nodenext", target: "es2022", types };
  scratch.write({ "tsconfig.json": JSON.stringify({ compilerOptions, files }) });
  const { code, output } = scratch.exec("node", [join(PROJECT, "node_modules/typescript/bin/tsc"), "-p", "."]);
  return code === 0 ? "" : output || `tsc exited ${code}`;
}
