// The modules that exist only in the binary, as JavaScript text by their name after `skillz:`.
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { TEXT_EXTENSIONS } from "../lib/build/bun-build.ts";
import { sha256 } from "../lib/core/files.ts";
import { listCommandFiles } from "./command-files.ts";
import { emitDeclarations } from "./declarations.ts";
import { PROJECT, packageFolder } from "./project.ts";
import { jsonSchemas } from "./schemas.ts";

const LIBRARIES = ["runtime", "testing"];
const entryOf = (library: string): string => join(PROJECT, library, "index.ts");

function readTexts(folder: string, pattern: string, prefix = ""): [string, string][] {
  const paths = [...new Bun.Glob(pattern).scanSync({ cwd: folder, dot: true })].sort();
  return paths.map((path) => [prefix + path.replaceAll("\\", "/"), readFileSync(join(folder, path), "utf8")]);
}

const exported = (name: string, value: unknown): string => `export const ${name} = ${JSON.stringify(value)};`;

function commands(): string {
  const entries = listCommandFiles().map(
    ({ name, path }) => `[${JSON.stringify(name)}, () => import(${JSON.stringify(path)})]`,
  );
  return `export const COMMANDS = new Map([${entries.join(",")}]);`;
}

async function runtime(): Promise<string> {
  const bundled = LIBRARIES.map(async (library) => {
    const { outputs } = await Bun.build({ entrypoints: [entryOf(library)], target: "node", format: "esm" });
    return [library, await outputs[0]?.text()];
  });
  return exported("MODULES", Object.fromEntries(await Promise.all(bundled)));
}

function templates(): string {
  return exported("TEMPLATES", Object.fromEntries(readTexts(join(PROJECT, "lib/scaffold/templates"), "**")));
}

function ambientTypes(): string {
  const modules = ["agent-skillz", "skill-kits"].flatMap((name) =>
    LIBRARIES.map(
      (library) => `declare module "${name}/${library}" { export * from "agent-skillz/${library}/index"; }`,
    ),
  );
  const texts = TEXT_EXTENSIONS.map(
    (extension) => `declare module "*.${extension}" { const text: string; export default text; }`,
  );
  const data = ["yaml", "yml", "toml"].map(
    (extension) => `declare module "*.${extension}" { const data: unknown; export default data; }`,
  );
  // Of ES2023's array methods, Node 18 has only these two.
  const finders = `{
  findLast<S extends T>(test: (item: T, index: number) => item is S): S | undefined;
  findLast(test: (item: T, index: number) => unknown): T | undefined;
  findLastIndex(test: (item: T, index: number) => unknown): number;
}`;
  return [
    '/// <reference lib="esnext.disposable" />',
    ...modules,
    ...texts,
    ...data,
    // Node has it, but only the DOM's types describe it.
    "declare var WebAssembly: any;",
    "interface ImportMeta { dirname: string; filename: string; }",
    `interface Array<T> ${finders}`,
    `interface ReadonlyArray<T> ${finders}\n`,
  ].join("\n");
}

/** The folders of the packages whose declarations the binary carries. */
export const EMBEDDED_TYPES = {
  node: packageFolder("node18-types"),
  undici: dirname(Bun.resolveSync("undici-types/package.json", packageFolder("node18-types"))),
};

function typeFiles(): Record<string, string> {
  const own = mkdtempSync(join(tmpdir(), "skillz-types-"));
  try {
    emitDeclarations(LIBRARIES.map(entryOf), own);
    const { node, undici } = EMBEDDED_TYPES;
    return Object.fromEntries([
      ["skillz/index.d.ts", ambientTypes()],
      ...Object.entries(jsonSchemas()),
      ...readTexts(own, "**", "node_modules/agent-skillz/"),
      ...readTexts(node, "**/{*.d.ts,package.json,LICENSE}", "node/").filter(
        ([path]) => !path.includes("node_modules"),
      ),
      ...readTexts(undici, "{*.d.ts,package.json}", "node_modules/undici-types/"),
    ]);
  } finally {
    rmSync(own, { recursive: true });
  }
}

/** Made before the binary's own build starts: one Bun.build cannot wait for another. */
export async function embeddedModules(): Promise<Record<string, string>> {
  const files = exported("FILES", typeFiles());
  // The files are large, and most runs need only their digest.
  const types = `${exported("TYPES_DIGEST", sha256(files))}
    export const typeFiles = async () => (await import("skillz:type-files")).FILES;`;
  return { commands: commands(), runtime: await runtime(), templates: templates(), types, "type-files": files };
}
