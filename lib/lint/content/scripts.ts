import { posix } from "node:path";
import { tokenizer, tokTypes } from "acorn";
import { parse } from "jsonc-parser";
import type { Range } from "../../core/diagnostic.ts";
import { parentsOf } from "../../core/paths.ts";
import { isSample } from "../../source/folder-kinds.ts";
import type { RuleContext } from "../context.ts";
import { sharedAnalysis } from "../context.ts";
import { documentsOf, entryOf, type TextDocument } from "./documents.ts";
import { inventoryOf } from "./inventory.ts";
import { invocationOf, type Mention, mentionsOf } from "./mentions.ts";
import { lineBefore } from "./surroundings.ts";

export interface ScriptImport {
  readonly specifier: string;
  readonly range: Range;
  readonly form: "import" | "require";
  /** Inside a `try`, so the script can do without it. */
  readonly guarded: boolean;
}

export interface PackageDeclarations {
  readonly type?: unknown;
  readonly dependencies?: object;
  readonly devDependencies?: object;
  readonly engines?: { readonly node?: unknown };
}

const IMPORT = /(?<![\w$.])(?:(require)\s*\(\s*|import\s*(?:\(\s*)?|from\s*)(["'])/g;
const TYPE_IMPORT = /\b(?:import|export)\s+type\s[^"';]*$/;

/** A JavaScript or TypeScript file that Node is meant to run as it is shipped. It is tokenized only on demand. */
export class Script {
  readonly file: string;
  readonly text: string;
  /** The nearest one that ships. */
  readonly packageJson: PackageDeclarations | undefined;
  #code: string | undefined;

  constructor({ file, text }: TextDocument, packageJson: PackageDeclarations | undefined) {
    this.file = file;
    this.text = text;
    this.packageJson = packageJson;
  }

  /** The text at the same offsets, with comments and the insides of literals blanked out. */
  get code(): string {
    this.#code ??= codeOf(this.text);
    return this.#code;
  }

  /** The imports that `wanted` picks. Text in comments and strings imports nothing. */
  imports(wanted: (specifier: string, form: ScriptImport["form"]) => boolean): ScriptImport[] {
    const { text } = this;
    const found: ScriptImport[] = [];
    let isGuarded: ((offset: number) => boolean) | undefined;
    for (const { 0: opening, 1: required, 2: quote = "", index } of text.matchAll(IMPORT)) {
      const start = index + opening.length;
      const [, specifier, closing] = /^([^\s"'`]+)(["'])(?!\s*\+)/.exec(text.slice(start, start + 256)) ?? [];
      const form = required ? "require" : "import";
      if (!specifier || closing !== quote || !wanted(specifier, form) || !this.code.startsWith(opening, index))
        continue;
      if (TYPE_IMPORT.test(this.code.slice(Math.max(0, index - 500), index))) continue;
      isGuarded ??= tryTracker(this.code);
      found.push({ specifier, form, range: [start, start + specifier.length], guarded: isGuarded(index) });
    }
    return found;
  }
}

function codeOf(text: string): string {
  const parts: string[] = [];
  let done = 0;
  const blank = (start: number, end: number): void => {
    parts.push(text.slice(done, start), " ".repeat(end - start));
    done = end;
  };
  try {
    const onComment = (_block: boolean, _text: string, start: number, end: number): void => blank(start, end);
    for (const { type, start, end } of tokenizer(text, { ecmaVersion: "latest", onComment })) {
      if (type === tokTypes.string) blank(start + 1, end - 1);
      else if (type === tokTypes.template || type === tokTypes.regexp) blank(start, end);
    }
    return parts.join("") + text.slice(done);
  } catch {
    // Past syntax that is not JavaScript, such as a decorator, code cannot be told from text.
    return parts.join("");
  }
}

/** Says whether an offset lies in a `try` block. Offsets must be asked for in order. */
function tryTracker(code: string): (offset: number) => boolean {
  const braces = code.matchAll(/\btry\s*\{|[{}]/g);
  const open: boolean[] = [];
  let next = braces.next().value;
  return (offset) => {
    for (; next && next.index < offset; next = braces.next().value) {
      if (next[0] === "}") open.pop();
      else open.push(next[0] !== "{" || open.at(-1) === true);
    }
    return open.at(-1) === true;
  };
}

const JAVASCRIPT = /(?<!\.d|\.min|\.config)\.[cm]?[jt]s$/;
// These fetch what is missing, and take both kinds of module.
const OTHER_RUNTIME = /\b(?:bunx?|deno|osascript|k6|mongosh)\b/;

export const scriptsOf = sharedAnalysis((context): readonly Script[] => {
  const documents = documentsOf(context);
  const candidates = documents.filter(({ file }) => JAVASCRIPT.test(file));
  if (candidates.length === 0) return [];
  const entry = entryOf(context);
  const commands = new Map(runsOf(context).map(({ mention }) => [mention.path, lineBefore(entry.text, mention.start)]));
  const runners = [...commands].filter(([path]) => JAVASCRIPT.test(path)).map(([, command]) => command);
  const avoidsNode = runners.length > 0 && runners.every((command) => OTHER_RUNTIME.test(command));
  const packages = new Map<string, PackageDeclarations>();
  for (const { file, text } of documents) {
    if (posix.basename(file) === "package.json") packages.set(posix.dirname(file), parse(text) ?? {});
  }
  return candidates.flatMap((document) => {
    const { file, text } = document;
    const command = commands.get(file);
    if (command === undefined && (avoidsNode || !/^(?:scripts|bin)\//.test(file) || isSample(file))) return [];
    if (OTHER_RUNTIME.test(`${command} ${/^#!.*/.exec(text)}`)) return [];
    if (command === undefined && file.endsWith("ts") && /\b(?:bun|deno)\b/.test(entry.text)) return [];
    const folder = [...parentsOf(file), "."].find((parent) => packages.has(parent));
    return new Script(document, packages.get(folder ?? ""));
  });
});

export interface ScriptRun {
  readonly mention: Mention;
  /** With no interpreter named. */
  readonly direct: boolean;
}

/** Each place where the body has an agent run one of the skill's files. */
export const runsOf = sharedAnalysis((context: RuleContext): readonly ScriptRun[] =>
  mentionsOf(context).flatMap((mention) => {
    const invocation = inventoryOf(context).has(mention.path) && invocationOf(entryOf(context), mention);
    return invocation ? { mention, direct: invocation === "direct" } : [];
  }),
);

const NODE_VERSION = /\bnode(?:\.?js)?[\s*`(:]{0,4}(?:version )?(?:>=?|≥|\^|@)? ?v?(\d\d)\b/gi;

/** The major version of Node that the skill says it needs, or else 18. */
export function statedNodeOf({ manifest }: RuleContext, { packageJson }: Script): number {
  const words = `${manifest.text} node ${packageJson?.engines?.node}`;
  return Array.from(words.matchAll(NODE_VERSION), ([, major]) => Number(major)).reduce((a, b) => Math.max(a, b), 18);
}
