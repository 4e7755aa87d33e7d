// Which flags a script takes, where its text alone can tell. Any sign that flags are made at run time, come from
// another file or are handed on means that it cannot.

export interface ScriptFlags {
  /** Those that the script spells out, with their dashes. */
  readonly declared: readonly string[];
  accepts(flag: string): boolean;
  /** For a flag such as `-x`. Only some kinds of script tell. */
  acceptsLetter?(flag: string): boolean;
}

const QUOTED_FLAG = /(?<=["'`/ ,])--[A-Za-z\d][\w-]*(?=["'`/=]| [<[])/g;
const ANY_FLAG = /--[A-Za-z\d][\w-]*/g;

const flagsIn = (text: string, pattern: RegExp): string[] => [...new Set(text.match(pattern))];
const folded = (text: string): string => text.toLowerCase().replace(/[-_]/g, "");

/** Whether a name in the text, in any style, is that of the flag: `dryRun` or `dry_run` for `--no-dry-run`. */
function nameTest(text: string): (flag: string) => boolean {
  const names = new Set(text.match(/[\w-]+/g)?.map(folded));
  return (flag) => names.has(folded(flag)) || names.has(folded(flag.replace(/^--no-/, "")));
}

export function flagsOfScript(path: string, text: string): ScriptFlags | undefined {
  if (path.endsWith(".py")) return pythonFlags(text);
  if (/\.(?:ba|z)?sh$/.test(path)) return shellFlags(text);
  return /\.[cm]?[jt]s$/.test(path) ? javaScriptFlags(text) : undefined;
}

const PYTHON_OPEN =
  /parse_known|REMAINDER|\bPARSER\b(?! *[=.])|(?<!\b(?:main|parse_args)\()\bsys\.argv\b(?!\[0\]|\))|prefix_chars|parents *=|ignore_unknown_options|allow_extra_args|add_command|add_typer|\bcls *=|token_normalize|\(\w*\.?ArgumentParser\)|\w(?<!\b)ArgumentParser\(/;
/** A script that reads `sys.argv` by hand may also take flags apart, or give them to other code. */
const READS_ANY_FLAG =
  /argparse|subprocess|os\.(?:exec|system)|\.l?strip\(["']-|\[2:\]|["']--?["']|\w\(sys\.argv(?:\[1:\])?[,)](?<!len\(sys\.argv\))/;
const COMPUTED_OPTION = /\b(?:add_argument|add_option|option)\((?!\s*(?:#.*\s*)*(["'])[^"'{%]*\1\s*[,)])/;

function pythonFlags(text: string): ScriptFlags | undefined {
  const declared = flagsIn(text, QUOTED_FLAG);
  if (/["']--[\w-]+["'] (?:not )?in sys\.argv/.test(text) && !READS_ANY_FLAG.test(text))
    return { declared, accepts: nameTest(text) };
  if (PYTHON_OPEN.test(text) || COMPUTED_OPTION.test(text)) return undefined;
  if (/\b(?:Argument|Option)Parser\(/.test(text)) {
    if (!/\.parse_args\(/.test(text) || lendsParser(text)) return undefined;
    const negated = text.includes("BooleanOptionalAction") ? declared.map((flag) => `--no-${flag.slice(2)}`) : [];
    const all = [...declared, ...negated];
    const abbreviates = !/allow_abbrev *= *False/.test(text);
    return {
      declared,
      accepts: (flag) => all.some((one) => (abbreviates ? one.startsWith(flag) : one === flag)),
      acceptsLetter: (flag) => text.includes(`"${flag}`) || text.includes(`'${flag}`),
    };
  }
  if (!/^(?:import|from) (?:click|typer)\b/m.test(text) || hasForeignDecorator(text)) return undefined;
  if (/@click\.(?:command|group)\b/.test(text)) return { declared, accepts: (flag) => declared.includes(flag) };
  if (!/\btyper\.(?:Typer|run)\(/.test(text) || /^from (?!typ)\S+ import .*(?:Opt|Arg)/m.test(text)) return undefined;
  // Typer makes a flag of each parameter.
  const isNamed = nameTest(text);
  return { declared, accepts: (flag) => isNamed(flag) || flag.endsWith("-completion") };
}

const definedIn = (text: string): Set<string> => new Set(text.match(/(?<=\bdef )\w+/g));

/** Whether a parser is passed to a function of another file, which may add to it. */
function lendsParser(text: string): boolean {
  const parsers = new Set(
    text.match(
      /\b\w+(?=(?:: [\w.]+)? *= *[\w.]*(?:ArgumentParser|add_\w*(?:parsers?|group))\(|\.(?:add_argument|parse_args)\()/g,
    ),
  );
  const defined = definedIn(text);
  for (const [, name = "", values = ""] of text.matchAll(/\b(\w+)\((?=([^()]{1,200})[()])/g)) {
    if (!defined.has(name) && values.split(/[,=]/).some((value) => parsers.has(value.trim()))) return true;
  }
  return false;
}

function hasForeignDecorator(text: string): boolean {
  const defined = definedIn(text);
  const names =
    text.match(/(?<=^@)\w+\b(?!\.(?:command|group|callback|option|argument|pass_\w+|version_option)\b)/gm) ?? [];
  return names.some((name) => name !== "dataclass" && !defined.has(name));
}

// The last branch of a `case`, where it refuses what no other took.
const REFUSES_THE_REST =
  /(?:^|;;)[ \t]*(?:-{0,2}\*\|)*-{0,2}\*\)(?:(?!;;|\bif\b|\|\||&&)[\s\S]){0,200}?\b(?:(?:unknown|unrecogni[sz]ed|invalid|unexpected) (?:option|flag|arg|param)|exit [1-9]|die\b)/im;
const CASE_OF_FLAG = /(?:^|;;| in )[ \t]*(?:-\w *\| *)?--[\w-]+(?:=\*)?[|) ]/m;

function shellFlags(text: string): ScriptFlags | undefined {
  const start = text.search(CASE_OF_FLAG);
  if (start === -1 || !REFUSES_THE_REST.test(text.slice(start).split(/\besac\b/, 1)[0] ?? "")) return undefined;
  // Arguments may go to another program, or match a pattern such as --with-*.
  const handsOn = /^(?![ \t]*(?:(?:main|parse\w*|for \w+ in) |#)).*\$\{?[@*]/m.test(text);
  if (handsOn || /--[\w-]+\*|\bgetopt\b/.test(text)) return undefined;
  const declared = flagsIn(text, ANY_FLAG);
  return { declared, accepts: (flag) => declared.includes(flag) };
}

const JAVASCRIPT_OPEN =
  /(?:from|require\(|import\()\s*["']\.|child_process|Bun\.(?:spawn|\$)|execa|minimist|yargs|\bmri\b|strict: *false|allowUnknownOption|(?<!argv)\.(?:slice|substring|substr)\(2\b|\/\^-|["'`]--["'`$] *[+{,]/;

function javaScriptFlags(text: string): ScriptFlags | undefined {
  const declared = flagsIn(text, QUOTED_FLAG);
  const readsFlags =
    /\bparseArgs\(\{|["']commander["']/.test(text) || (text.includes("process.argv") && declared.length > 0);
  return readsFlags && !JAVASCRIPT_OPEN.test(text) ? { declared, accepts: nameTest(text) } : undefined;
}
