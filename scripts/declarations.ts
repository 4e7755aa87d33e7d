import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, relative } from "node:path";
import { relativePosix } from "../lib/core/paths.ts";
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
      stripInternal: true,
      rootDir: PROJECT,
      outDir,
      typeRoots: [dirname(packageFolder("node18-types"))],
      types: ["node18-types"],
      // Below a node_modules folder, tsc would otherwise find no name for the package of an inferred type.
      paths: { valibot: [join(packageFolder("valibot"), "dist/index.d.mts")] },
    };
    const tsc = (files: readonly string[], ...flags: string[]): string => {
      const config = { extends: join(PROJECT, "tsconfig.json"), compilerOptions, files, include: [] };
      writeFileSync(join(folder, "tsconfig.json"), JSON.stringify(config));
      const program = join(packageFolder("typescript"), "bin/tsc");
      const { success, stdout, stderr } = Bun.spawnSync([process.execPath, program, "-p", folder, ...flags]);
      if (!success) throw new Error(`tsc failed:\n${stdout}${stderr}`);
      return stdout.toString();
    };
    // Below a node_modules folder, as when installed from source, tsc emits only the files that it is given by name.
    const isOwn = (file: string): boolean => /^(lib|runtime|testing)\//.test(relativePosix(PROJECT, file));
    tsc(PROJECT.includes("node_modules") ? tsc(entries, "--listFilesOnly").split(/\r?\n/).filter(isOwn) : entries);
  } finally {
    rmSync(folder, { recursive: true });
  }
}

/**
 * The package depends on nothing, so its declarations bring valibot's along. Those that no entry leads to are removed.
 */
export function makeSelfContained(entries: readonly string[], outDir: string): void {
  const valibot = join(outDir, "vendor/valibot.d.ts");
  const declarationOf = (source: string): string => source.replace(/\.ts$/, ".d.ts");
  const reached = new Set(entries.map((entry) => declarationOf(join(outDir, relative(PROJECT, entry)))));
  for (const file of reached) {
    const text = readFileSync(file, "utf8").replace(/(?<=from "|import\(")[^"]+/g, (specifier) => {
      if (specifier.startsWith(".")) reached.add(declarationOf(join(dirname(file), specifier)));
      if (specifier !== "valibot") return specifier;
      cpSync(join(packageFolder("valibot"), "dist/index.d.mts"), valibot);
      return `${relativePosix(dirname(file), outDir)}/vendor/valibot.js`;
    });
    writeFileSync(file, text);
  }
  for (const file of [...new Bun.Glob("**/*.d.ts").scanSync({ cwd: outDir, absolute: true })]) {
    if (!reached.has(file) && file !== valibot) rmSync(file);
  }
}
