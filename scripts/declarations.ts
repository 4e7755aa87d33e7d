import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { PROJECT, packageFolder } from "./project.ts";

/** Writes the .d.ts files of `entries` and of all that they import, at their paths in the project. */
export function emitDeclarations(entries: readonly string[], outDir: string): void {
  const folder = mkdtempSync(join(tmpdir(), "skillz-types-"));
  try {
    const compilerOptions = {
      noEmit: false,
      declaration: true,
      emitDeclarationOnly: true,
      noCheck: true,
      rootDir: PROJECT,
      outDir,
      typeRoots: [dirname(packageFolder("node18-types"))],
      types: ["node18-types"],
    };
    const config = { extends: join(PROJECT, "tsconfig.json"), compilerOptions, files: entries, include: [] };
    writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));
    const tsc = Bun.spawnSync([process.execPath, join(packageFolder("typescript"), "bin/tsc"), "-p", folder]);
    if (!tsc.success) throw new Error(`tsc failed:\n${tsc.stdout}${tsc.stderr}`);
  } finally {
    rmSync(folder, { recursive: true });
  }
}
