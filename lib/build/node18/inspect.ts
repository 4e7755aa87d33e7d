import { join, posix } from "node:path";
import { type Program, parse } from "acorn";
import type { Range } from "../../core/diagnostic.ts";
import { listFolder, statIfExists } from "../../core/disk.ts";
import type { Files } from "../../core/files.ts";
import { lastItemFrom } from "../../skill/markdown.ts";
import { BUNDLE_FILE } from "../../skill/shipping.ts";
import { SUPPLIED_GLOBALS } from "../bun-build.ts";
import { dependencyName, EMBEDDED_NAMESPACE } from "../sources.ts";
import { findRequireReceivers, mayPassRequire, RUNTIME_REQUIRE } from "../umd.ts";
import { type Callers, findCallers } from "./callers.ts";
import type { Hazard } from "./hazard.ts";
import { nativeFinder } from "./native.ts";
import { type BundleScan, scanBundle } from "./scan.ts";
import { rateHazards } from "./severity.ts";
import { type FindingText, hazardWording, missingFileWording } from "./wording.ts";

export interface BundleFinding extends FindingText {
  readonly severity: "error" | "warn";
  /** Into the bundle. */
  readonly offset: number;
  readonly source: string;
}

export interface InspectedBundle {
  /** Not minified: the bundler's comments tell where each part came from. */
  readonly code: string;
  readonly root: string;
  readonly sources: ReadonlySet<string>;
  /** What ships beside the bundle. */
  readonly files: Files;
}

export interface BundleInspection {
  readonly findings: readonly BundleFinding[];
  /** Those of SUPPLIED_GLOBALS that a dependency relies on. */
  readonly supplied: ReadonlySet<string>;
}

/** Finds what would fail once the bundle runs on Node 18, away from its sources. */
export function inspectBundle(bundle: InspectedBundle): BundleInspection {
  // The embedded runtime is most of a small bundle and has tests of its own, so it is cut out to save parsing it.
  const [start, end] = runtimeIn(bundle);
  const { findings, supplied } = inspectAll({ ...bundle, code: bundle.code.slice(0, start) + bundle.code.slice(end) });
  const restored = (offset: number): number => (offset < start ? offset : offset + end - start);
  return { findings: findings.map((finding) => ({ ...finding, offset: restored(finding.offset) })), supplied };
}

function inspectAll(bundle: InspectedBundle): BundleInspection {
  const parts: { range: [number, number]; source: string }[] = [];
  const fileAt = (offset: number): string => lastItemFrom(parts, offset)?.source ?? "";
  let program: Program;
  try {
    program = parse(bundle.code, {
      ecmaVersion: "latest",
      sourceType: "module",
      onComment(_isBlock, text, start, end) {
        if (bundle.sources.has(text.trim())) parts.push({ range: [start, end], source: text.trim() });
      },
    });
  } catch (error) {
    const { pos: offset, message } = error as SyntaxError & { pos?: number };
    if (offset === undefined) throw error;
    const wording = hazardWording({ kind: "syntax", name: message.replace(/ \(\d+:\d+\)$/, "") }, undefined);
    return { findings: [{ ...wording, severity: "error", offset, source: fileAt(offset) }], supplied: new Set() };
  }

  // Only the modules that may pass `require` on are searched, which spares a walk of the whole bundle.
  const body = program.body.filter(({ start, end }) => mayPassRequire(bundle.code.slice(start, end)));
  const receivers = findRequireReceivers({ ...program, body }, RUNTIME_REQUIRE, fileAt);
  const isPolyfill = (offset: number): boolean => /^core-js/.test(dependencyName(fileAt(offset)) ?? "");
  const requireParameters = new Set(receivers.map(({ parameter }) => parameter));
  const { hazards, featureTests, siblingPaths } = scanBundle(program, isPolyfill, requireParameters);
  let found: Callers | undefined;
  const callers = (): Callers => (found ??= findCallers(program, fileAt, receivers));
  const isNative = nativeFinder(bundle.root);
  const addons = parts
    .filter(({ source }) => isNative(source))
    .map(({ range: [, offset], source }): Hazard => {
      const site = {
        offset,
        enclosing: callers().wrapperOf(source),
        deferred: false,
        conditional: false,
        caught: undefined,
      };
      return {
        kind: "native",
        name: source.endsWith(".node") ? posix.basename(source) : (dependencyName(source) ?? ""),
        site,
      };
    });
  // A native package is reported once, as that. Its other hazards would only add noise.
  const others = hazards.filter(
    ({ site, kind }) => kind === "syntax" || kind === "export" || !isNative(fileAt(site.offset)),
  );

  const supplied = new Set<string>();
  const rated = rateHazards([...addons, ...others], { featureTests, fileAt, callers }).flatMap(
    ({ hazard, offset, severity }) => {
      const source = fileAt(offset);
      if (hazard.kind !== "api" || !SUPPLIED_GLOBALS.has(hazard.name) || dependencyName(source) === undefined)
        return [{ ...hazardWording(hazard, dependencyName(source), severity), severity, offset, source }];
      supplied.add(hazard.name);
      return [];
    },
  );
  return { findings: [...rated, ...findLostSiblings(bundle, siblingPaths, fileAt)], supplied };
}

function runtimeIn({ code, sources }: InspectedBundle): Range {
  const start = code.indexOf(`\n// ${EMBEDDED_NAMESPACE}:runtime\n`);
  // A bundle with exports is parsed whole: exporting a name of the runtime, once that is cut out, is a syntax error.
  if (start < 0 || code.includes("\nexport {")) return [0, 0];
  let end = start;
  do end = code.indexOf("\n// ", end + 1);
  while (end > 0 && !sources.has(code.slice(end + "\n// ".length, code.indexOf("\n", end + 1))));
  return end < 0 ? [0, 0] : [start, end];
}

/** Finds relative paths that reach a file from their source file, but none from scripts/main.mjs. */
function findLostSiblings(
  { code, root, sources, files }: InspectedBundle,
  siblingPaths: BundleScan["siblingPaths"],
  fileAt: (offset: number) => string,
): BundleFinding[] {
  // Code such as a WebAssembly loader takes only its folder, and adds the file's name elsewhere. So a data file
  // beside it counts if its name is a string anywhere in the bundle.
  const namedBeside = (source: string): string[] =>
    listFolder(join(root, source, ".."))
      .map(({ name }) => name)
      .filter(
        (name) =>
          /\.(?!json$|[cm]?[jt]s$)\w+$/.test(name) &&
          !sources.has(posix.join(source, "..", name)) &&
          code.includes(`"${name}"`),
      );
  const named = siblingPaths.flatMap(({ path, offset }) =>
    /^[./]?\/?$/.test(path) && statIfExists(join(root, fileAt(offset)))
      ? namedBeside(fileAt(offset))
          .sort()
          .map((name) => ({ path: name, offset }))
      : [{ path, offset }],
  );
  return named.flatMap(({ path, offset }) => {
    const source = fileAt(offset);
    if (!/[^./]/.test(path) || !statIfExists(join(root, source, "..", path))) return [];
    const wanted = posix.join(BUNDLE_FILE, "..", path).replace(/\/$/, "");
    if (files.has(wanted) || [...files.keys()].some((file) => file.startsWith(`${wanted}/`))) return [];
    return [{ ...missingFileWording(path, dependencyName(source)), severity: "warn" as const, offset, source }];
  });
}
