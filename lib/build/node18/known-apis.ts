import table from "./table.json";

// Things are known by dotted names: `Object.groupBy`, `node:util.styleText`, `import.meta.dir`.

const EXPORTS: Readonly<Record<string, string>> = table.exports;
const BROWSER_GLOBALS = ["Worker", "self", "alert", "confirm", "prompt"];
const BUN_ONLY = new Set([
  ...["Bun", "Deno", "HTMLRewriter", ...BROWSER_GLOBALS],
  ...["dir", "env", "file", "path", "require"].map((name) => `import.meta.${name}`),
]);
// Bun has these, but they are newer than every Node that the table is made from.
const NEWEST = ["Uint8Array.fromBase64", "Uint8Array.fromHex", "Math.sumPrecise"];
const MISSING = new Set([...table.missing, ...BUN_ONLY, ...NEWEST]);

export const lastPartOf = (name: string): string => name.slice(name.lastIndexOf(".") + 1);

const methodsOf = (owner: RegExp): Set<string> =>
  new Set(table.missing.filter((name) => owner.test(name)).map(lastPartOf));

export const NEW_METHODS = methodsOf(/^(?:Array|String|Set|Map)\.prototype\./);
export const ITERATOR_HELPERS = methodsOf(/^Iterator\.prototype\./);
/** A name can be missing only if its last part is among these, which spares resolving all the others. */
export const WATCHED_WORDS = new Set([...MISSING].map(lastPartOf));

export const isMissing = (name: string): boolean => MISSING.has(name);

export const isGlobal = (name: string): boolean => name in globalThis && !isMissing(name);

/** Libraries that also run in browsers are full of these, in branches that Node never takes. */
export const isBrowserGlobal = (name: string): boolean => BROWSER_GLOBALS.includes(name) || name === "navigator";

export const isBunOnly = (name: string): boolean => BUN_ONLY.has(name) || /^bun(?::|$)/.test(name);

/** `fs` and `node:fs` both give `node:fs`. Undefined for what is not built into Node 18. */
export function builtinOf(specifier: string): string | undefined {
  const id = specifier.replace(/^node:/, "");
  const needsPrefix = id === specifier && /^test(?:\/|$)/.test(id);
  return Object.hasOwn(EXPORTS, id) && !needsPrefix ? `node:${id}` : undefined;
}

export const BUILTINS: readonly string[] = Object.keys(EXPORTS);

export function hasExport(builtin: string, name: string): boolean {
  return ` ${EXPORTS[builtin.slice("node:".length)]} `.includes(` ${name} `);
}

/** The name of a member, spelt as the table spells it. */
export function memberName(owner: string, member: string): string {
  if (owner === "globalThis" || owner === "global") return member;
  if (!owner.startsWith("node:")) return `${owner}.${member}`;
  if (member === "default") return owner;
  if (owner === "node:process") return `process.${member}`;
  return builtinOf(`${owner}/${member}`) ?? `${owner}.${member}`;
}
