import { resolve } from "node:path";
import type { BuildOutput, BunPlugin } from "bun";
import { relativePosix } from "../core/paths.ts";
import { type BunBuildOptions, runBundler } from "./bun-build.ts";
import { readWorkspacePackages } from "./packages.ts";
import { literalFilter, readSourceText, resolverPlugin, stubPlugin } from "./plugin.ts";
import { type BundleLocation, dependencyName } from "./sources.ts";
import { exposeRequires, mayPassRequire } from "./umd.ts";

export type EntryBundler = (options?: Omit<BunBuildOptions, "entrypoints" | "plugins">) => Promise<BuildOutput>;

/**
 * Bundles one entry, as often as it is called. Two things show only in a result, and are mended by a plugin and
 * another pass: a missing optional dependency, and a UMD module. Later calls keep those plugins.
 */
export function entryBundler({ root, workspace }: BundleLocation, entry: string, loader: BunPlugin): EntryBundler {
  const plugins = [loader, resolverPlugin(readWorkspacePackages(workspace)), stubPlugin];
  const missing = new Set<string>();
  const examined = new Set<string>();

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
    const rewritten = new Map<string, string>();
    let source = "";
    // In a bundle that is not minified, each source's code follows a comment with its name.
    for (const part of code.split(/^\/\/ (.+)$/m)) {
      if (Object.hasOwn(metafile?.inputs ?? {}, part)) source = part;
      if (!/\.c?js$/.test(source) || examined.has(source) || !mayPassRequire(part)) continue;
      examined.add(source);
      const text = exposeRequires(readSourceText(resolve(root, source)));
      if (text !== undefined) rewritten.set(resolve(root, source), text);
    }
    if (rewritten.size === 0) return undefined;
    return {
      name: "UMD",
      setup: (build) =>
        void build.onLoad({ filter: literalFilter([...rewritten.keys()]) }, ({ path }) => ({
          contents: rewritten.get(path) ?? "",
          loader: "js",
        })),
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
