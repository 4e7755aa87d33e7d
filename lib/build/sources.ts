// A source is named as the bundler names it: by its POSIX path from the root, or as `namespace:name`.

import { basename } from "node:path";
import { realPath } from "../core/disk.ts";

export interface BundleLocation {
  /** The real path of the skill, or of the shared package. */
  readonly folder: string;
  readonly workspace: string | undefined;
  /** The workspace, else the folder. */
  readonly root: string;
}

export function resolveBundleLocation({
  path,
  workspace,
}: {
  path: string;
  workspace: string | undefined;
}): BundleLocation {
  const folder = realPath(path);
  return { folder, workspace, root: workspace ?? folder };
}

export const EMBEDDED_NAMESPACE = "skillz";
export const STUB_NAMESPACE = "unavailable";

/** A module that takes the place of one that Node 18 lacks, and fails only when it is loaded. */
export const isStub = (source: string): boolean => source.startsWith(`${STUB_NAMESPACE}:`) || source.endsWith(".node");

export const isOnDisk = (source: string): boolean =>
  ![EMBEDDED_NAMESPACE, STUB_NAMESPACE, "dataurl"].some((namespace) => source.startsWith(`${namespace}:`));

export const isOutsideRoot = (source: string): boolean => /^(?:\.\.\/|\/|[a-z]:\/)/i.test(source);

const INSTALLED = /^(.*\bnode_modules\/((?:@[^/]+\/)?[^/]+))\//;

/** The name of the dependency that a source belongs to. Undefined for the author's own code. */
export function dependencyName(source: string): string | undefined {
  // A source outside the root is refused unless it belongs to a package that is linked into node_modules.
  return INSTALLED.exec(source)?.[2] ?? (isOutsideRoot(source) ? "(linked)" : undefined);
}

export const packageFolderOf = (source: string): string | undefined => INSTALLED.exec(source)?.[1];

/** `@scope/name` in `@scope/name/part`. */
export const packageNameOf = (specifier: string): string =>
  specifier.split("/", specifier.startsWith("@") ? 2 : 1).join("/");

/** A dependency outside the root is named without the folders of this machine that lead to it. */
export function shownSource(source: string): string {
  return isOutsideRoot(source)
    ? `../${/\bnode_modules\/(?!.*\bnode_modules\/).*/.exec(source)?.[0] ?? basename(source)}`
    : source;
}
