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

const COMMA: Message = { en: ", ", zh: "、" };

/** A list, in both languages at once. A plain string, such as a path or an id, is the same in both. */
export function joinMessages(parts: readonly (Message | string)[], separator: Message = COMMA): Message {
  const messages = parts.map((part) => (typeof part === "string" ? verbatim(part) : part));
  return { en: messages.map(({ en }) => en).join(separator.en), zh: messages.map(({ zh }) => zh).join(separator.zh) };
}

/** Whole sentences, one after another. Chinese puts no space between them. */
export function joinSentences(...sentences: readonly (Message | undefined)[]): Message {
  return joinMessages(
    sentences.filter((sentence) => sentence !== undefined),
    { en: " ", zh: "" },
  );
}
