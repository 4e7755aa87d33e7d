import type { BuildConfig, BuildOutput } from "bun";

export const FILE_VARIABLE = "__skillz_file";
export const FOLDER_VARIABLE = "__skillz_dir";

/** Files of these types are imported as their text. */
export const TEXT_EXTENSIONS = ["md", "markdown", "txt", "html", "css", "csv", "tsv", "sql", "xml", "svg", "sh"];

const BANNER = `#!/usr/bin/env node
import { dirname as __skillz_dirname } from "node:path";
import { fileURLToPath as __skillz_path } from "node:url";
const ${FILE_VARIABLE} = __skillz_path(import.meta.url), ${FOLDER_VARIABLE} = __skillz_dirname(${FILE_VARIABLE});`;

/** Globals that Node 18 has only as exports. Packages such as uuid take them for granted, and an author cannot mend that. */
export const SUPPLIED_GLOBALS = new Map([
  ["crypto", 'import { webcrypto as __skillz_crypto } from "node:crypto"; globalThis.crypto ??= __skillz_crypto;'],
  ["File", 'import __skillz_buffer from "node:buffer"; globalThis.File ??= __skillz_buffer.File;'],
]);

/** Adds no line, so a source map still holds. */
export function withGlobals(code: string, names: Iterable<string>): string {
  return code.replace(BANNER, () => [BANNER, ...[...names].sort().map((name) => SUPPLIED_GLOBALS.get(name))].join(" "));
}

/** Without these definitions, Bun writes the values of the building machine into the bundle. */
export const KEPT_ENVIRONMENT = {
  "process.env.NODE_ENV": "process.env.NODE_ENV",
  "process.env.BUN_ENV": "process.env.BUN_ENV",
  // Node takes no package's "development" export, but Bun does, unless the builder's NODE_ENV is "production". It
  // has no option for that, and looks at any definition that ends in NODE_ENV. No code uses this one.
  "__skillz.NODE_ENV": '"production"',
};

const BUILD_CONFIG = {
  target: "node",
  format: "esm",
  metafile: true,
  throw: false,
  // Missing from Bun's types. With macros on, building a skill would run its code.
  macros: false,
  banner: BANNER,
  loader: Object.fromEntries(TEXT_EXTENSIONS.map((extension) => [`.${extension}`, "text" as const])),
  // Without these, Bun writes the paths of the building machine into the bundle.
  define: {
    ...KEPT_ENVIRONMENT,
    __dirname: FOLDER_VARIABLE,
    __filename: FILE_VARIABLE,
    "import.meta.dirname": FOLDER_VARIABLE,
    "import.meta.filename": FILE_VARIABLE,
  },
} as const;

export type BunBuildOptions = Pick<BuildConfig, "entrypoints" | "plugins" | "minify" | "sourcemap" | "define">;

let current: { readonly root: string; readonly builds: Set<Promise<unknown>> } | undefined;

/** Bundles for Node 18. Bun's output depends on the current folder, so builds under different roots take turns. */
export async function runBundler(root: string, options: BunBuildOptions): Promise<BuildOutput> {
  while (current && current.root !== root && current.builds.size > 0) await Promise.allSettled(current.builds);
  if (current?.root !== root) {
    process.chdir(root);
    current = { root, builds: new Set() };
  }
  const { builds } = current;
  const build = Bun.build({ ...BUILD_CONFIG, ...options }).finally(() => builds.delete(build));
  builds.add(build);
  return build;
}
