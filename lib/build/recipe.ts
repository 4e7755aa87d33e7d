import type { BuildConfig, BuildOutput } from "bun";

export const FILE_VARIABLE = "__skillz_file";
export const FOLDER_VARIABLE = "__skillz_dir";

/** Files of these types are imported as their text. */
export const TEXT_EXTENSIONS = ["md", "markdown", "txt", "html", "css", "csv", "tsv", "sql", "xml", "svg"];

const BANNER = `#!/usr/bin/env node
import { dirname as __skillz_dirname } from "node:path";
import { fileURLToPath as __skillz_path } from "node:url";
const ${FILE_VARIABLE} = __skillz_path(import.meta.url), ${FOLDER_VARIABLE} = __skillz_dirname(${FILE_VARIABLE});`;

/** Left alone, Bun would put the builder's values in their place. */
export const KEPT_ENVIRONMENT = {
  "process.env.NODE_ENV": "process.env.NODE_ENV",
  "process.env.BUN_ENV": "process.env.BUN_ENV",
};

const RECIPE = {
  target: "node",
  format: "esm",
  metafile: true,
  throw: false,
  // Missing from Bun's types. With macros on, building a skill would run its code.
  macros: false,
  banner: BANNER,
  loader: Object.fromEntries(TEXT_EXTENSIONS.map((extension) => [`.${extension}`, "text" as const])),
  // Left alone, Bun would write the builder's own paths into the output.
  define: {
    ...KEPT_ENVIRONMENT,
    __dirname: FOLDER_VARIABLE,
    __filename: FILE_VARIABLE,
    "import.meta.dirname": FOLDER_VARIABLE,
    "import.meta.filename": FILE_VARIABLE,
  },
} as const;

export type Ingredients = Pick<BuildConfig, "entrypoints" | "plugins" | "minify" | "sourcemap" | "define">;

let current: { readonly root: string; readonly builds: Set<Promise<unknown>> } | undefined;

/** Bundles for Node 18. Bun's output depends on the current folder, so builds under different roots take turns. */
export async function runBundler(root: string, ingredients: Ingredients): Promise<BuildOutput> {
  while (current && current.root !== root && current.builds.size > 0) await Promise.allSettled(current.builds);
  if (current?.root !== root) {
    process.chdir(root);
    current = { root, builds: new Set() };
  }
  const { builds } = current;
  const build = Bun.build({ ...RECIPE, ...ingredients }).finally(() => builds.delete(build));
  builds.add(build);
  return build;
}
