/** A text is held against this many earlier ones for each of its rare words, which keeps the time linear. */
const MOST_RIVALS = 16;

/** In Thai, Chinese and Japanese, which have no spaces, each character counts as a word. */
const WORD = /[\u0e00-\u0e7f\u3040-\u9fff]|[a-z\d\u00c0-\u0dff\u0e80-\u1fff\uac00-\ud7a3]+/g;

/**
 * Pairs each text with an earlier one whose words are the same to at least `share` (their Jaccard index).
 * Two such texts must have one of their rarest words in common, so only those are indexed.
 */
export function* nearCopies(texts: readonly string[], share: number): Generator<[copy: number, original: number]> {
  const ids = new Map<string, number>();
  const counts: number[] = [];
  const sets = texts.map((text) =>
    [...new Set(text.toLowerCase().match(WORD))].map((word) => {
      const id = ids.get(word) ?? ids.size;
      ids.set(word, id);
      counts[id] = (counts[id] ?? 0) + 1;
      return id;
    }),
  );
  const holders: number[][] = [];
  const lastSeenIn = new Int32Array(ids.size).fill(-1);
  for (const [index, words] of sets.entries()) {
    for (const word of words) lastSeenIn[word] = index;
    const isNear = (other: readonly number[] = []): boolean => {
      const common = other.reduce((sum, word) => sum + Number(lastSeenIn[word] === index), 0);
      return common >= share * (words.length + other.length - common);
    };
    const rarest = words
      .sort((a, b) => (counts[a] ?? 0) - (counts[b] ?? 0) || a - b)
      .slice(0, Math.floor((1 - share) * words.length + 1e-9) + 1);
    const original = rarest.flatMap((word) => holders[word]?.slice(-MOST_RIVALS) ?? []).find((at) => isNear(sets[at]));
    if (original !== undefined) yield [index, original];
    else for (const word of rarest) holders[word] = [...(holders[word]?.slice(-MOST_RIVALS) ?? []), index];
  }
}
