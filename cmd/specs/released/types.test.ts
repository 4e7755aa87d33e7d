// The type checker holds today's declarations against those that each release published.
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { exports as exportMap } from "../../../package.json";
import { PROJECT, Scratch } from "../harness.ts";
import { typeErrors } from "../packed.ts";
import { RELEASES, readRecord, recordIfAsked } from "./records.ts";

const LIBRARY = join(PROJECT, "dist/library");
const VALIBOT = "vendor/valibot.d.ts";
const ENTRIES = Object.values(exportMap).flatMap((entry) => entry.types?.replace("./dist/library/", "") ?? []);

/** By path. Private members go too, since with them no class could equal its own earlier self. */
function declarations(): Record<string, string> {
  const paths = [...new Bun.Glob("**/*.d.ts").scanSync(LIBRARY)].map((path) => path.replaceAll("\\", "/"));
  const read = (path) =>
    readFileSync(join(LIBRARY, path), "utf8").replace(/^ *(?:\/\*\*.*?\*\/|#private;|private [^\n]*)\n/gms, "");
  return Object.fromEntries(paths.sort().flatMap((path) => (path === VALIBOT ? [] : [[path, read(path)]])));
}

const joined = (files) => Object.entries(files).reduce((text, [path, body]) => `${text}//// ${path}\n${body}`, "");
const parted = (text) =>
  Object.fromEntries(
    text
      .split(/^\/\/\/\/ /m)
      .slice(1)
      .map((part) => part.split(/\n(.*)/s)),
  );

// A value must still fit where the old one did. A type is either taken or given by the library, so it may grow
// wider or narrower, but it may lose no key, and a union of words may lose no word.
const KEPT = `type Fits<A, B> = [A] extends [B] ? true : false;
type Kept<Old, New> = [Old] extends [string] ? Fits<Old, New>
  : Fits<keyof Old, keyof New> extends true ? (Fits<Old, New> extends true ? true : Fits<New, Old>) : false;
type Holds<_ extends true> = never;`;

/** A program that compiles only if the entry kept all that it exported. Each line names what it checks. */
function comparison(entry, old) {
  const everything = Object.values(old).join("");
  const listed = [...old[entry].matchAll(/^export (type )?\{([^}]*)\}/gm)].flatMap(([, allTypes = "", names]) =>
    names.split(",").flatMap((name) => (name.trim() ? allTypes + name.trim().replace(/\w+ as /, "") : [])),
  );
  const declared = [...old[entry].matchAll(/^export (?:interface|type) (\w+)/gm)].map(([, name]) => `type ${name}`);
  const types = [...listed, ...declared].flatMap((name) => name.match(/^type (\w+)/)?.[1] ?? []);
  const checks = types.map((name) => {
    const given = new RegExp(`(?:interface|type) ${name}<[^=>]*>`).test(everything) ? "<any>" : "";
    return `type _${name} = Holds<Kept<Old.${name}${given}, New.${name}${given}>>;`;
  });
  const module = entry.replace(".d.ts", ".js");
  return `import * as Old from "./old/${module}";\nimport * as New from "./new/${module}";\n${KEPT}
export const values: typeof Old = New;\n${checks.join("\n")}\n`;
}

/**
 * Two copies of one conditional type never compare equal, so a file that has not changed, imports and all, is not
 * copied. The same holds for unique symbols, whose members are dropped.
 */
function comparable(files, today = {}) {
  const isUnchanged = (path) =>
    files[path] === today[path] &&
    [...files[path].matchAll(/"(\.[^"]+)\.ts"/g)].every(([, to]) => isUnchanged(posix.join(path, `../${to}.d.ts`)));
  return Object.entries(files).map(([path, text]) => {
    if (!isUnchanged(path)) return [path, text.replace(/^ *(?:readonly |get )?\[[A-Z_]+\].*\n/gm, "")];
    return [path, `export * from "${"../".repeat(path.split("/").length)}new/${path.replace(".d.ts", ".js")}";`];
  });
}

// Nothing that a release exports gives the internal value that this one takes, so no program can have called it.
const UNCALLABLE = /^ *static from\(library: Library.*\n/m;

function complaints(old, today) {
  const valibot = { link: join(LIBRARY, VALIBOT) };
  const below = (folder, files) => [...files, [VALIBOT, valibot]].map(([path, text]) => [`${folder}/${path}`, text]);
  const programs = ENTRIES.filter((entry) => entry in old).map((entry) => [
    `${entry.replace(/\W/g, "-")}.ts`,
    comparison(entry, old),
  ]);
  const scratch = new Scratch(
    Object.fromEntries([...below("old", comparable(old, today)), ...below("new", comparable(today)), ...programs]),
  );
  scratch.write({ "package.json": '{ "type": "module" }' });
  const errors = typeErrors(
    scratch,
    programs.map(([path]) => path),
  );
  // tsc gives only a line's number, and the line says which type it is about.
  return errors.replace(/^([\w-]+\.ts)\((\d+),\d+\)/gm, (_, file, line) => scratch.read(file).split("\n")[line - 1]);
}

test("every exported type and value still fits where the released one did", () => {
  recordIfAsked("types.txt", joined(declarations()));
  expect(RELEASES).not.toBeEmpty();
  for (const release of RELEASES)
    expect(complaints(parted(readRecord(release, "types.txt").replace(UNCALLABLE, "")), declarations())).toBe("");
});

test("a lost type, key or function is noticed", () => {
  const [entry] = ENTRIES;
  const old =
    "export interface Gone {}\nexport interface Thin { a?: 1; b: 1 }\nexport declare function lost(): void;\n";
  const said = complaints({ [entry]: old }, { [entry]: "export interface Thin { b: 1 }\n" });
  for (const name of ["_Gone", "_Thin", "lost"]) expect(said).toContain(name);
});
