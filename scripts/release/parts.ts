import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import type { CrossParts } from "../binary.ts";
import { PROJECT } from "../project.ts";
import { mustRun } from "./run.ts";
import type { Target } from "./targets.ts";

const CACHE = join(PROJECT, ".cache/release");

/** Gives the folder of a package for another system, in the version and with the bytes that the lock file names. */
async function fetchPackage(name: string): Promise<string> {
  const { packages } = await Bun.file(join(PROJECT, "package-lock.json")).json();
  const { version, integrity } = packages[`node_modules/${name}`];
  const folder = join(CACHE, `${name.replace("/", "+")}@${version}`);
  if (existsSync(folder)) return folder;
  mkdirSync(CACHE, { recursive: true });
  const draft = mkdtempSync(join(CACHE, ".draft-"));
  try {
    await mustRun(["npm", "pack", `${name}@${version}`, "--pack-destination", draft, "--loglevel=error"]);
    const tarball = readFileSync(join(draft, readdirSync(draft)[0] ?? ""));
    if (`sha512-${createHash("sha512").update(tarball).digest("base64")}` !== integrity) {
      throw new Error(`${name}@${version} does not have the checksum that package-lock.json gives.`);
    }
    await new Bun.Archive(tarball).extract(draft);
    renameSync(join(draft, "package"), folder);
    return folder;
  } finally {
    rmSync(draft, { recursive: true });
  }
}

export async function fetchParts({ compileTarget, bunPackage, watcherPackage, suffix }: Target): Promise<CrossParts> {
  const [bun, watcher] = await Promise.all([fetchPackage(bunPackage), fetchPackage(watcherPackage)]);
  return { target: compileTarget, executablePath: join(bun, `bin/bun${suffix}`), addon: join(watcher, "watcher.node") };
}
