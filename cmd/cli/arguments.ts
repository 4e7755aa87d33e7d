// citty parses the command line. This adds what it lacks: it accepts unknown flags and missing values, keeps only
// the last of a repeated flag, and takes any word that starts with a dash for a flag.
import { type ArgsDef, parseArgs } from "citty";
import { UsageError } from "../../lib/core/errors.ts";
import type { Message } from "../../lib/core/locale.ts";
import { closest } from "../../lib/core/suggest.ts";
import type { Flag, Flags, FlagValues } from "./command.ts";

export interface CommandLine<F extends Flags> {
  readonly args: string[];
  readonly flags: FlagValues<F>;
  /** Returned and not thrown, because --locale and --help still count on a bad line. */
  readonly problem: UsageError | undefined;
}

const FLAG_WORD = /^(--?[a-z][^=\s]*)(?:=(.*))?$/is;
/** Put before a word such as `-5` or `--no-op change` to keep it text. No real argument can hold this character. */
const TEXT_MARK = "\0";

const misuse = (wording: Message, hint?: Message): UsageError => new UsageError("bad_usage", wording, { hint });
const unmarked = (word: string): string => word.replace(TEXT_MARK, "");

export const didYouMeanCommand = (words: string): Message => ({
  en: `Did you mean ${words}?`,
  zh: `是否想输入 ${words}？`,
});

export function parseCommandLine<F extends Flags>(argv: readonly string[], declared: F): CommandLine<F> {
  const { words, problem } = checkWords(argv, declared);
  const definition = cittyDefinition(declared);
  // A copy, since citty's own object tries other spellings of each flag that is absent, which slows every start.
  const parsed = { ...parseArgs(words, definition) };
  const flags = Object.entries(declared).map(([name, flag]) => {
    if (!flag.repeatable) return [name, typedValue(name, flag, parsed)];
    const uses = words.flatMap((word, at) => (word === `--${name}` ? [words.slice(at, at + 2)] : []));
    return [name, uses.map((use) => typedValue(name, flag, parseArgs(use, definition)))];
  });
  return { args: parsed._.map(unmarked), flags: Object.fromEntries(flags), problem };
}

/** To citty, `--no-lint` is the switch `lint`, turned off. */
const cittyName = (name: string): string => name.replace(/^no-/, "");

function cittyDefinition(declared: Flags): ArgsDef {
  return Object.fromEntries(
    Object.entries(declared).map(([name, { value }]) => [
      cittyName(name),
      { type: value === undefined ? "boolean" : "string" },
    ]),
  );
}

function typedValue(name: string, flag: Flag, parsed: Readonly<Record<string, unknown>>): unknown {
  const value = parsed[cittyName(name)];
  if (flag.value === undefined) return value === !name.startsWith("no-");
  if (typeof value !== "string") return undefined;
  const text = unmarked(value);
  if (flag.count) return Number(text);
  return flag.choices ? text.toLowerCase() : text;
}

/** The first mistake in the line, and its words as citty can read them: known flags in full, and all else marked. */
function checkWords(argv: readonly string[], declared: Flags): { words: string[]; problem: UsageError | undefined } {
  const words: string[] = [];
  let problem: UsageError | undefined;
  const rest = [...argv];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, typed, attached] = FLAG_WORD.exec(word) ?? [];
    const found = Object.entries(declared).find(([name, { short }]) => typed === `--${name}` || typed === `-${short}`);
    if (word === "--") words.push(...rest.splice(0).map((text) => TEXT_MARK + text));
    else if (typed === undefined) words.push(TEXT_MARK + word);
    else if (!found) problem ??= unknownFlag(typed, declared);
    else {
      const [name, flag] = found;
      const value = attached ?? (isValueFor(flag, rest[0], declared) ? rest.shift() : undefined);
      problem ??= valueProblem(name, flag, value);
      words.push(`--${name}`, ...(flag.value === undefined ? [] : [TEXT_MARK + (value ?? "")]));
    }
  }
  return { words, problem };
}

/** `--cwd --strict` lacks a value, but in `--run --verbose` the second word is for the script. */
function isValueFor(flag: Flag, next: string | undefined, declared: Flags): boolean {
  if (flag.value === undefined || next === undefined || next === "--") return false;
  if (flag.optionalValue) return !Object.keys(declared).some((name) => next.split("=", 1)[0] === `--${name}`);
  return !/^--?[a-z][\w-]*(=|$)/i.test(next);
}

function unknownFlag(typed: string, declared: Flags): UsageError {
  const meant = closest(typed, Object.keys(declared));
  return misuse(
    { en: `Unknown flag ${typed}.`, zh: `未知选项 ${typed}。` },
    meant ? didYouMeanCommand(`--${meant}`) : undefined,
  );
}

function valueProblem(name: string, flag: Flag, value: string | undefined): UsageError | undefined {
  const must = (en: string, zh: string): UsageError => misuse({ en: `--${name} ${en}.`, zh: `--${name} ${zh}。` });
  if (flag.value === undefined) return value !== undefined ? must("takes no value", "不接受值") : undefined;
  if (!value) return flag.optionalValue ? undefined : must(`needs a value: ${flag.value}`, `需要一个值：${flag.value}`);
  if (flag.count && !/^[1-9]\d{0,8}$/.test(value)) {
    return must(`must be a whole number of at least 1, not "${value}"`, `必须是不小于 1 的整数，而不是“${value}”`);
  }
  if (flag.choices && !flag.choices.includes(value.toLowerCase())) {
    const choices = flag.choices.join(", ");
    return must(`must be one of ${choices}, not "${value}"`, `只能是 ${choices} 之一，而不是“${value}”`);
  }
  return undefined;
}

/** Counts the positional arguments against a usage such as `<name> [path]` or `[target…]`. */
export function countProblem(args: readonly string[], usage: string): UsageError | undefined {
  const slots = usage.split(" ").filter(Boolean);
  const missing = slots.filter((slot) => slot.startsWith("<"))[args.length];
  if (missing) return misuse({ en: `Missing ${missing}.`, zh: `缺少参数 ${missing}。` });
  const extra = usage.includes("…") ? undefined : args[slots.length];
  return extra === undefined
    ? undefined
    : misuse({ en: `Unexpected argument "${extra}".`, zh: `多余的参数“${extra}”。` });
}
