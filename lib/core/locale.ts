export const LOCALES = ["en", "zh-CN"] as const;
export type Locale = (typeof LOCALES)[number];

/** Text for a person, in every language. It stays a value until it is printed, so no module holds a locale. */
export interface Message {
  readonly en: string;
  readonly zh: string;
}

export function translate(message: Message, locale: Locale): string {
  return locale === "zh-CN" ? message.zh : message.en;
}

/** For text that has no translation: a path, or another program's own words. */
export function verbatim(text: string): Message {
  return { en: text, zh: text };
}

/** Reads a tag as people and systems write it: `zh`, `zh_CN.UTF-8`, `EN-us`. */
export function parseLocale(tag: string | undefined): Locale | undefined {
  const language = tag
    ?.trim()
    .toLowerCase()
    .split(/[-_.@]/)[0];
  if (language === "zh") return "zh-CN";
  return language === "en" ? "en" : undefined;
}

/** `1 file`, `2 files`. Chinese needs no such help. */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : nouns}`;
}
