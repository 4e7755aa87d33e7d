import { resolve } from "node:path";
import type { BuildOutput } from "bun";
import type { Diagnostic } from "../core/diagnostic.ts";
import { relativePosix } from "../core/paths.ts";
import { BUNDLE_SOURCE } from "../skill/shipping.ts";
import { importFinder, locateImport } from "./imports.ts";
import type { BundleFinding } from "./node18/inspect.ts";
import { hazardWording } from "./node18/wording.ts";
import { sourceMapOf, sourceTracer } from "./source-map.ts";
import { type BundleLocation, dependencyName, isOnDisk, packageNameOf, shownSource } from "./sources.ts";

/** Gives each finding in `code` its place in the sources. `mapped` is the same bundle, made with a source map. */
export async function locateFindings(
  findings: readonly BundleFinding[],
  code: string,
  mapped: BuildOutput,
  where: BundleLocation,
): Promise<Diagnostic[]> {
  const trace = mapped.success ? await sourceTracer(code, sourceMapOf(mapped)) : undefined;
  const sources = new Map(Object.keys(mapped.metafile?.inputs ?? {}).map((source) => [shownSource(source), source]));
  const importOf = importFinder(mapped);
  const placed = new Map<string, Diagnostic>();
  for (const { offset, source: shown, ...finding } of findings) {
    const source = sources.get(shown) ?? shown;
    const dependency = dependencyName(source);
    const own = finding.rule === "bundle-native" && dependency !== undefined ? importOf(source) : undefined;
    const file = source && isOnDisk(source) ? relativePosix(where.folder, resolve(where.root, source)) : BUNDLE_SOURCE;
    const diagnostic = own
      ? {
          ...finding,
          ...hazardWording({ kind: "native", name: packageNameOf(own.specifier) }, undefined, finding.severity),
          ...locateImport(own, where),
        }
      : { ...finding, file, start: trace?.(offset, source) };
    // The author cannot mend a dependency line by line, so each message about one is given once.
    const key = `${dependency === undefined ? offset : ""} ${diagnostic.message.en}`;
    if (!placed.has(key) || (placed.get(key)?.severity === "warn" && diagnostic.severity === "error"))
      placed.set(key, diagnostic);
  }
  return [...placed.values()];
}
