import { basename } from "node:path";
import { MODULES } from "skillz:runtime";
import type { BunPlugin } from "bun";
import { readTextFile } from "../core/disk.ts";
import { BUILTINS } from "./node18/known-apis.ts";
import { resolveInPackage, type WorkspacePackage } from "./packages.ts";
import { EMBEDDED_NAMESPACE, packageNameOf, STUB_NAMESPACE } from "./sources.ts";

export const literalFilter = (texts: readonly string[], after = "$"): RegExp =>
  new RegExp(`^(?:${texts.map((text) => text.replace(/[.*+?^${}()|[\]\\]/g, "\\$&")).join("|")})${after}`);

/** Turns a `#!` line into a comment of the same length: `#!/usr/bin/env bun` would make Bun bundle for itself. */
export function readSourceText(path: string): string {
  return readTextFile(path).replace(/^#!/, "//");
}

export function entryPlugin(entry: string): BunPlugin {
  return {
    name: "entry",
    setup: (build) =>
      void build.onLoad({ filter: literalFilter([entry]) }, () => ({ contents: readSourceText(entry), loader: "ts" })),
  };
}

/** Resolves what needs no install step: the runtime, the testing helpers and the workspace's own packages. */
export function resolverPlugin(packages: ReadonlyMap<string, WorkspacePackage>): BunPlugin {
  return {
    name: "resolver",
    setup(build) {
      build.onResolve({ filter: /^(?:agent-skillz|skill-kits)\/(?:runtime|testing)$/ }, ({ path }) => ({
        path: basename(path),
        namespace: EMBEDDED_NAMESPACE,
      }));
      build.onLoad({ filter: /./, namespace: EMBEDDED_NAMESPACE }, ({ path }) => ({
        contents: MODULES[path] ?? "",
        loader: "js",
      }));
      if (packages.size === 0) return;
      build.onResolve({ filter: literalFilter([...packages.keys()], "(?:/|$)") }, ({ path }) => {
        const name = packageNameOf(path);
        const local = packages.get(name);
        const file = local && resolveInPackage(local, `.${path.slice(name.length)}`);
        return file === undefined ? undefined : { path: file };
      });
    },
  };
}

const UNAVAILABLE = new RegExp(`^(?:bun$|bun:(?!wrap$)|node:(?!(?:${BUILTINS.join("|")})$))`);

/**
 * A bundle has all its static imports at the top, so one that Node 18 lacks would fail at start-up even where the
 * module that wants it is never loaded. A stub takes its place, and fails only when it is loaded.
 */
export const stubPlugin: BunPlugin = {
  name: "stubs",
  setup(build) {
    build.onResolve({ filter: UNAVAILABLE }, ({ path, kind }) => {
      // Bun tells modules apart by path alone, so a stub with the same path as the module would load itself.
      return kind === "import-statement" ? { path: `./${path}`, namespace: STUB_NAMESPACE } : { path, external: true };
    });
    build.onLoad({ filter: /./, namespace: STUB_NAMESPACE }, ({ path }) => ({
      // Two statements, because Bun replaces a module that is only `module.exports = require(…)` with its target.
      contents: `const loaded = require(${JSON.stringify(path.slice("./".length))}); module.exports = loaded;`,
      loader: "js",
    }));
    build.onLoad({ filter: /\.node$/ }, ({ path }) => ({
      contents: `module.exports = {}; throw new Error(${JSON.stringify(`The native addon ${basename(path)} is not in the bundle.`)});`,
      loader: "js",
    }));
  },
};
