// Runs this project's pinned Bun with the given arguments, installing the dependencies first where they are missing.
import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { findBun } from "./find-bun.mjs";

const project = fileURLToPath(new URL("..", import.meta.url));
const readJson = (path) => JSON.parse(readFileSync(join(project, path), "utf8"));

function isInstalled() {
  // A packed copy has no lock file: whoever installed it brought its dependencies.
  if (!existsSync(join(project, "package-lock.json"))) return true;
  return Object.entries(readJson("package-lock.json").packages).every(([path, { version, optional }]) => {
    if (path === "" || optional) return true;
    return existsSync(join(project, path, "package.json")) && readJson(join(path, "package.json")).version === version;
  });
}

function run(program, args, options) {
  const { status, error } = spawnSync(program, args, { cwd: project, stdio: "inherit", ...options });
  if (error) throw error;
  if (status !== 0) process.exit(status ?? 1);
}

if (!isInstalled()) {
  const flags = ["--include=dev", "--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  run("npm", ["ci", ...flags], { shell: process.platform === "win32", stdio: ["ignore", 2, 2] });
}
run(findBun(project), process.argv.slice(2));
