import type { BuildOutput, BunPlugin } from "bun";
import { relativePosix } from "../core/paths.ts";
import { type BunBuildOptions, runBundler } from "./bun-build.ts";
import { readWorkspacePackages } from "./packages.ts";
import { literalFilter, resolverPlugin, stubPlugin } from "./plugin.ts";
import { type BundleLocation, dependencyName } from "./sources.ts";

type Options = Omit<BunBuildOptions, "entrypoints" | "plugins">;

/**
 * Bundles one entry, as often as it is called. What a dependency asks for only when it needs it, and is not installed,
 * is left to run time: packages do this with their optional peers.
 */
export function entryBundler(
  { root, workspace }: BundleLocation,
  entry: string,
  loader: BunPlugin,
): (options?: Options) => Promise<BuildOutput> {
  const plugins = [loader, resolverPlugin(readWorkspacePackages(workspace)), stubPlugin];
  const absent = new Set<string>();
  const keyName = (importer: string, specifier: string): string => `${importer}\0${specifier}`;

  return async function run(options): Promise<BuildOutput> {
    const output = await runBundler(root, { entrypoints: [entry], plugins, ...options });
    const optional = output.logs.flatMap((log) => {
      const importer = log.position?.file ?? "";
      const isOptional =
        "specifier" in log &&
        log.importKind !== ("import-statement" as string) &&
        dependencyName(relativePosix(root, importer)) !== undefined;
      return isOptional && !absent.has(keyName(importer, log.specifier))
        ? [[keyName(importer, log.specifier), log.specifier] as const]
        : [];
    });
    if (output.success || optional.length === 0) return output;
    for (const [key] of optional) absent.add(key);
    plugins.push({
      name: "absent peers",
      setup: (build) =>
        void build.onResolve(
          { filter: literalFilter(optional.map(([, specifier]) => specifier)) },
          ({ importer, path }) => (absent.has(keyName(importer, path)) ? { path, external: true } : undefined),
        ),
    });
    return run(options);
  };
}
