import { dirname, extname, sep } from "node:path";
import { pathToFileURL } from "node:url";
import type { BunPlugin } from "bun";
import { readSourceText } from "../plugin.ts";

const NAMESPACE = "location";
// As long as what it replaces, so that columns stay true.
const META = "__skillz_im";
const OWN_LOCATION = /(?<!["'`])\bimport\.meta(?=\.(?:url|dirname|filename)\b)/g;

/**
 * Tests are bundled into a temporary folder, so each source file is told where it is. The answer for one that is
 * part of the skill's script is the built script's place: a path that passes the tests then works once installed.
 */
export function locationPlugin(locate: (path: string) => string): BunPlugin {
  return {
    name: "locations",
    setup(build) {
      build.onResolve({ filter: new RegExp(`^${NAMESPACE}:`) }, ({ path }) => ({
        path,
        namespace: NAMESPACE,
      }));
      build.onLoad({ filter: /./, namespace: NAMESPACE }, ({ path: id }) => {
        const path = id.slice(NAMESPACE.length + 1);
        const meta = { url: pathToFileURL(path).href, filename: path, dirname: dirname(path) };
        return { contents: JSON.stringify(meta), loader: "json" };
      });
      build.onLoad({ filter: /\.m?[jt]sx?$/, namespace: "file" }, ({ path }) => {
        const text = readSourceText(path);
        const isOwn = !path.includes(`${sep}node_modules${sep}`) && /\b(?:import|export) /.test(text);
        const undeclared = ["dirname", "filename"].filter((name) => isOwn && isUndeclared(`__${name}`, text));
        const contents = text.replace(OWN_LOCATION, META);
        const loader = extname(path).replace(/^\.m?/, "") as "js" | "jsx" | "ts" | "tsx";
        if (contents === text && undeclared.length === 0) return { contents, loader };
        const names = [`default as ${META}`, ...undeclared.map((name) => `${name} as __${name}`)];
        return {
          contents: `${contents}\nimport { ${names} } from ${JSON.stringify(`${NAMESPACE}:${locate(path)}`)};`,
          loader,
        };
      });
    },
  };
}

function isUndeclared(name: string, text: string): boolean {
  return (
    text.includes(name) &&
    !new RegExp(`\\b(?:const|let|var|import)\\s*(?:\\{[^}]*)?\\b${name}\\b|\\b${name}\\s*=[^=]`).test(text)
  );
}
