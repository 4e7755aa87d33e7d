import { type ArgsDef, parseArgs } from "citty";
import { UsageError } from "../../lib/core/errors.ts";
import type { Message } from "../../lib/core/locale.ts";
import { closest } from "../../lib/core/suggest.ts";
import type { Flag, Flags, FlagValues } from "./command.ts";

export interface Parsed<F extends Flags> {
  readonly args: string[];
  readonly flags: FlagValues<F>;
  /** Returned and not thrown, because --locale and --help still count on a bad line. */
  readonly problem: UsageError | undefined;
}

const misuse = (wording: Message, hint?: Message): UsageError => new UsageError("bad_usage", wording, { hint });

export const didYouMean = (word: string): Message => ({ en: `Did you mean ${word}?`, zh: `是否想输入 ${word}？` });

export function parseArguments<F extends Flags>(argv: readonly string[], declared: F): Parsed<F> {
  const { uses, args, problem } = screen(argv, declared);
  const flags = Object.entries(declared).map(([name, flag]) => {
    // citty keeps only the last of a repeated flag, so it reads each use alone.
    const values = uses.filter((use) => use.name === name).map((use) => readUse(use, flag));
    return [name, combine(flag, values)];
  });
  return { args, flags: Object.fromEntries(flags), problem };
}

interface Use {
  readonly name: string;
  readonly value: string | undefined;
}

/** citty lets unknown flags and missing values pass, so the line is screened before citty sees it. */
function screen(argv: readonly string[], declared: Flags): Omit<Parsed<Flags>, "flags"> & { uses: Use[] } {
  const args: string[] = [];
  const uses: Use[] = [];
  let problem: UsageError | undefined;
  const rest = [...argv];
  for (let word = rest.shift(); word !== undefined; word = rest.shift()) {
    const [, typed, attached] = /^(--?[a-z][^=\s]*)(?:=(.*))?$/is.exec(word) ?? [];
    const found = Object.entries(declared).find(([name, { short }]) => typed === `--${name}` || typed === `-${short}`);
    if (word === "--") args.push(...rest.splice(0));
    else if (typed === undefined) args.push(word);
    else if (!found) problem ??= unknownFlag(typed, declared);
    else {
      const [name, flag] = found;
      const value = attached ?? (takesNext(flag, rest[0], declared) ? rest.shift() : undefined);
      problem ??= valueProblem(name, flag, value);
      uses.push({ name, value });
    }
  }
  return { args, uses, problem };
}

function readUse({ name, value }: Use, flag: Flag): unknown {
  const key = name.replace(/^no-/, "");
  const definition: ArgsDef = { [key]: { type: flag.value === undefined ? "boolean" : "string" } };
  const parsed: Record<string, unknown> = parseArgs(
    [value === undefined ? `--${key}` : `--${key}=${value}`],
    definition,
  );
  return parsed[key];
}

function takesNext(flag: Flag, next: string | undefined, declared: Flags): boolean {
  if (flag.value === undefined || next === undefined || next === "--") return false;
  if (flag.optionalValue) return !Object.keys(declared).some((name) => next.split("=", 1)[0] === `--${name}`);
  return !/^--?[a-z][\w-]*(=|$)/i.test(next);
}

function combine(flag: Flag, values: readonly unknown[]): unknown {
  if (flag.repeatable) return values;
  const last = values.at(-1);
  if (flag.value === undefined) return last === true;
  if (typeof last !== "string") return undefined;
  return flag.count ? Number(last) : flag.choices ? last.toLowerCase() : last;
}

function unknownFlag(typed: string, declared: Flags): UsageError {
  const meant = closest(typed, Object.keys(declared));
  return misuse(
    { en: `Unknown flag ${typed}.`, zh: `未知选项 ${typed}。` },
    meant ? didYouMean(`--${meant}`) : undefined,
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
