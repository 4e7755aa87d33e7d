import { resolve } from "node:path";
import type { BuildOutput } from "bun";
import { type Diagnostic, locator } from "../core/diagnostic.ts";
import { relativePosix } from "../core/paths.ts";
import { readSourceText } from "./plugin.ts";
import { type BundleLocation, dependencyName, isOnDisk } from "./sources.ts";

export interface BundledImport {
  readonly importer: string;
  readonly source: string;
  /** As the importer wrote it. */
  readonly specifier: string;
  readonly kind: string;
}

export function importsOf({ metafile }: BuildOutput): BundledImport[] {
  return Object.entries(metafile?.inputs ?? {}).flatMap(([importer, { imports }]) =>
    imports
      .filter(({ path, external }) => !external && path !== "bun:wrap" && isOnDisk(path))
      .map(({ path, original, kind }) => ({ importer, source: path, specifier: original ?? path, kind })),
  );
}

export function locateImport(
  { importer, specifier }: BundledImport,
  { root, folder }: BundleLocation,
): Pick<Diagnostic, "file" | "start"> {
  const path = resolve(root, importer);
  const text = readSourceText(path);
  const offsets = [`"`, "'", "`"].map((quote) => text.indexOf(quote + specifier + quote)).filter((at) => at >= 0);
  return { file: relativePosix(folder, path), start: locator(text)(offsets.length > 0 ? Math.min(...offsets) : 0) };
}

/** Gives the import in the author's own code that brought a dependency's source in. */
export function importFinder(output: BuildOutput): (source: string) => BundledImport | undefined {
  const firstImports = new Map<string, BundledImport>();
  const byImporter = new Map<string, BundledImport[]>();
  for (const found of importsOf(output)) {
    if (!byImporter.has(found.importer)) byImporter.set(found.importer, []);
    byImporter.get(found.importer)?.push(found);
    if (dependencyName(found.importer) === undefined && dependencyName(found.source) !== undefined)
      firstImports.set(found.source, found);
  }
  // A Map's iteration reaches what is added on the way, which makes this a breadth-first search.
  for (const [source, own] of firstImports) {
    for (const next of byImporter.get(source) ?? [])
      if (!firstImports.has(next.source)) firstImports.set(next.source, own);
  }
  return (source) => firstImports.get(source);
}
