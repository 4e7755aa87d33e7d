import { stem } from "porter2";

const UNSPACED = "\\p{sc=Han}\\p{sc=Hiragana}\\p{sc=Katakana}\\p{sc=Hangul}\\p{sc=Thai}ー";
const RUN = new RegExp(`([${UNSPACED}]+)|(?:(?![${UNSPACED}])[\\p{L}\\p{N}])+(?:#|\\+\\+)?`, "gu");

/** Text as it is compared: no letter case, no accents, no full-width forms. */
export function fold(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .normalize("NFC")
    .toLowerCase();
}

export function termsOf(text: string): string[] {
  const terms: string[] = [];
  for (const [run, unspaced] of fold(text).matchAll(RUN)) {
    if (!unspaced) terms.push(stem(run));
    else if (run.length === 1) terms.push(run);
    else for (let at = 0; at + 1 < run.length; at++) terms.push(run.slice(at, at + 2));
  }
  return terms;
}
