import { join } from "node:path";
import { readPackageJson } from "../packages.ts";
import { dependencyName, packageFolderOf } from "../sources.ts";

const ADDON_LOADERS = /^(?:bindings|node-gyp-build(?:-optional-packages)?|(?:@mapbox\/)?node-pre-gyp|@neon-rs\/load)$/;
const PLATFORM_PACKAGE = /\b(?:linux|darwin|win32|windows)-(?:x64|arm64|64)\b/;

/** Tells the sources that need machine code: an addon, a package that finds one, or one that is made per platform. */
export function nativeFinder(root: string): (source: string) => boolean {
  const known = new Map<string, boolean>();
  return (source) => {
    const folder = packageFolderOf(source);
    if (source.endsWith(".node") || ADDON_LOADERS.test(dependencyName(source) ?? "")) return true;
    if (folder === undefined) return false;
    if (!known.has(folder)) {
      const optional = Object.keys(readPackageJson(join(root, folder))?.optionalDependencies ?? {});
      known.set(folder, optional.filter((name) => PLATFORM_PACKAGE.test(name)).length > 1);
    }
    return known.get(folder) === true;
  };
}
