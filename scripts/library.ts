import { rmSync } from "node:fs";
import { emitDeclarations } from "./declarations.ts";
import { PROJECT } from "./project.ts";

/** Writes each library entry as JavaScript for plain Node, with its type declarations beside it. */
export async function buildLibrary(outdir: string): Promise<void> {
  const entries = ["lib/entries/*.ts", "runtime/index.ts", "testing/index.ts"]
    .flatMap((pattern) => [...new Bun.Glob(pattern).scanSync({ cwd: PROJECT, absolute: true })])
    .filter((path) => !/\.test(-d)?\.ts$/.test(path))
    .sort();
  rmSync(outdir, { recursive: true, force: true });
  await Bun.build({
    entrypoints: entries,
    root: PROJECT,
    outdir,
    target: "node",
    format: "esm",
    // Entries share chunks, so that a class is the same class whichever entry it came from.
    splitting: true,
    naming: { chunk: "chunks/[hash].js" },
    define: { "process.env.NODE_ENV": "process.env.NODE_ENV" },
  });
  emitDeclarations(entries, outdir);
}
