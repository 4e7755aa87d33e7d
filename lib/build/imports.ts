import { existsSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import type { BuildOutput } from "bun";
import { type Diagnostic, locator } from "../core/diagnostic.ts";
import { ancestorsOf } from "../core/disk.ts";
import type { Message } from "../core/locale.ts";
import { relativePosix } from "../core/paths.ts";
import { neverContent } from "../skill/shipping.ts";
import { readSourceText } from "./plugin.ts";
import { type BundleLocation, dependencyName, isOnDisk, isOutsideRoot, packageNameOf } from "./sources.ts";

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

/** Refuses imports that would carry a stranger's file or a secret into the bundle, or put a second file beside it. */
export function refusedImports(output: BuildOutput, where: BundleLocation): Diagnostic[] {
  const assets = output.outputs
    .filter(({ kind }) => kind === "asset")
    .map(({ path }) => basename(path).replace(/-\w+(?=\.[^.]*$|$)/, ""));
  return importsOf(output).flatMap((found) => {
    const wording = objection(found, resolve(where.root, found.importer), assets);
    return wording
      ? [{ rule: "bundle-import", severity: "error" as const, ...wording, ...locateImport(found, where) }]
      : [];
  });
}

function objection(
  { importer, source, specifier }: BundledImport,
  importerPath: string,
  assets: readonly string[],
): { message: Message; hint: Message } | undefined {
  const name = basename(source);
  if (neverContent(name) === "private") {
    return {
      message: {
        en: `"${specifier}" may hold secrets, and would ship inside the bundle.`,
        zh: `“${specifier}”可能含有机密，会随打包产物一起发布。`,
      },
      hint: { en: "Read secrets at run time, with requireEnv().", zh: "请在运行时用 requireEnv() 读取机密。" },
    };
  }
  if (isOutsideRoot(source) && dependencyName(importer) === undefined && !isInstalled(specifier, importerPath)) {
    return {
      message: {
        en: `"${specifier}" leads out of the workspace or, where there is none, the skill.`,
        zh: `“${specifier}”指向工作区（没有工作区时为技能）之外。`,
      },
      hint: { en: "Move the file inside, or install it as a package.", zh: "请把文件移进来，或将它作为依赖包安装。" },
    };
  }
  if (!assets.includes(name)) return undefined;
  return {
    message: {
      en: `"${specifier}" is neither code nor text, so it cannot go into the bundle.`,
      zh: `“${specifier}”既不是代码也不是文本，无法打包。`,
    },
    hint: {
      en: 'Keep it in assets/ and read new URL("../assets/…", import.meta.url). If it is text, import it with { type: "text" }.',
      zh: '请把它放进 assets/，并读取 new URL("../assets/…", import.meta.url)。如果是文本，导入时加上 with { type: "text" }。',
    },
  };
}

function isInstalled(specifier: string, importer: string): boolean {
  if (/^[./]/.test(specifier)) return false;
  return [...ancestorsOf(dirname(importer))].some((folder) =>
    existsSync(join(folder, "node_modules", packageNameOf(specifier))),
  );
}
