import { existsSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";

/** The `bun` package's install script moves the executable out of its platform package; with scripts off it stays. */
export function findBun(project) {
  const require = createRequire(join(project, "package.json"));
  const home = dirname(require.resolve("bun/package.json"));
  const system = process.platform === "win32" ? "windows" : process.platform;
  const name = `@oven/bun-${system}-${process.arch === "arm64" ? "aarch64" : process.arch}`;
  const places = createRequire(join(home, "package.json")).resolve.paths(name);
  const unmoved = places.map((place) => join(place, name, "bin", system === "windows" ? "bun.exe" : "bun"));
  return unmoved.find((path) => existsSync(path)) ?? join(home, "bin", "bun.exe");
}
