// Makes a skill's script: bundles src/main.ts, checks what went in and what would fail, and adds licence notices.
import { join, resolve } from "node:path";
import type { BuildOutput } from "bun";
import type { Diagnostic } from "../core/diagnostic.ts";
import { realPath } from "../core/disk.ts";
import { type Files, fileOf } from "../core/files.ts";
import { relativePosix } from "../core/paths.ts";
import { currentReadLog } from "../core/read-log.ts";
import { applyTargetSettings } from "../lint/author-settings.ts";
import { BUNDLE_SOURCE } from "../skill/shipping.ts";
import { type Bundle, NO_BUNDLE } from "../source/bundle-and-stage.ts";
import type { Target } from "../source/targets.ts";
import { withGlobals } from "./bun-build.ts";
import { entryBundler } from "./bundler.ts";
import { logBundlerReads } from "./bundler-reads.ts";
import { locateFindings } from "./findings.ts";
import { importsOf } from "./imports.ts";
import { inputPolicy } from "./input-policy.ts";
import { readLicenceComment } from "./licences.ts";
import { bundlerErrors } from "./logs.ts";
import { inspectBundle } from "./node18/inspect.ts";
import { entryPlugin, readSourceText } from "./plugin.ts";
import { refusalDiagnostic, refusedInputs } from "./refusals.ts";
import { checkForPrivateKeys, findCredentialsIn } from "./secrets.ts";
import { sourceMapOf, withInlineMap } from "./source-map.ts";
import {
  type BundleLocation,
  dependencyName,
  isOnDisk,
  isOutsideRoot,
  resolveBundleLocation,
  shownSource,
} from "./sources.ts";

export interface BundleOptions {
  readonly minify?: boolean | undefined;
  /** Adds an inline source map, for a bundle that will lie in this folder. */
  readonly sourceMapFrom?: string | undefined;
}

/** `files` are those that ship beside the script. Runs and writes nothing. */
export async function bundleScript(target: Target, files: Files, options: BundleOptions = {}): Promise<Bundle> {
  const where = resolveBundleLocation(target);
  const { root, folder } = where;
  const entry = realPath(join(folder, BUNDLE_SOURCE));
  const run = entryBundler(where, entry, entryPlugin(entry));

  const plain = await run();
  if (!plain.success) return { ...NO_BUNDLE, diagnostics: shownErrors(plain, where, target) };
  const log = currentReadLog();
  if (log) logBundlerReads(log, plain, where);
  const sources = Object.keys(plain.metafile?.inputs ?? {});
  const toPath = (source: string): string => resolve(root, source);
  const inputs = sources.filter(isOnDisk).map(toPath);
  const policy = inputPolicy(where, target.config.build, inputs);
  const refusals = refusedInputs(plain, where, policy);
  if (refusals.length > 0) return { script: undefined, diagnostics: refusals, inputs };

  const code = await portableCode(plain, root);
  const { findings, supplied } = inspectBundle({ code, root, sources: new Set(sources.map(shownSource)), files });
  // A source map is slow to make, so it is made only when there is a finding to locate.
  const located =
    findings.length > 0 ? await locateFindings(findings, code, await run({ sourcemap: "external" }), where) : [];

  const { minify, sourceMapFrom } = options;
  const final =
    minify || sourceMapFrom
      ? await run({
          // Shortening names too would change `constructor.name`, which code may rely on.
          minify: minify ? { whitespace: true, syntax: true } : false,
          sourcemap: sourceMapFrom ? "external" : "none",
        })
      : plain;
  if (!final.success) return { script: undefined, diagnostics: shownErrors(final, where, target), inputs };
  const contributors = contributingSources(final);
  const finalCode = withGlobals(final === plain ? code : await portableCode(final, root), supplied);
  const licensed = finalCode + readLicenceComment(contributors, root, policy);
  const text = sourceMapFrom
    ? await withInlineMap(licensed, sourceMapOf(final), relativePosix(sourceMapFrom, root))
    : licensed;
  const checked = checkForPrivateKeys(fileOf(text, true), contributors.map(toPath), folder, policy);
  // Lint reads the files that ship, and a file with a key needs no second finding.
  const isUnchecked = (file: string): boolean =>
    !files.has(file) && !checked.diagnostics.some((key) => key.file === file);
  const credentials = sources
    .filter(
      (source) => isOnDisk(source) && dependencyName(source) === undefined && !policy.isIncludedByName(toPath(source)),
    )
    .map((source) => relativePosix(folder, toPath(source)))
    .filter(isUnchecked)
    .flatMap((file) => findCredentialsIn(folder, file));
  // The author may know better than these findings, as of an import that loads a user's file. Refusals always stand.
  const advice = applyTargetSettings(target, [...located, ...credentials], (file) =>
    readSourceText(join(folder, file)),
  );
  return { script: checked.script, diagnostics: [...advice, ...checked.diagnostics], inputs };
}

/** An error shows a line of its file. For a file that may not go in anyway, the refusal is reported instead. */
function shownErrors(output: BuildOutput, where: BundleLocation, { config }: Target): Diagnostic[] {
  const errors = bundlerErrors(output, where);
  const policy = inputPolicy(where, config.build, []);
  const shown = errors.map((error) => {
    const path = resolve(where.folder, error.file);
    // A failed pass lists no inputs, so a package that only another workspace package has installed looks outside.
    const refusal = /\bnode_modules\//.test(error.file) ? undefined : policy.refusalOf(path);
    return refusal ? refusalDiagnostic(refusal, error.file) : error;
  });
  return [...new Map(shown.map((diagnostic) => [JSON.stringify(diagnostic), diagnostic])).values()];
}

/** The files of which some code is left, once what is never used has been dropped. */
function contributingSources({ metafile }: BuildOutput): string[] {
  return Object.values(metafile?.outputs ?? {})
    .flatMap(({ inputs }) => Object.entries(inputs))
    .flatMap(([source, { bytesInOutput }]) => (bytesInOutput > 0 && isOnDisk(source) ? [source] : []));
}

/** The bundle's text without this machine's paths. No line is added or lost, so its source map still holds. */
async function portableCode(output: BuildOutput, root: string): Promise<string> {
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
