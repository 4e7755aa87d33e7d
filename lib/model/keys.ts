// Keeps a model's key out of replies, and out of the programs that skillz starts.
import type { Environment } from "../core/platform.ts";

/** A shorter key is a local server's placeholder, such as `ollama`, which other text may well hold as a word. */
const SECRET = /\S{12,}/;

/** `value`, which is plain JSON, with the key masked in each of its strings. */
export function withoutKey<Json>(value: Json, key: string | undefined): Json {
  if (key === undefined || !SECRET.test(key)) return value;
  return JSON.parse(JSON.stringify(value).replaceAll(JSON.stringify(key).slice(1, -1), "[key]"));
}

/** For the user's own programs, which may need the rest. CI often holds a key under a second name too. */
export function withoutModelKeys(env: Environment): Environment {
  const keys = [env.ANTHROPIC_API_KEY, env.OPENAI_API_KEY].flatMap((key) => key?.match(SECRET) ?? []);
  const isClean = ([name, value]: [string, string | undefined]): boolean =>
    !/^(?:ANTHROPIC|OPENAI)_/i.test(name) && !keys.some((key) => value?.includes(key));
  return Object.fromEntries(Object.entries(env).filter(isClean));
}
