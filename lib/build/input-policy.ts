// Decides which files may go into a skill's bundle. It judges the file and not the import, so the answer is the same
// however the file was reached: by the author or a package, through a link, an alias or a package.json.
import { dirname, sep } from "node:path";
import { diskFile } from "../core/folder.ts";
import { isWithin, relativePosix } from "../core/paths.ts";
import { isPrivateName, isSecretPath } from "../skill/credential-files.ts";
import { BUNDLE_SOURCE } from "../skill/shipping.ts";
import { authorChoices, type ShippingPatterns } from "../source/author-choice.ts";
import { installedPackageFinder } from "./installed-packages.ts";
import type { BundleLocation } from "./sources.ts";

export type InputRefusal = "outside" | "secret" | "excluded";

export interface InputPolicy {
  /** Why the file at this real path may not go in. */
  refusalOf(path: string): InputRefusal | undefined;
  /** Whether the author lists this exact path in build.include, which lets a secret ship. */
  isIncludedByName(path: string): boolean;
  /** The folder of the installed package that holds a file outside the root. */
  findOutsidePackage(path: string): string | undefined;
}

const VERSION_CONTROL = /(?:^|\/)\.(?:git|hg|svn)(?:\/|$)/i;

const isInstalled = (route: string): boolean => route.split("/").includes("node_modules");

/** `importers` are the real paths of the bundle's sources. Packages are looked for from those inside the root. */
export function inputPolicy(
  { root, folder }: BundleLocation,
  { include, exclude }: ShippingPatterns,
  importers: readonly string[],
): InputPolicy {
  let findPackage: InputPolicy["findOutsidePackage"] | undefined;
  function findOutsidePackage(path: string): string | undefined {
    findPackage ??= installedPackageFinder([folder, ...importers.filter((file) => isWithin(root, file)).map(dirname)]);
    return findPackage(path);
  }

  // A pattern such as "src" or "**/*.ts" only says that the sources do not ship as files.
  const coversEntry = (pattern: string): boolean =>
    authorChoices({ include: [], exclude: [pattern] })(BUNDLE_SOURCE) === "exclude";
  const choiceOf = authorChoices({ include, exclude: exclude.filter((pattern) => !coversEntry(pattern)) });
  const isIncludedByName = (path: string): boolean => choiceOf(relativePosix(folder, path)) === "include";

  function refusalOf(path: string): InputRefusal | undefined {
    const home = isWithin(root, path) ? root : findOutsidePackage(path);
    if (home === undefined) return "outside";
    const route = relativePosix(home, path);
    if (VERSION_CONTROL.test(route)) return "secret";
    // What came from a registry is public, and its token.json or credentials/ is code. A linked package may not be.
    const isPublished = isInstalled(route) || (home !== root && home.split(sep).includes("node_modules"));
    const isSecret = isPublished ? route.split("/").some(isPrivateName) : isSecretPath(route, () => diskFile(path));
    if (isSecret && !isIncludedByName(path)) return "secret";
    const isOwn = !isPublished && isWithin(folder, path);
    return isOwn && choiceOf(relativePosix(folder, path)) === "exclude" ? "excluded" : undefined;
  }

  return { refusalOf, isIncludedByName, findOutsidePackage };
}
