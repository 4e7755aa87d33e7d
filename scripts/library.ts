import { rmSync } from "node:fs";
import { emitDeclarations, makeSelfContained } from "./declarations.ts";
import { bundledPackages, enterProject, PROJECT } from "./project.ts";

/** jsonc-parser's main file is UMD, whose requires a bundler cannot follow. */
const jsoncAsModule: Bun.BunPlugin = {
  name: "jsonc-as-module",
  setup(build) {
    build.onResolve({ filter: /^jsonc-parser$/ }, () => ({
      path: Bun.resolveSync("jsonc-parser/lib/esm/main.js", PROJECT),
    }));
  },
};

/**
 * Writes each library entry as JavaScript for plain Node, with its type declarations beside it. Gives the folders of
 * the packages that went into it.
 */
export async function buildLibrary(outdir: string): Promise<string[]> {
  enterProject();
  const entries = ["lib/entries/*.ts", "runtime/index.ts", "testing/index.ts"]
    .flatMap((pattern) => [...new Bun.Glob(pattern).scanSync({ cwd: PROJECT, absolute: true })])
    .filter((path) => !/\.test(-d)?\.ts$/.test(path))
    .sort();
  rmSync(outdir, { recursive: true, force: true });
  const built = await Bun.build({
    entrypoints: entries,
    root: PROJECT,
    outdir,
    target: "node",
    format: "esm",
    // Entries share chunks, so that a class is the same class whichever entry it came from.
    splitting: true,
    metafile: true,
    naming: { chunk: "chunks/[hash].js" },
    plugins: [jsoncAsModule],
    define: { "process.env.NODE_ENV": "process.env.NODE_ENV" },
  });
  emitDeclarations(entries, outdir);
  makeSelfContained(entries, outdir);
  return bundledPackages(built);
}
