// Finds the packages that are installed for a skill but lie outside its workspace: hoisted ones, those in a package
// manager's store, and those that `npm link` or a `file:` dependency has linked in.
import { readdirSync } from "node:fs";
import { homedir } from "node:os";
import { basename, dirname, join } from "node:path";
import { ancestorsOf, isFile, isFolder, realPath, resolveRealPath } from "../core/disk.ts";
import { isWithin } from "../core/paths.ts";
import { readPackageJson } from "./packages.ts";

/**
 * Gives the real folder of the package that holds a file, or undefined where no installed package does.
 *
 * The bundler reports only real paths, and not the links that led to them. So the packages are listed as Node would
 * find them: those in each node_modules at or above `starts`, then those that these packages can reach in turn. The
 * search goes only as far as a question needs, which for a skill with nothing outside its workspace is nowhere.
 */
export function installedPackageFinder(starts: readonly string[]): (file: string) => string | undefined {
  const found = new Set<string>();
  const search = listReachablePackages(starts);
  const above = new Set(starts.flatMap((start) => [...ancestorsOf(start)]));
  return (file) => {
    const folders = [...ancestorsOf(dirname(file))];
    // A hoisted package needs no search.
    const known = folders.find((folder) => found.has(folder) || above.has(installedIn(folder) ?? ""));
    if (known !== undefined) return known;
    for (let next = search.next(); !next.done; next = search.next()) {
      found.add(next.value);
      if (folders.includes(next.value)) return next.value;
    }
    return undefined;
  };
}

/** `a` for `a/node_modules/name` and `a/node_modules/@scope/name`. Undefined for any other folder. */
function installedIn(folder: string): string | undefined {
  const modules = basename(dirname(folder)).startsWith("@") ? dirname(dirname(folder)) : dirname(folder);
  return basename(modules) === "node_modules" && !/^[.@]/.test(basename(folder)) ? dirname(modules) : undefined;
}

function* listReachablePackages(starts: readonly string[]): Generator<string> {
  const searched = new Set<string>();
  // A Set's iteration reaches what is added on the way, which makes this a breadth-first search.
  const importers = new Set(starts);
  for (const importer of importers) {
    for (const project of ancestorsOf(importer)) {
      if (searched.has(project)) break;
      searched.add(project);
      for (const name of listPackageNames(join(project, "node_modules"))) {
        const folder = findPackageFolder(project, name);
        if (folder === undefined) continue;
        importers.add(folder);
        yield folder;
      }
    }
  }
}

function listPackageNames(modules: string): string[] {
  const list = (folder: string): string[] => (isFolder(folder) ? readdirSync(folder) : []);
  return list(modules)
    .filter((name) => !name.startsWith("."))
    .flatMap((name) => (name.startsWith("@") ? list(join(modules, name)).map((inner) => `${name}/${inner}`) : [name]));
}

/**
 * A link in node_modules can lead anywhere, so it counts only where it leads into another node_modules, or to a
 * package that has the link's name or that the project depends on under that name.
 */
function findPackageFolder(project: string, name: string): string | undefined {
  const entry = join(project, "node_modules", name);
  const manifest = join(entry, "package.json");
  // Bun installs a `file:` dependency as a real folder of links, so it is the manifest that is followed.
  const folder = isFile(manifest) ? dirname(realPath(manifest)) : resolveRealPath(entry);
  if (installedIn(folder) !== undefined) return folder;
  const ownName = readPackageJson(folder)?.name;
  // One `npm init` in the wrong place gives the home folder a package.json.
  if (typeof ownName !== "string" || isWithin(folder, resolveRealPath(homedir()))) return undefined;
  if (ownName === name) return folder;
  const { dependencies, devDependencies } = readPackageJson(project) ?? {};
  return Object.hasOwn({ ...dependencies, ...devDependencies }, name) ? folder : undefined;
}
