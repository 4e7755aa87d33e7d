import { realpathSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { createPathsMatcher, parseTsconfig, type TsConfigResult } from "get-tsconfig";
import type { Diagnostic } from "../core/diagnostic.ts";
import { isFile } from "../core/disk.ts";
import { verbatim } from "../core/locale.ts";
import { relativePosix } from "../core/paths.ts";
import { BUNDLE_SOURCE } from "../skill/shipping.ts";
import type { Target } from "../workspace/targets.ts";
import { embeddedBun } from "./node.ts";
import { localPackagesOf, typePathsOf } from "./packages.ts";
import { runProcess, withScratch } from "./process.ts";
import { writeTypes } from "./types.ts";

/** Of the author's options, those that say how strict to be or what the code means. The rest is the build's to say. */
const AUTHORS_OPTIONS =
  /^(?:strict|no(?!Emit|Lib|Resolve|Check)|allow(?!Importing)|exact|use|checkJs|jsx|experimental|emitDecorator|verbatim)/;

/** Checks a skill's sources, and what they import, against the types of Node 18. Runs nothing of the skill. */
export function checkTypes(target: Target, signal?: AbortSignal): Promise<Diagnostic[]> {
  const folder = realpathSync(target.path);
  return withScratch(async (scratch) => {
    await writeTypes(join(scratch, "types"));
    let own: TsConfigResult | undefined;
    try {
      const path = [folder, target.workspace ?? folder].map((place) => join(place, "tsconfig.json")).find(isFile);
      own = path === undefined ? undefined : { path, config: parseTsconfig(path) };
    } catch (error) {
      return [typeError("tsconfig.json", (error as Error).message)];
    }
    const config = { compilerOptions: optionsOf(target, own, scratch), include: [join(folder, "src")] };
    writeFileSync(join(scratch, "tsconfig.json"), JSON.stringify(config));
    const { code, stdout, stderr } = await runProcess(embeddedBun({}, scratch), ["check"], {
      cwd: scratch,
      capture: true,
      signal,
    });
    const found = [...(stdout + stderr).matchAll(/^(.+)\((\d+),(\d+)\): error (TS\d+: .*(?:\n +.*)*)/gm)];
    if (code !== 0 && found.length === 0) return [typeError(BUNDLE_SOURCE, (stdout + stderr).trim())];
    return found.map(([, file = "", line, column, text = ""]) => ({
      ...typeError(relativePosix(folder, resolve(scratch, file)), text),
      start: { line: Number(line), column: Number(column) },
    }));
  });
}

function typeError(file: string, text: string): Diagnostic {
  return { rule: "type-error", severity: "error", file, message: verbatim(text) };
}

function optionsOf({ workspace }: Target, own: TsConfigResult | undefined, scratch: string): object {
  const options = own?.config.compilerOptions ?? { strict: true };
  const expand = own && createPathsMatcher(own);
  const paths: Record<string, string[] | undefined> = options.baseUrl === undefined ? {} : { "*": expand?.("*") };
  for (const pattern of Object.keys(options.paths ?? {})) paths[pattern] = expand?.(pattern);
  for (const [name, local] of localPackagesOf(workspace)) Object.assign(paths, typePathsOf(name, local));
  return {
    strict: false,
    ...Object.fromEntries(Object.entries(options).filter(([key]) => AUTHORS_OPTIONS.test(key))),
    target: "es2022",
    lib: ["es2022", ...(options.lib ?? []).filter((name) => !/^es/i.test(name))],
    module: "preserve",
    moduleResolution: "bundler",
    moduleDetection: "force",
    typeRoots: [join(scratch, "types")],
    types: ["node", "skillz"],
    paths,
    allowImportingTsExtensions: true,
    resolveJsonModule: true,
    skipLibCheck: true,
    noEmit: true,
  };
}
