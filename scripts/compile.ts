// Compiles the binary and the library for this machine, into dist/ or the folder given.
import { join, resolve } from "node:path";
import { compileBinary } from "./binary.ts";
import { buildLibrary } from "./library.ts";
import { PROJECT } from "./project.ts";

const folder = process.argv[2] ?? "dist";
await compileBinary(resolve(PROJECT, folder, "skillz"));
await buildLibrary(resolve(PROJECT, folder, "library"));
console.error(`Compiled ${join(folder, "skillz")} and ${join(folder, "library")}.`);
