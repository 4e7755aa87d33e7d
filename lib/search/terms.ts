import { stem as stemEnglish } from "porter2";

/** A word's stem; or, in a script without spaces, a number made of one or two characters, which is quicker. */
export type Term = string | number;

const CODE_POINTS = 0x110000;

/** Words that shape a request and say nothing of its topic. Descriptions seldom use them, so they would look rare. */
const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about after all also am an and any are as at be been before being both but by can could d did do does doing don
  each for from had has have he her here him his how i if in into is it its just ll m me my need no not of on only or
  our please re s she should so some such t than that the their them then there these they this those to too us ve
  very want was we were what when where which while who why will with would you your
  а бы в вы да для до же за и из или к как мне мой мы на не но о от по пожалуйста с то у что это я`.split(/\s+/),
);

const UNSPACED_RUNS = ["\\p{sc=Han}", "\\p{sc=Katakana}ー", "\\p{sc=Hiragana}", "\\p{sc=Hangul}", "\\p{sc=Thai}"];
const UNSPACED = new RegExp(`[${UNSPACED_RUNS.join("")}]`, "u");
const SPACED_LETTER = `(?!${UNSPACED.source})[\\p{L}\\p{M}\\p{N}]`;
const WORD = new RegExp(
  `${UNSPACED_RUNS.map((script) => `[${script}]+`).join("|")}|[A-Za-z]#(?!\\d)|(?:${SPACED_LETTER})+(?:\\+\\+)?`,
  "gu",
);
const CAMEL_HUMP = /(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/u;
const JAPANESE_PARTICLE = /^\p{sc=Hiragana}{1,2}$/u;
/** Of nouns, adjectives and the commonest forms of verbs. */
const RUSSIAN_ENDING =
  /(?<=[а-я]{3})(?:и?[ая]ми?|и?[ая]х|[ое](?:го|му|[вм])|[ыи](?:ми?|х)|[аеия]?ть|[аеиуюя]т|[аеиоуыюяйь]{1,3})(?:ся)?$/;
const ACCENTS = /[\u0300-\u036f]/g;
/** No writing piles up more marks, and normalizing a pile takes quadratic time. */
const PILE_OF_MARKS = /([\p{M}\uff9e\uff9f]{30})[\p{M}\uff9e\uff9f]+/gu;

export function normalized(text: string, form: "NFKC" | "NFKD"): string {
  return text.replace(PILE_OF_MARKS, "$1").normalize(form);
}

function withoutAccents(text: string): string {
  return normalized(text, "NFKD").replace(ACCENTS, "");
}

/**
 * Text as substrings are compared: no letter case, accents or full-width forms, and one space between words.
 * It ends in upper case because lowering a Greek sigma depends on the letter after it.
 */
export function fold(text: string): string {
  return withoutAccents(text)
    .toLowerCase()
    .toUpperCase()
    .replace(/[\s_-]+/g, " ")
    .trim();
}

/** Scripts that leave no space between words are matched by overlapping pairs of characters. */
function addCharacterPairs(run: string, terms: Term[]): void {
  if (JAPANESE_PARTICLE.test(run)) return;
  let previous = 0;
  for (let at = 0; at < run.length; at += previous > 0xffff ? 2 : 1) {
    const character = run.codePointAt(at) ?? 0;
    if (at > 0) terms.push(previous * CODE_POINTS + character);
    previous = character;
  }
  if (run.length === (previous > 0xffff ? 2 : 1)) terms.push(previous);
}

function stem(word: string): string {
  if (/[а-яё]/.test(word)) return word.replaceAll("ё", "е").replace(RUSSIAN_ENDING, "");
  return stemEnglish(withoutAccents(word));
}

function stems(word: string): string[] {
  const parts = word.split(CAMEL_HUMP);
  return (parts.length > 1 ? [word, ...parts] : parts)
    .map((part) => part.toLowerCase())
    .filter((part) => !STOP_WORDS.has(part))
    .map(stem)
    .filter((term) => term !== "");
}

/** The terms of a text, in order. */
export function termsOf(text: string): Term[] {
  const terms: Term[] = [];
  for (const word of normalized(text, "NFKC").match(WORD) ?? []) {
    if (UNSPACED.test(word)) addCharacterPairs(word, terms);
    else terms.push(...stems(word));
  }
  return terms;
}
