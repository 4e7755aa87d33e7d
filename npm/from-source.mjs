#!/usr/bin/env node
// The `skillz` of an install from source. It compiles on the first run, since an install script breaks git installs.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join } from "node:path";
import { fileURLToPath } from "node:url";
import { fail, launch, say } from "./launch.cjs";

const PROJECT = fileURLToPath(new URL("..", import.meta.url));
const BINARY = process.platform === "win32" ? "skillz.exe" : "skillz";
const DIST = join(PROJECT, "dist");

const digest = (text) => createHash("sha256").update(text).digest("hex").slice(0, 16);

/** As `cacheFolder` in lib/core/platform.ts, which plain Node cannot import. */
function cacheFolder() {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  if (XDG_CACHE_HOME && isAbsolute(XDG_CACHE_HOME)) return join(XDG_CACHE_HOME, "skillz");
  if (process.platform === "win32") return join(LOCALAPPDATA || join(homedir(), "AppData/Local"), "skillz/cache");
  return join(homedir(), process.platform === "darwin" ? "Library/Caches" : ".cache", "skillz");
}

/** Stands in for a read-only dist/. Installing again makes a new package.json, and so a new folder. */
function cachedDist() {
  const { ino, mtimeMs, size } = statSync(join(PROJECT, "package.json"));
  return join(cacheFolder(), "compiled", digest(PROJECT), digest(`${ino} ${mtimeMs} ${size}`));
}

function draftIn(folder) {
  mkdirSync(folder, { recursive: true });
  return mkdtempSync(join(folder, ".draft-"));
}

function writableDraft() {
  try {
    return draftIn(DIST);
  } catch {
    const cached = cachedDist();
    const draft = draftIn(cached);
    for (const older of readdirSync(dirname(cached)).map((name) => join(dirname(cached), name))) {
      if (older !== cached) rmSync(older, { recursive: true, force: true });
    }
    return draft;
  }
}

/** Two first runs may race. Each compiles into its own draft, and what is renamed into place is whole. */
function compile() {
  const draft = writableDraft();
  const place = (name) => join(dirname(draft), name);
  // Ctrl-C ends the compiler too, and this process has to outlive it to remove the draft.
  const outlive = () => {};
  process.on("SIGINT", outlive);
  try {
    const args = [join(PROJECT, "scripts/bun.mjs"), "scripts/compile.ts", draft];
    const { status, stderr, error } = spawnSync(process.execPath, args, { stdio: ["ignore", "ignore", "pipe"] });
    if (status !== 0) throw error ?? new Error(stderr.toString().trim());
    for (const name of ["library", BINARY]) {
      try {
        renameSync(join(draft, name), place(name));
      } catch (error) {
        if (!existsSync(place(name))) throw error;
      }
    }
    return place(BINARY);
  } finally {
    process.off("SIGINT", outlive);
    rmSync(draft, { recursive: true, force: true });
  }
}

function findOrCompile() {
  const compiled = [DIST, cachedDist()].map((folder) => join(folder, BINARY)).find(existsSync);
  if (compiled) return compiled;
  if (process.stderr.isTTY) say({ en: "Compiling skillz, this once…", zh: "正在编译 skillz，仅此一次……" });
  return compile();
}

try {
  launch(findOrCompile());
} catch ({ message }) {
  fail({
    en: `skillz could not be compiled.\n${message}\n  → It needs its optional dependencies, and to write in ${DIST} or ${cacheFolder()}.`,
    zh: `无法编译 skillz。\n${message}\n  → 编译需要各可选依赖，并且要能写入 ${DIST} 或 ${cacheFolder()}。`,
  });
}
