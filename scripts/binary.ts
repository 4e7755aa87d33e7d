import { join, resolve } from "node:path";
import type { BunPlugin } from "bun";

export const PROJECT = resolve(import.meta.dir, "..");

/** Serves modules that exist only in the binary, by their name after `skillz:`. */
function generatedModules(modules: Readonly<Record<string, () => string | Promise<string>>>): BunPlugin {
  return {
    name: "generated modules",
    setup(build) {
      build.onResolve({ filter: /^skillz:/ }, ({ path }) => ({
        path: path.slice("skillz:".length),
        namespace: "skillz",
      }));
      build.onLoad({ filter: /./, namespace: "skillz" }, async ({ path }) => {
        const generate = modules[path];
        if (!generate) throw new Error(`No generated module is named skillz:${path}`);
        return { contents: await generate(), loader: "js" };
      });
    },
  };
}

function commandTable(): string {
  const folder = join(PROJECT, "cmd/commands");
  const entries = [...new Bun.Glob("**/*.ts").scanSync(folder)].sort().map((file) => {
    const name = file.slice(0, -".ts".length).replace(/[/\\]/g, " ");
    return `[${JSON.stringify(name)}, () => import(${JSON.stringify(join(folder, file))})]`;
  });
  return `export const COMMANDS = new Map([${entries.join(",")}]);`;
}

export async function compileBinary(outfile: string): Promise<void> {
  await Bun.build({
    entrypoints: [join(PROJECT, "cmd/main.ts")],
    format: "esm",
    minify: true,
    bytecode: true,
    splitting: true,
    // With any of these on, the binary would load files of the folder that it is run in.
    compile: {
      outfile,
      autoloadDotenv: false,
      autoloadBunfig: false,
      autoloadTsconfig: false,
      autoloadPackageJson: false,
    },
    plugins: [generatedModules({ commands: commandTable })],
  });
}
