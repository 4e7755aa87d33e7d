import { join } from "node:path";
import type { BunPlugin } from "bun";
import { embeddedModules } from "./embedded.ts";
import { bundledPackages, enterProject, PROJECT, packageFolder } from "./project.ts";

/** What a binary for another system is made of. */
export interface CrossParts {
  readonly target: Bun.Build.CompileTarget;
  /** Bun's executable for that system. */
  readonly executablePath: string;
  readonly addon: string;
}

function embeddedPlugin(modules: Readonly<Record<string, string>>): BunPlugin {
  return {
    name: "embedded modules",
    setup(build) {
      build.onResolve({ filter: /^skillz:/ }, ({ path }) => ({
        path: path.slice("skillz:".length),
        namespace: "skillz",
      }));
      build.onLoad({ filter: /./, namespace: "skillz" }, ({ path }) => {
        const contents = modules[path];
        if (contents === undefined) throw new Error(`No embedded module is named skillz:${path}`);
        return { contents, loader: "js" };
      });
    },
  };
}

/** @parcel/watcher computes the name of its addon, which hides it from the compiler. */
function watcherPlugin(addon: string | undefined): BunPlugin {
  const contents = addon
    ? `module.exports = require("./wrapper").createWrapper(require(${JSON.stringify(addon)}));`
    : 'throw new Error("This binary has no watcher addon.");';
  return {
    name: "watcher addon",
    setup: (build) =>
      void build.onLoad({ filter: /@parcel[/\\]watcher[/\\]index\.js$/ }, () => ({ contents, loader: "js" })),
  };
}

function installedAddon(): string | undefined {
  const name = `@parcel/watcher-${process.platform}-${process.arch}${process.platform === "linux" ? "-glibc" : ""}`;
  try {
    return Bun.resolveSync(name, packageFolder("@parcel/watcher"));
  } catch {
    // It is an optional dependency, and `dev` can do without.
    return undefined;
  }
}

/** Gives the folders of the packages that went into it. */
export async function compileBinary(outfile: string, { addon, ...cross }: Partial<CrossParts> = {}): Promise<string[]> {
  enterProject();
  const plugins = [embeddedPlugin(await embeddedModules()), watcherPlugin(addon ?? installedAddon())];
  const built = await Bun.build({
    entrypoints: [join(PROJECT, "cmd/main.ts")],
    format: "esm",
    minify: true,
    bytecode: true,
    splitting: true,
    metafile: true,
    // With any of these on, the binary would load files of the folder that it is run in.
    compile: {
      ...cross,
      outfile,
      autoloadDotenv: false,
      autoloadBunfig: false,
      autoloadTsconfig: false,
      autoloadPackageJson: false,
    },
    plugins,
  });
  return bundledPackages(built);
}
