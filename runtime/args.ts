import { messageOf, UserInputError } from "./errors.ts";
import { didYouMean } from "./suggest.ts";

export type ArgType = "string" | "number" | "boolean" | "list" | "json";

/** Any string. Naming a literal makes TypeScript infer literals here, so `as const` is optional. */
type Choice = "" | (string & {});

export interface ArgSpec<T = unknown> {
  type: ArgType;
  /** Leaving the argument out is an error, even if it has a default. */
  required?: boolean;
  /** Shown by `--help`. */
  desc?: string;
  default?: string | number | boolean | readonly string[] | T;
  /** The values that a `string`, or each item of a `list`, may have. */
  choices?: readonly Choice[];
}

export type ArgsSchema = Record<string, ArgSpec>;

/** What was typed: only the arguments that were given, unconverted, under their declared names. */
export interface ParsedArgv {
  /** The positionals, starting with the command. */
  _: string[];
  [name: string]: string | boolean | string[];
}

type Chosen<S> = S extends { choices: readonly (infer C)[] } ? C : string;
type Omitted<S> = S extends { required: true } | { default: string } ? never : "";

interface ValueByType<S> {
  string: Chosen<S> | Omitted<S>;
  number: number;
  boolean: boolean;
  list: Chosen<S>[];
  json: S extends { default: infer D } ? ([D] extends [null | undefined] ? unknown : D) : unknown;
}

/** The values that a handler receives for a declaration. */
export type ResolvedArgs<S extends ArgsSchema> = { -readonly [K in keyof S]: ValueByType<S[K]>[S[K]["type"]] };

/** Each argument's occurrences, in order, by declared name. A bare or negated flag is a boolean. */
export type Given = ReadonlyMap<string, readonly (string | boolean)[]>;

/** The meaning of a word as the value of a boolean, if it has one. */
export function booleanOf(word: string): boolean | undefined {
  if (/^(true|1)$/i.test(word)) return true;
  return /^(false|0)$/i.test(word) ? false : undefined;
}

export function resolveArgs(schema: ArgsSchema, given: Given): Record<string, unknown> {
  const declared = Object.entries(schema);
  const missing = declared.filter(([name, spec]) => spec.required && !given.has(name)).map(([name]) => `--${name}`);
  if (missing.length > 0) {
    throw new UserInputError(`Missing required argument${missing.length > 1 ? "s" : ""}: ${missing.join(", ")}`);
  }
  return Object.fromEntries(
    declared.map(([name, spec]) => {
      const typed = given.get(name);
      return [name, typed ? convert(`--${name}`, spec, typed.map(String)) : omitted(spec)];
    }),
  );
}

export function rawArgs(schema: ArgsSchema, given: Given, positionals: string[]): ParsedArgv {
  const entries = [...given].map(([name, typed]) => [
    name,
    typed.length > 1 && schema[name]?.type !== "boolean" ? typed : typed.at(-1),
  ]);
  const raw = { ...Object.fromEntries(entries), _: positionals };
  // An omitted argument named `constructor` must not look given.
  return Object.keys(schema).some((name) => name in Object.prototype) ? Object.setPrototypeOf(raw, null) : raw;
}

function omitted({ type, default: fallback }: ArgSpec): unknown {
  if (Array.isArray(fallback)) return [...fallback];
  return type === "json" ? fallback : (fallback ?? { string: "", number: 0, boolean: false, list: [] }[type]);
}

function convert(flag: string, { type, choices }: ArgSpec, texts: string[]): unknown {
  const last = texts.at(-1) ?? "";
  if (type === "list") return texts.map((text) => toChoice(flag, text, choices));
  if (type === "string") return toChoice(flag, last, choices);
  if (type === "boolean") return booleanOf(last) ?? refuse(flag, "true, false, 1 or 0", last);
  if (texts.length > 1) throw new UserInputError(`${flag} can be given only once.`);
  if (type === "number") return toNumber(flag, last);
  try {
    return JSON.parse(last);
  } catch (error) {
    throw new UserInputError(`${flag} must be valid JSON: ${messageOf(error)}`);
  }
}

function toChoice(flag: string, text: string, choices: readonly string[] | undefined): string {
  if (!choices || choices.includes(text)) return text;
  return refuse(flag, `one of ${choices.join(", ")}`, text, didYouMean(text, choices));
}

function toNumber(flag: string, text: string): number {
  const value = Number(text);
  if (text.trim() === "" || !Number.isFinite(value)) refuse(flag, "a number", text);
  // A long id would be rounded to another id.
  if (/^[+-]?\d+$/.test(text.trim()) && BigInt(text) !== BigInt(value)) {
    refuse(flag, "a number small enough to be held exactly", text);
  }
  return value;
}

function refuse(flag: string, expected: string, text: string, advice = ""): never {
  throw new UserInputError(`${flag} must be ${expected}, but got ${JSON.stringify(text)}.${advice}`);
}
