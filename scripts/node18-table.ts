// Rewrites the table that the build checks bundles against: bun scripts/node18-table.ts NODE_18 NEWEST_NODE
import { join } from "node:path";
import { PROJECT } from "./project.ts";

interface Surface {
  readonly modules: Readonly<Record<string, string[]>>;
  readonly names: readonly string[];
}

function surfaceOf(node: string | undefined): Surface {
  if (!node) throw new Error("Give the paths of Node 18 and of the newest Node.");
  const { stdout } = Bun.spawnSync([node, "--no-warnings", join(PROJECT, "scripts/node-surface.mjs")], { env: {} });
  return JSON.parse(stdout.toString());
}

const [oldest, newest] = [surfaceOf(process.argv[2]), surfaceOf(process.argv[3])];
const present = new Set(oldest.names);
const added = new Set(newest.names.filter((name) => !present.has(name)));
// Internals, constants, and names that code sets or that tell nothing by themselves.
const NOISE = /^node:_|ZSTD_|prepareStackTrace$|createTask$|^\w+Error\.|^node:[^.]*$/;
// The members of a global that is missing as a whole need no entries of their own.
const isImplied = (name: string): boolean => /^\w+\.\w+$/.test(name) && added.has(name.replace(/\..*/, ""));
const missing = [...added].filter((name) => !NOISE.test(name) && !isImplied(name));
const exports = Object.fromEntries(Object.entries(oldest.modules).map(([name, list]) => [name, list.join(" ")]));
await Bun.write(join(PROJECT, "lib/build/node18/table.json"), `${JSON.stringify({ exports, missing }, null, 2)}\n`);
