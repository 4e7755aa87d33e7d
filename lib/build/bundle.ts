import { join, resolve } from "node:path";
import type { BuildOutput } from "bun";
import { realPath } from "../core/disk.ts";
import { type Files, fileOf } from "../core/files.ts";
import { relativePosix } from "../core/paths.ts";
import { BUNDLE_SOURCE } from "../skill/shipping.ts";
import type { Bundle } from "../source/bundle-and-stage.ts";
import type { Target } from "../source/targets.ts";
import { withGlobals } from "./bun-build.ts";
import { entryBundler } from "./bundler.ts";
import { locateFindings, settleFindings } from "./findings.ts";
import { importsOf, refusedImports } from "./imports.ts";
import { bundlerErrors } from "./logs.ts";
import { inspectBundle } from "./node18/inspect.ts";
import { entryPlugin } from "./plugin.ts";
import { sourceMapOf, withInlineMap } from "./source-map.ts";
import { isOnDisk, isOutsideRoot, resolveBundleLocation, shownSource } from "./sources.ts";

export interface BundleOptions {
  readonly minify?: boolean | undefined;
  /** Adds an inline source map, for a bundle that will lie in this folder. */
  readonly sourceMapFrom?: string | undefined;
}

export async function bundleSkill(
  target: Target,
  files: Files,
  options: BundleOptions = {},
): Promise<Bundle & { code: string | undefined }> {
  const bundle = await bundleCode(target, files, options);
  return { ...bundle, script: bundle.code === undefined ? undefined : fileOf(bundle.code, true) };
}

/** Bundles a skill's src/main.ts into one file, and says what in it would fail on Node 18. Runs and writes nothing. */
async function bundleCode(
  target: Target,
  files: Files,
  options: BundleOptions = {},
): Promise<Omit<Bundle, "script"> & { code: string | undefined }> {
  const where = resolveBundleLocation(target);
  const { root, folder } = where;
  const entry = realPath(join(folder, BUNDLE_SOURCE));
  const run = entryBundler(where, entry, entryPlugin(entry));

  const plain = await run();
  if (!plain.success) return { code: undefined, diagnostics: bundlerErrors(plain, where), inputs: [] };
  const sources = new Set(Object.keys(plain.metafile?.inputs ?? {}));
  const inputs = [...sources].filter(isOnDisk).map((source) => resolve(root, source));
  const refusals = refusedImports(plain, where);
  if (refusals.length > 0) return { code: undefined, diagnostics: refusals, inputs };

  const code = await codeOf(plain, root);
  const { findings, supplied } = inspectBundle({ code, root, sources: new Set([...sources].map(shownSource)), files });
  // A source map is slow to make, and most builds have no use for one.
  const mapped = findings.length > 0 && (await run({ sourcemap: "external" }));
  const placed = mapped ? await locateFindings(findings, code, mapped, where) : [];
  const diagnostics = settleFindings(placed, folder, target.config.lint);
  const { minify, sourceMapFrom } = options;
  if (!minify && sourceMapFrom === undefined) return { code: withGlobals(code, supplied), diagnostics, inputs };

  // Shortening names too would change `constructor.name`, which code may rely on.
  const final = await run({
    minify: minify ? { whitespace: true, syntax: true } : false,
    sourcemap: sourceMapFrom ? "external" : "none",
  });
  if (!final.success) return { code: undefined, diagnostics: bundlerErrors(final, where), inputs };
  const finalCode = withGlobals(await codeOf(final, root), supplied);
  return {
    code: sourceMapFrom
      ? await withInlineMap(finalCode, sourceMapOf(final), relativePosix(sourceMapFrom, root))
      : finalCode,
    diagnostics,
    inputs,
  };
}

/** The bundle's text, cleared of the builder's paths. No line is added or lost, so its source map still holds. */
async function codeOf(output: BuildOutput, root: string): Promise<string> {
  let code = (await output.outputs[0]?.text()) ?? "";
  const outside = new Set(Object.keys(output.metafile?.inputs ?? {}).filter(isOutsideRoot));
  if (outside.size > 0) {
    code = code.replace(/^\/\/ (.+)$/gm, (line, source) => (outside.has(source) ? `// ${shownSource(source)}` : line));
  }
  for (const { source, specifier } of importsOf(output).filter(({ kind }) => kind === "require-resolve")) {
    code = code.replaceAll(JSON.stringify(resolve(root, source)), () => JSON.stringify(specifier));
  }
  return code;
}
