import { dirname, resolve } from "node:path";

export const PROJECT = resolve(import.meta.dir, "..");

/** What Bun builds depends on the current folder, so every build starts from this one. */
export const enterProject = (): void => process.chdir(PROJECT);

export const packageFolder = (name: string): string => dirname(Bun.resolveSync(`${name}/package.json`, PROJECT));

/** The folders of the packages that a build with `metafile` on has read. */
export function bundledPackages({ metafile }: Bun.BuildOutput): string[] {
  const folders = Object.keys(metafile?.inputs ?? {}).flatMap(
    (input) => /^.*node_modules[/\\](?:@[^/\\]+[/\\])?[^/\\]+/.exec(input) ?? [],
  );
  return [...new Set(folders)].map((folder) => resolve(PROJECT, folder));
}
