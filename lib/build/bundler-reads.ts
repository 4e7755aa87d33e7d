// Bun reads the disk itself, and names only the files that it took. A bundle also depends on what else it could have
// taken, so this asks the disk about all of that, for the read log. Asking too much costs no more than a rebuild.
import { isBuiltin } from "node:module";
import { dirname, isAbsolute, join, resolve } from "node:path";
import type { BuildOutput } from "bun";
import { parse as parseJson } from "jsonc-parser";
import { ancestorsOf, isFile, isFolder, readTextFile, statIfExists } from "../core/disk.ts";
import { isWithin } from "../core/paths.ts";
import type { ReadLog } from "../core/read-log.ts";
import { remembered } from "../core/remembered.ts";
import { readPackageJson, readWorkspacePackages, resolveInPackage } from "./packages.ts";
import { type BundleLocation, isOnDisk, packageNameOf } from "./sources.ts";

/** What a tsconfig.json and those that it extends say of where imports lead. */
interface Aliases {
  /** The folders that a target of `paths` may start from. */
  readonly bases: readonly string[];
  readonly baseUrls: readonly string[];
  readonly paths: readonly (readonly [pattern: string, targets: unknown])[];
}

export function logBundlerReads(log: ReadLog, { metafile }: BuildOutput, where: BundleLocation): void {
  const { root, folder: skill, workspace } = where;
  const noteTimes = (path: string): void => log.noteStats("times", path, statIfExists(path));
  // A new file beside an import's target, or in a folder on the way to it, can take the import over.
  const noteFolder: (folder: string) => void = remembered((folder) => {
    // Opening the skill has listed its own folder, whose times change when dist/ is made.
    if (folder === skill) return;
    noteTimes(folder);
    if (!isWithin(dirname(folder), skill) && dirname(folder) !== folder) noteFolder(dirname(folder));
  });

  const readAliases: (config: string) => Aliases[] = remembered((config) => {
    if (!isFile(config)) return [];
    const folder = dirname(config);
    const { extends: parents = [], compilerOptions } = parseJson(readTextFile(config)) ?? {};
    const baseUrls = typeof compilerOptions?.baseUrl === "string" ? [resolve(folder, compilerOptions.baseUrl)] : [];
    return [
      { bases: [folder, ...baseUrls], baseUrls, paths: Object.entries(compilerOptions?.paths ?? {}) },
      ...[parents].flat().flatMap((parent) => {
        const places = isPath(parent) ? [resolve(folder, parent)] : installPlaces(folder, parent);
        return places.flatMap((place) => [place, `${place}.json`, join(place, "tsconfig.json")]).flatMap(readAliases);
      }),
    ];
  });

  const surroundingsOf: (folder: string) => Aliases[] = remembered((folder) => {
    noteTimes(join(folder, "package.json"));
    const above = dirname(folder) === folder ? [] : surroundingsOf(dirname(folder));
    return [...["tsconfig.json", "jsconfig.json"].flatMap((name) => readAliases(join(folder, name))), ...above];
  });

  const notePackage = remembered((place) => {
    for (const path of [place, `${place}.js`]) noteTimes(path);
    // Where a package's entry is not built yet, Bun falls back on its index.js.
    const { main, module } = readPackageJson(place) ?? {};
    for (const entry of [main, module]) if (typeof entry === "string") noteFolder(dirname(join(place, entry)));
  });

  function noteImport(folder: string, specifier: string): void {
    if (isPath(specifier)) noteFolder(dirname(resolve(folder, specifier)));
    if (isPath(specifier) || specifier.startsWith("node:")) return;
    for (const target of aliasTargets(surroundingsOf(folder), specifier)) noteFolder(dirname(target));
    if (isBuiltin(specifier)) return;
    const name = packageNameOf(specifier);
    const local = readWorkspacePackages(workspace).get(name);
    if (local) resolveInPackage(local, `.${specifier.slice(name.length)}`);
    for (const place of installPlaces(folder, name)) notePackage(place);
  }

  try {
    for (const [source, { imports }] of Object.entries(metafile?.inputs ?? {})) {
      if (!isOnDisk(source)) continue;
      const path = resolve(root, source);
      if (!isFile(path)) log.noteUnrepeatable();
      noteFolder(dirname(path));
      surroundingsOf(dirname(path));
      for (const { original, path: found } of imports) noteImport(dirname(path), original ?? found);
    }
  } catch {
    // Such as a tsconfig.json that extends itself.
    log.noteUnrepeatable();
  }
}

const isPath = (specifier: string): boolean => /^\.\.?(?:[\\/]|$)/.test(specifier) || isAbsolute(specifier);

const installPlaces = (folder: string, name: string): string[] =>
  [...ancestorsOf(folder)]
    .map((above) => join(above, "node_modules"))
    .filter(isFolder)
    .map((installed) => join(installed, name));

function aliasTargets(configs: readonly Aliases[], specifier: string): string[] {
  const bases = configs.flatMap((config) => config.bases);
  const mapped = configs
    .flatMap(({ paths }) => paths)
    .flatMap(([pattern, targets]) => {
      const [before = "", after] = pattern.split("*");
      const matches =
        after === undefined ? specifier === before : specifier.startsWith(before) && specifier.endsWith(after);
      const middle = specifier.slice(before.length, specifier.length - (after?.length ?? 0));
      return matches ? [targets].flat().map((target) => String(target).replace("*", () => middle)) : [];
    });
  return [
    ...bases.flatMap((base) => mapped.map((target) => resolve(base, target))),
    ...configs.flatMap(({ baseUrls }) => baseUrls).map((base) => resolve(base, specifier)),
  ];
}
