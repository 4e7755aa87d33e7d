// npm run release -- [--target ID]… [--out DIR] [--sign]. It writes files, and publishes nothing.
import { rmSync } from "node:fs";
import { join, resolve } from "node:path";
import { parseArgs } from "node:util";
import { PROJECT } from "../project.ts";
import { HOMEPAGE, IS_PLACEHOLDER } from "./address.ts";
import { writeRelease } from "./release.ts";
import { TARGETS, type Target } from "./targets.ts";

function targetNamed(id: string): Target {
  const target = TARGETS.find((known) => known.id === id);
  if (!target) throw new Error(`There is no target ${id}. Choose from ${TARGETS.map((known) => known.id).join(", ")}.`);
  return target;
}

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: { target: { type: "string", multiple: true }, out: { type: "string" }, sign: { type: "boolean" } },
  });
  const targets = values.target?.map(targetNamed) ?? TARGETS;
  const sign = values.sign ?? false;
  if (sign && !Bun.which("codesign")) throw new Error("--sign needs codesign, which comes with macOS.");
  const out = values.out ? resolve(process.env.INIT_CWD ?? ".", values.out) : join(PROJECT, "dist/release");
  if (!values.out) rmSync(out, { recursive: true, force: true });
  await writeRelease({
    targets,
    out,
    sign,
    onWritten: (file, bytes) => console.log(`${(bytes / 1e6).toFixed(1).padStart(6)} MB  ${file}`),
  });
  console.log(`Wrote ${out}.`);
  if (IS_PLACEHOLDER) console.warn(`Not for publishing: "repository" in package.json is still ${HOMEPAGE}.`);
  if (!sign && targets.some(({ os }) => os === "darwin")) {
    console.warn("Not for publishing: the macOS binaries need re-signing, with --sign on a Mac.");
  }
}

await main().catch((error) => {
  if (error instanceof AggregateError) throw error;
  console.error(`error: ${error.message}`);
  process.exitCode = 1;
});
