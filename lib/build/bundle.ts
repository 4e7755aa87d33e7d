import { realpathSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import type { BuildArtifact, BuildOutput } from "bun";
import { type Diagnostic, hasErrors } from "../core/diagnostic.ts";
import type { Files } from "../core/files.ts";
import { relativePosix } from "../core/paths.ts";
import { settled } from "../lint/lint.ts";
import { type Suppression, suppressionsIn } from "../lint/suppressions.ts";
import { BUNDLE_SOURCE } from "../skill/shipping.ts";
import type { Target } from "../workspace/targets.ts";
import { importsOf, refusedImports } from "./inputs.ts";
import { errorsOf } from "./logs.ts";
import { type BundleFinding, inspect } from "./node18/inspect.ts";
import { localPackagesOf } from "./packages.ts";
import { entryPlugin, readSource, resolverPlugin, standInPlugin } from "./plugin.ts";
import { type Ingredients, runBundler } from "./recipe.ts";
import { tracer, withInlineMap } from "./source-map.ts";
import { isOnDisk, isOutside, packageOf } from "./sources.ts";

export interface BundleOptions {
  readonly minify?: boolean | undefined;
  /** Adds an inline source map, for a bundle that will lie in this folder. */
  readonly sourceMapFrom?: string | undefined;
}

export interface Bundle {
  /** Undefined where it could not be made at all. */
  readonly code: string | undefined;
  readonly diagnostics: readonly Diagnostic[];
  /** The real paths of the files that went in. */
  readonly inputs: readonly string[];
}

/** Bundles a skill's src/main.ts into one file, and says what in it would fail on Node 18. Runs and writes nothing. */
export async function bundleSkill(target: Target, files: Files, options: BundleOptions = {}): Promise<Bundle> {
  const folder = realpathSync(target.path);
  const root = target.workspace ?? folder;
  const entry = realpathSync(join(folder, BUNDLE_SOURCE));
  const plugins = [entryPlugin(entry), resolverPlugin(localPackagesOf(target.workspace)), standInPlugin];
  const run = (more?: Partial<Ingredients>): Promise<BuildOutput> =>
    runBundler(root, { entrypoints: [entry], plugins, ...more });

  const plain = await run();
  if (!plain.success) return { code: undefined, diagnostics: errorsOf(plain, root, folder), inputs: [] };
  const sources = new Set(Object.keys(plain.metafile?.inputs ?? {}));
  const inputs = [...sources].filter(isOnDisk).map((source) => resolve(root, source));
  const refusals = refusedImports(plain, root, folder);
  if (hasErrors(refusals)) return { code: undefined, diagnostics: refusals, inputs };

  const code = await codeOf(plain, root);
  const findings = inspect({ code, root, sources: new Set([...sources].map(shownSource)), files });
  // A source map is slow to make, and most builds have no use for one.
  const mapped = findings.length > 0 && (await run({ sourcemap: "external" }));
  const diagnostics = mapped ? settle(await placed(findings, code, mapped, root, folder), target) : [];
  const { minify, sourceMapFrom } = options;
  if (!minify && sourceMapFrom === undefined) return { code, diagnostics, inputs };

  // Shortening names too would change `constructor.name`, which code may rely on.
  const final = await run({
    minify: minify ? { whitespace: true, syntax: true } : false,
    sourcemap: sourceMapFrom ? "external" : "none",
  });
  if (!final.success) return { code: undefined, diagnostics: errorsOf(final, root, folder), inputs };
  const finalCode = await codeOf(final, root);
  return {
    code: sourceMapFrom ? await withInlineMap(finalCode, mapOf(final), relativePosix(sourceMapFrom, root)) : finalCode,
    diagnostics,
    inputs,
  };
}

export const mapOf = ({ outputs }: BuildOutput): BuildArtifact =>
  outputs.find(({ kind }) => kind === "sourcemap") as BuildArtifact;

/** A dependency outside the root is named without the builder's folders that lead to it. */
function shownSource(source: string): string {
  return isOutside(source)
    ? `../${/\bnode_modules\/(?!.*\bnode_modules\/).*/.exec(source)?.[0] ?? basename(source)}`
    : source;
}

/** The bundle's text, cleared of the builder's paths. No line is added or lost, so its source map still holds. */
async function codeOf(output: BuildOutput, root: string): Promise<string> {
  const text = (await output.outputs[0]?.text()) ?? "";
  const inputs = output.metafile?.inputs ?? {};
  let code = text.replace(/^\/\/ (.+)$/gm, (line, source) => (source in inputs ? `// ${shownSource(source)}` : line));
  for (const { source, specifier } of importsOf(output).filter(({ kind }) => kind === "require-resolve")) {
    code = code.replaceAll(JSON.stringify(resolve(root, source)), () => JSON.stringify(specifier));
  }
  return code;
}

async function placed(
  findings: readonly BundleFinding[],
  code: string,
  mapped: BuildOutput,
  root: string,
  folder: string,
): Promise<Diagnostic[]> {
  const trace = mapped.success ? await tracer(code, mapOf(mapped)) : undefined;
  const realSources = new Map(
    Object.keys(mapped.metafile?.inputs ?? {}).map((source) => [shownSource(source), source]),
  );
  const said = new Set<string>();
  return findings.flatMap(({ offset, source: shown, ...finding }) => {
    const source = realSources.get(shown) ?? shown;
    // The author can mend only their own code, so a dependency gets each thing said once.
    const key = `${packageOf(source) ?? offset} ${finding.severity} ${finding.message.en}`;
    if (said.has(key)) return [];
    said.add(key);
    const file = source && isOnDisk(source) ? relativePosix(folder, resolve(root, source)) : BUNDLE_SOURCE;
    return [{ ...finding, file, start: trace?.(offset, source) }];
  });
}

/** Applies the author's levels and comments. The author may know better, as of an import that loads a user's file. */
function settle(diagnostics: readonly Diagnostic[], { path, config }: Target): Diagnostic[] {
  const comments = new Map<string, Suppression[]>();
  return diagnostics.flatMap((diagnostic) => {
    const { file } = diagnostic;
    if (!comments.has(file)) comments.set(file, suppressionsIn(file, readSource(join(realpathSync(path), file))));
    return settled(diagnostic, config.lint, comments.get(file) ?? []);
  });
}
