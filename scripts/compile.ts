import { join } from "node:path";
import { compileBinary, PROJECT } from "./binary.ts";
import { buildLibrary } from "./library.ts";

await compileBinary(join(PROJECT, "dist/skillz"));
await buildLibrary(join(PROJECT, "dist/library"));
console.error("Compiled dist/skillz and dist/library.");
