import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { createPathsMatcher, parseTsconfig, type TsConfigResult } from "get-tsconfig";
import type { Diagnostic } from "../core/diagnostic.ts";
import { ancestorsOf, isFile, realPath } from "../core/disk.ts";
import { verbatim } from "../core/locale.ts";
import { relativePosix } from "../core/paths.ts";
import { runProcess } from "../core/process.ts";
import { withScratch } from "../core/scratch.ts";
import { BUNDLE_SOURCE } from "../skill/shipping.ts";
import type { Target } from "../source/targets.ts";
import { embeddedBun } from "./node.ts";
import { readWorkspacePackages, typePathsOf } from "./packages.ts";
import { loadTypeRoot } from "./types.ts";

/** The author's options that are kept: those for strictness and syntax. The others are set to match the build. */
const AUTHORS_OPTIONS =
  /^(?:strict|no(?!Emit|Lib|Resolve|Check)|allow(?!Importing)|exact|use|checkJs|jsx|experimental|emitDecorator|verbatim)/;

const OTHER_RUNTIMES = /^(?:@types\/)?(?:node|bun|bun-types|deno)$/;

/** The checker's own advice, where following it would change nothing here or break the skill. */
const BAD_ADVICE = / Do you need to (?:change your target library|install type definitions for Bun).*/;
const TOO_NEW = "TS2550";

/** Checks a skill's sources, and what they import, against the types of Node 18. Runs nothing of the skill. */
export async function checkTypes(target: Target, signal?: AbortSignal): Promise<Diagnostic[]> {
  const folder = realPath(target.path);
  const path = [folder, realPath(target.workspace ?? folder)].map((place) => join(place, "tsconfig.json")).find(isFile);
  const configFile = path ? relativePosix(folder, path) : BUNDLE_SOURCE;
  let own: TsConfigResult | undefined;
  try {
    own = path === undefined ? undefined : { path, config: parseTsconfig(path) };
  } catch (error) {
    const hint = {
      en: 'Check its "extends". If that names a package, install it.',
      zh: "请检查其中的“extends”。如果它指向某个包，请先安装。",
    };
    return [{ ...typeError(configFile, (error as Error).message), hint }];
  }
  return withScratch(async (scratch) => {
    for (const [name, file] of await loadTypeRoot()) {
      mkdirSync(dirname(join(scratch, "types", name)), { recursive: true });
      writeFileSync(join(scratch, "types", name), file.read());
    }
    const config = { compilerOptions: findCompilerOptions(target, own, scratch), ...sourcesOf(folder, own) };
    writeFileSync(join(scratch, "tsconfig.json"), JSON.stringify(config));
    const { code, stdout, stderr } = await runProcess(embeddedBun({}, scratch), ["check"], {
      cwd: scratch,
      capture: true,
      signal,
    });
    const found = [...(stdout + stderr).matchAll(/^(.+)\((\d+),(\d+)\): error (TS\d+: .*(?:\n +.*)*)/gm)];
    if (code !== 0 && found.length === 0) return [typeError(configFile, (stdout + stderr).trim())];
    return found.map(([, file = "", line, column, text = ""]) => {
      const place = resolve(scratch, file);
      // An error in the generated tsconfig.json comes from an option of the author's, whose line there would mislead.
      if (place === join(scratch, "tsconfig.json")) return typeError(configFile, text);
      return {
        ...typeError(relativePosix(folder, place), text),
        start: { line: Number(line), column: Number(column) },
      };
    });
  });
}

function typeError(file: string, text: string): Diagnostic {
  const message = verbatim(text.replace(BAD_ADVICE, "").replace("`bun add -d ", "`npm install -D "));
  const hint = text.startsWith(TOO_NEW)
    ? { en: "Node 18 does not have it. Use an older API.", zh: "Node 18 没有该 API，请改用较早的 API。" }
    : undefined;
  return { rule: "type-error", severity: "error", file, message, hint };
}

/** Checks the skill's src/. A tsconfig may also cover other skills, so only its .d.ts files are taken from the rest. */
function sourcesOf(folder: string, own: TsConfigResult | undefined): object {
  const { files = [], include = files.length > 0 ? [] : ["."], exclude = [] } = own?.config ?? {};
  const placed = (pattern: string): string => resolve(own ? dirname(own.path) : folder, pattern);
  const declarations = [...files, ...include].map((pattern) =>
    pattern.endsWith(".d.ts")
      ? placed(pattern)
      : join(placed(pattern).replace(/\*\*?(?:.\*)?(?:\.ts)?$/, ""), "**/*.d.ts"),
  );
  return {
    files: [join(folder, BUNDLE_SOURCE)],
    include: [join(folder, "src"), ...declarations],
    exclude: exclude.map(placed),
  };
}

function findCompilerOptions({ path, workspace }: Target, own: TsConfigResult | undefined, scratch: string): object {
  const options = own?.config.compilerOptions ?? { strict: true };
  const expand = own && createPathsMatcher(own);
  const paths: Record<string, string[] | undefined> = options.baseUrl === undefined ? {} : { "*": expand?.("*") };
  for (const pattern of Object.keys(options.paths ?? {})) paths[pattern] = expand?.(pattern);
  for (const [name, local] of readWorkspacePackages(workspace)) Object.assign(paths, typePathsOf(name, local));
  const installed = [...ancestorsOf(path)].flatMap((above) =>
    ["node_modules/@types", "node_modules"].map((root) => join(above, root)),
  );
  const globals = (options.types ?? []).filter(
    (name) => !OTHER_RUNTIMES.test(name) && installed.some((root) => existsSync(join(root, name.replace(/\/.*/, "")))),
  );
  return {
    strict: false,
    ...Object.fromEntries(Object.entries(options).filter(([key]) => AUTHORS_OPTIONS.test(key))),
    target: "es2022",
    lib: ["es2022", ...(options.lib ?? []).filter((name) => !/^es/i.test(name))],
    module: "preserve",
    moduleResolution: "bundler",
    moduleDetection: "force",
    typeRoots: [join(scratch, "types"), ...installed],
    types: ["node", "skillz", ...globals],
    paths,
    allowImportingTsExtensions: true,
    resolveJsonModule: true,
    skipLibCheck: true,
    noEmit: true,
  };
}
