/** Whether `text` holds one of the author's own phrases, in any letter case; with none set, whether `usual` matches. */
export function holdsPhrase(text: string, phrases: readonly string[] | undefined, usual: RegExp): boolean {
  if (!phrases) return usual.test(text);
  const folded = text.toLowerCase();
  return phrases.some((phrase) => folded.includes(phrase.toLowerCase()));
}
