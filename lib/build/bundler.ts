import type { BuildOutput, BunPlugin } from "bun";
import { relativePosix } from "../core/paths.ts";
import { localPackagesOf } from "./packages.ts";
import { exactly, resolverPlugin, standInPlugin } from "./plugin.ts";
import { type Ingredients, runBundler } from "./recipe.ts";
import { packageOf, type Whereabouts } from "./sources.ts";

type Options = Omit<Ingredients, "entrypoints" | "plugins">;

/**
 * Bundles one entry, as often as it is called. What a dependency asks for only when it needs it, and is not installed,
 * is left to run time: packages do this with their optional peers.
 */
export function bundlerOf(
  { root, workspace }: Whereabouts,
  entry: string,
  loader: BunPlugin,
): (options?: Options) => Promise<BuildOutput> {
  const plugins = [loader, resolverPlugin(localPackagesOf(workspace)), standInPlugin];
  const absent = new Set<string>();
  const keyOf = (importer: string, specifier: string): string => `${importer}\0${specifier}`;

  return async function run(options): Promise<BuildOutput> {
    const output = await runBundler(root, { entrypoints: [entry], plugins, ...options });
    const optional = output.logs.flatMap((log) => {
      const importer = log.position?.file ?? "";
      const isOptional =
        "specifier" in log &&
        log.importKind !== ("import-statement" as string) &&
        packageOf(relativePosix(root, importer)) !== undefined;
      return isOptional && !absent.has(keyOf(importer, log.specifier))
        ? [[keyOf(importer, log.specifier), log.specifier] as const]
        : [];
    });
    if (output.success || optional.length === 0) return output;
    for (const [key] of optional) absent.add(key);
    plugins.push({
      name: "absent peers",
      setup: (build) =>
        void build.onResolve({ filter: exactly(optional.map(([, specifier]) => specifier)) }, ({ importer, path }) =>
          absent.has(keyOf(importer, path)) ? { path, external: true } : undefined,
        ),
    });
    return run(options);
  };
}
