// The imports that a script's own PEP 723 block does not provide for. Its runner installs nothing else.
import { sharedAnalysis } from "../context.ts";
import { importsReachedFrom, runnablePythonOf, type TracedImport } from "./origins.ts";
import { isKnownPackage, providesModule, withDependencies } from "./packages.ts";
import { requiredPackage } from "./requirements.ts";
import type { PythonFile } from "./source.ts";

export interface UnlistedImport {
  readonly script: PythonFile;
  readonly found: TracedImport;
  /** False where the block lists a package of which lint does not know what it holds or brings. */
  readonly isCertain: boolean;
}

export const unlistedImportsOf = sharedAnalysis((context): readonly UnlistedImport[] =>
  runnablePythonOf(context).flatMap((script) => {
    const { metadata } = script;
    if (!metadata || metadata.problem) return [];
    const listed = metadata.dependencies.map(requiredPackage);
    const added = context.manifest.text.match(/(?<=--with[ =]["']?)[\w.,-]+/g) ?? [];
    const installed = withDependencies([...listed, ...added.flatMap((list) => list.split(",").map(requiredPackage))]);
    const hasExtras = metadata.dependencies.some((requirement) => requirement.includes("["));
    return importsReachedFrom(context, script)
      .filter((found) => found.origin.kind === "package" && !providesModule(installed, found.top))
      .filter((found) => ["always", "called"].includes(found.source.needOf(found)))
      .map((found) => {
        const isKnown = isKnownPackage(found.top) || listed.length === 0;
        return { script, found, isCertain: isKnown && !hasExtras && listed.every(isKnownPackage) };
      });
  }),
);
