import { type ArgsSchema, booleanOf, type Given } from "./args.ts";
import { type Flag, findFlag, spellingsOf } from "./flags.ts";
import { didYouMean } from "./suggest.ts";

/** A command line as one declaration reads it. */
export interface Reading {
  given: Given;
  positionals: string[];
  /** The index of the first positional, or the length of the line when there is none. */
  commandAt: number;
  wantsHelp: boolean;
  /** The first mistake. Reading goes on past it, to find the command and `--help`. */
  problem?: { at: number; message: string };
}

interface FlagToken {
  /** The flag as typed, without `=value`. */
  typed: string;
  inline: string | undefined;
  /** Several for `-abc`, and none for a flag that is not declared. */
  flags: Flag[];
}

/** Splits a command line into flags and positionals. Values stay exactly as typed. Never throws. */
export function readArgv(argv: readonly string[], schema: ArgsSchema): Reading {
  const given = new Map<string, (string | boolean)[]>();
  const reading: Reading = { given, positionals: [], commandAt: argv.length, wantsHelp: false };
  const record = (name: string, value: string | boolean): void => {
    if (!given.get(name)?.push(value)) given.set(name, [value]);
  };

  let flagsEnded = false;
  for (let at = 0; at < argv.length; at++) {
    const word = argv[at] ?? "";
    if (word === "--" && !flagsEnded) {
      flagsEnded = true;
      continue;
    }
    const token = flagsEnded ? undefined : flagToken(word, schema);
    if (!token) {
      // "--limit 5" quoted as one word would otherwise pass as a positional that nobody reads.
      if (!flagsEnded && word.startsWith("--")) reading.problem ??= { at, message: unknownFlag(word, schema) };
      else if (reading.positionals.push(word) === 1) reading.commandAt = at;
      continue;
    }

    const { typed, inline, flags } = token;
    if (flags.length === 0) reading.problem ??= { at, message: unknownFlag(typed, schema) };
    const next = flags.length === 1 ? argv[at + 1] : undefined;
    for (const flag of flags) {
      if (flag.kind === "help") {
        reading.wantsHelp = true;
      } else if (flag.kind === "negation") {
        if (inline !== undefined) reading.problem ??= { at, message: `${typed} takes no value.` };
        record(flag.name, false);
      } else if (inline !== undefined) {
        record(flag.name, inline);
      } else if (next !== undefined && takes(flag, next, schema)) {
        record(flag.name, next);
        at++;
      } else if (flag.kind === "value") {
        const message = `--${flag.name} needs a value. Write one that looks like a flag as --${flag.name}=VALUE.`;
        reading.problem ??= { at, message };
      } else {
        // `--force no` must not mean yes. Ahead of the command, the word is the command.
        if (next !== undefined && next !== "--" && reading.positionals.length > 0 && !flagToken(next, schema)) {
          const message = `${typed} must be true, false, 1 or 0, but got ${JSON.stringify(next)}. Put a positional before it, or after --.`;
          reading.problem ??= { at, message };
        }
        record(flag.name, true);
      }
    }
  }
  return reading;
}

/** Reads a word as a flag. `-5`, `-`, `- item` and `--- title` are not flags. */
function flagToken(word: string, schema: ArgsSchema): FlagToken | undefined {
  const match = /^(--?)([^\s=-][^\s=]*)(?:=(.*))?$/s.exec(word);
  if (!match) return undefined;
  const [, dashes = "", name = "", inline] = match;
  const names = dashes === "-" && inline === undefined ? [...name] : [name];
  const flags = names.map((each) => findFlag(schema, each));
  const typed = dashes + name;
  if (
    flags.every((flag) => flag !== undefined) &&
    (flags.length === 1 || flags.every(({ kind }) => kind !== "value"))
  ) {
    return { typed, inline, flags };
  }
  return /^-[\d.]/.test(word) ? undefined : { typed, inline, flags: [] };
}

/** Whether `next` is the flag's value. An unknown `--word` is more likely a typo than a value; `-word` is a value. */
function takes(flag: Flag, next: string, schema: ArgsSchema): boolean {
  if (flag.kind === "switch") return booleanOf(next) !== undefined;
  if (next === "--") return false;
  if (/^-[\d.]/.test(next)) return true;
  const token = flagToken(next, schema);
  return !token || (token.flags.length === 0 && !next.startsWith("--"));
}

function unknownFlag(typed: string, schema: ArgsSchema): string {
  const spellings = Object.keys(schema).flatMap(spellingsOf);
  const negations = Object.entries(schema)
    .filter(([, spec]) => spec.type === "boolean" && typed.startsWith("--no"))
    .flatMap(([name]) => spellingsOf(name).map((spelling) => `--no${spelling.slice(1)}`));
  const known = [...Object.keys(schema).map((name) => spellingsOf(name)[0]), "--help"];
  const advice = didYouMean(typed, [...spellings, ...negations, "--help"]) || ` Flags: ${known.join(", ")}.`;
  return `Unknown flag ${typed}.${advice}`;
}
