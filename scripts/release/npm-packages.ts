// The published packages. The root package.json describes the sources, and is only read here.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Files, fileOf, filesOf } from "../../lib/core/files.ts";
import source from "../../package.json";
import { PROJECT } from "../project.ts";
import { jsonSchemas } from "../schemas.ts";
import { HOMEPAGE } from "./address.ts";
import { TARGETS, type Target } from "./targets.ts";

const { name, version, description, license, type, engines, exports } = source;
const COMMON = { version, license, homepage: HOMEPAGE, repository: { type: "git", url: `git+${HOMEPAGE}.git` } };

export const platformName = ({ os, cpu }: Target): string => `${name}-${os}-${cpu}`;

const jsonFile = (value: object) => fileOf(`${JSON.stringify(value, null, 2)}\n`);
const npmFile = (file: string, executable = false) => fileOf(readFileSync(join(PROJECT, "npm", file)), executable);

/** `contents` are those of the target's archive. */
export function platformPackage(target: Target, contents: Files): Files {
  const manifest = {
    name: platformName(target),
    description: `The skillz binary for ${target.id}. Install ${name} to use it.`,
    ...COMMON,
    os: [target.os],
    cpu: [target.cpu],
    libc: target.os === "linux" ? ["glibc"] : undefined,
    // Yarn would keep it in a zip, where it cannot be run.
    preferUnplugged: true,
  };
  return filesOf([...contents, ["package.json", jsonFile(manifest)]]);
}

export const LIBRARY_NAME = `${name}-library`;

const belowDist = (library: Files) => [...library].map(([path, file]) => [`dist/library/${path}`, file] as const);

/** For programs that have no use for the binary, which the main package would bring along. */
export function libraryPackage(library: Files, documents: Files): Files {
  const manifest = {
    name: LIBRARY_NAME,
    description: `The library of ${name}, without the skillz binary: Agent Skills for an agent of your own.`,
    ...COMMON,
    type,
    engines,
    exports,
  };
  return filesOf([...documents, ...belowDist(library), ["package.json", jsonFile(manifest)]]);
}

export function mainPackage(library: Files, documents: Files): Files {
  const manifest = {
    name,
    description,
    ...COMMON,
    type,
    engines,
    exports,
    bin: { skillz: "bin/skillz" },
    scripts: { postinstall: "node bin/postinstall.cjs" },
    optionalDependencies: Object.fromEntries(TARGETS.map((target) => [platformName(target), version])),
  };
  return filesOf([
    ...documents,
    ...belowDist(library),
    ...Object.entries(jsonSchemas()).map(([file, text]) => [`schemas/${file}`, fileOf(text)] as const),
    ...["launch.cjs", "platform.cjs", "postinstall.cjs"].map((file) => [`bin/${file}`, npmFile(file)] as const),
    ["bin/skillz", npmFile("shim.cjs", true)],
    // Node 18 runs a file with no extension only as CommonJS.
    ["bin/package.json", jsonFile({ type: "commonjs" })],
    ["package.json", jsonFile(manifest)],
  ]);
}
