import { dirname, resolve } from "node:path";

export const PROJECT = resolve(import.meta.dir, "..");

export const packageFolder = (name: string): string => dirname(Bun.resolveSync(`${name}/package.json`, PROJECT));

/** The folders of the packages that a build with `metafile` on has read. Call it in the folder that it was run in. */
export function bundledPackages({ metafile }: Bun.BuildOutput): string[] {
  const folders = Object.keys(metafile?.inputs ?? {}).flatMap(
    (input) => /^.*node_modules[/\\](?:@[^/\\]+[/\\])?[^/\\]+/.exec(input) ?? [],
  );
  return [...new Set(folders)].map((folder) => resolve(folder));
}
