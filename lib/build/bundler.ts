import { resolve, sep } from "node:path";
import type { BuildOutput, BunPlugin } from "bun";
import { relativePosix } from "../core/paths.ts";
import { type BunBuildOptions, runBundler } from "./bun-build.ts";
import { readWorkspacePackages } from "./packages.ts";
import { literalFilter, readSourceText, resolverPlugin, stubPlugin } from "./plugin.ts";
import { type BundleLocation, dependencyName, packageFolderOf } from "./sources.ts";
import { exposeRequires, mayPassRequire } from "./umd.ts";

export type EntryBundler = (options?: Omit<BunBuildOptions, "entrypoints" | "plugins">) => Promise<BuildOutput>;

/**
 * Bundles one entry, as often as it is called. Two things show only in a result, and are mended by a plugin and
 * another pass: a missing optional dependency, and a UMD module. Later calls keep those plugins.
 */
export function entryBundler({ root, workspace }: BundleLocation, entry: string, loader: BunPlugin): EntryBundler {
  const plugins = [loader, resolverPlugin(readWorkspacePackages(workspace)), stubPlugin];
  const missing = new Set<string>();
  const exposed = new Map<string, string | undefined>();

  function readExposed(path: string): string | undefined {
    if (!exposed.has(path)) exposed.set(path, exposeRequires(readSourceText(path)));
    return exposed.get(path);
  }

  /** What a dependency loads only when it needs it, as it does an optional peer, is left to run time if it is missing. */
  function missingPeersPlugin({ logs }: BuildOutput): BunPlugin | undefined {
    const specifiers: string[] = [];
    for (const log of logs) {
      if (!("specifier" in log) || log.importKind === ("import-statement" as string)) continue;
      const importer = log.position?.file ?? "";
      const key = `${importer}\0${log.specifier}`;
      if (missing.has(key) || dependencyName(relativePosix(root, importer)) === undefined) continue;
      missing.add(key);
      specifiers.push(log.specifier);
    }
    if (specifiers.length === 0) return undefined;
    return {
      name: "missing peers",
      setup: (build) =>
        void build.onResolve({ filter: literalFilter(specifiers) }, ({ importer, path }) =>
          missing.has(`${importer}\0${path}`) ? { path, external: true } : undefined,
        ),
    };
  }

  async function umdPlugin({ outputs, metafile }: BuildOutput): Promise<BunPlugin | undefined> {
    const code = (await outputs[0]?.text()) ?? "";
    if (!mayPassRequire(code)) return undefined;
    const found: string[] = [];
    let source = "";
    // In a bundle that is not minified, each source's code follows a comment with its name.
    for (const part of code.split(/^\/\/ (.+)$/m)) {
      if (Object.hasOwn(metafile?.inputs ?? {}, part)) source = part;
      if (!/\.c?js$/.test(source) || !mayPassRequire(part)) continue;
      const path = resolve(root, source);
      if (!exposed.has(path) && readExposed(path) !== undefined) found.push(source);
    }
    if (found.length === 0) return undefined;
    // A UMD module mostly loads more of its kind. Its whole package is rewritten as it loads, since finding them in
    // the result would cost one pass for each level of imports.
    const packages = found
      .flatMap((source) => packageFolderOf(source) ?? [])
      .map((folder) => resolve(root, folder) + sep);
    const filters = [literalFilter(found.map((source) => resolve(root, source)))];
    if (packages.length > 0) filters.push(literalFilter(packages, ".*\\.c?js$"));
    return {
      name: "UMD",
      setup(build) {
        for (const filter of filters) {
          build.onLoad({ filter }, ({ path }) => {
            const contents = readExposed(path);
            return contents === undefined ? undefined : { contents, loader: "js" };
          });
        }
      },
    };
  }

  return async function run(options): Promise<BuildOutput> {
    const output = await runBundler(root, { entrypoints: [entry], plugins, ...options });
    const mend = output.success ? await umdPlugin(output) : missingPeersPlugin(output);
    if (!mend) return output;
    plugins.unshift(mend);
    return run(options);
  };
}
