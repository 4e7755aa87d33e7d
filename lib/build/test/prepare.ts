import { existsSync, globSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import type { Diagnostic } from "../../core/diagnostic.ts";
import { realPath } from "../../core/disk.ts";
import { isWithin, relativePosix } from "../../core/paths.ts";
import { writeAtomic } from "../../place/file.ts";
import { BUNDLE_FILE, BUNDLE_SOURCE } from "../../skill/shipping.ts";
import { KEPT_ENVIRONMENT, SUPPLIED_GLOBALS, withGlobals } from "../bun-build.ts";
import { entryBundler } from "../bundler.ts";
import { bundlerErrors } from "../logs.ts";
import { entryPlugin } from "../plugin.ts";
import { sourceMapOf, withInlineMap } from "../source-map.ts";
import { type BundleLocation, resolveBundleLocation } from "../sources.ts";
import { locationPlugin } from "./locations.ts";

/** A skill, or the shared package. */
export interface TestedPackage {
  readonly path: string;
  readonly workspace: string | undefined;
}

export interface TestBundles {
  /** One for each test file that compiled. */
  readonly bundles: readonly string[];
  /** Relative to the package. */
  readonly diagnostics: readonly Diagnostic[];
}

function listUnitTestFiles({ path }: TestedPackage): string[] {
  const sources = join(realPath(path), "src");
  if (!existsSync(sources)) return [];
  return globSync("**/*.test.ts", { cwd: sources })
    .filter((file) => !file.includes("node_modules"))
    .sort()
    .map((file) => join(sources, file));
}

/** Bundles a package's tests into `scratch` as its script is bundled, so that whatever builds can be tested. */
export async function prepareTests(tested: TestedPackage, scratch: string): Promise<TestBundles> {
  const where = resolveBundleLocation(tested);
  const { root, folder } = where;
  const files = listUnitTestFiles(tested);
  const inScript = files.length > 0 ? await listScriptSources(where) : new Set();
  const locations = locationPlugin((path) => (inScript.has(path) ? join(folder, BUNDLE_FILE) : path));

  const bundles: string[] = [];
  const diagnostics = new Map<string, Diagnostic>();
  for (const file of files) {
    const output = await entryBundler(
      where,
      file,
      locations,
    )({
      sourcemap: "external",
      define: KEPT_ENVIRONMENT,
    });
    for (const error of bundlerErrors(output, where)) diagnostics.set(JSON.stringify(error), error);
    if (!output.success) continue;
    // The path as it was given is used: the real path of a linked skill may lead out of the root, and so out of `scratch`.
    const home = isWithin(root, tested.path) ? relative(root, tested.path) : basename(folder);
    const bundle = join(scratch, home, relative(folder, file).replace(/\.ts$/, ".mjs"));
    const code = withGlobals((await output.outputs[0]?.text()) ?? "", SUPPLIED_GLOBALS.keys());
    writeAtomic(bundle, await withInlineMap(code, sourceMapOf(output), relativePosix(join(bundle, ".."), root)));
    bundles.push(bundle);
  }
  return { bundles, diagnostics: [...diagnostics.values()] };
}

async function listScriptSources(where: BundleLocation): Promise<Set<string>> {
  const entry = join(where.folder, BUNDLE_SOURCE);
  if (!existsSync(entry)) return new Set();
  const { metafile } = await entryBundler(where, entry, entryPlugin(entry))();
  return new Set(Object.keys(metafile?.inputs ?? {}).map((source) => resolve(where.root, source)));
}
