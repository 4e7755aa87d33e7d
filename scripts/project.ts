import { dirname, resolve } from "node:path";

export const PROJECT = resolve(import.meta.dir, "..");

export const packageFolder = (name: string): string => dirname(Bun.resolveSync(`${name}/package.json`, PROJECT));
