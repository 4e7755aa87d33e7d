/** A text is held against this many earlier ones for each of its rare words, which keeps the time linear. */
const MAX_RIVALS = 16;

/** In Thai, Chinese and Japanese, which have no spaces, each character counts as a word. */
const WORD = /[\u0e00-\u0e7f\u3040-\u9fff]|[a-z\d\u00c0-\u0dff\u0e80-\u1fff\uac00-\ud7a3]+/g;

/**
 * Pairs each text with an earlier one whose words are the same to at least `share` (their Jaccard index).
 * Two such texts must have one of their rarest words in common, so only those are indexed.
 */
export function* nearCopies(texts: readonly string[], share: number): Generator<[copy: number, original: number]> {
  const ids = new Map<string, number>();
  const counts: number[] = [];
  const lastSeenIn: number[] = [];
  const sets = texts.map((text, index) => {
    const words: number[] = [];
    for (const word of text.toLowerCase().match(WORD) ?? []) {
      let id = ids.get(word);
      if (id === undefined) {
        id = ids.size;
        ids.set(word, id);
      } else if (lastSeenIn[id] === index) continue;
      lastSeenIn[id] = index;
      counts[id] = (counts[id] ?? 0) + 1;
      words.push(id);
    }
    return words;
  });
  const holders = counts.map((): number[] => []);
  lastSeenIn.fill(-1);
  for (const [index, words] of sets.entries()) {
    for (const word of words) lastSeenIn[word] = index;
    const isNear = (rival: number): boolean => {
      const other = sets[rival] ?? [];
      let common = 0;
      for (const word of other) if (lastSeenIn[word] === index) common++;
      return common >= share * (words.length + other.length - common);
    };
    const rarest = words
      .sort((a, b) => (counts[a] ?? 0) - (counts[b] ?? 0) || a - b)
      .slice(0, Math.floor((1 - share) * words.length + 1e-9) + 1);
    let original: number | undefined;
    for (const word of rarest) original ??= holders[word]?.slice(-MAX_RIVALS).find(isNear);
    if (original !== undefined) yield [index, original];
    else for (const word of rarest) holders[word]?.push(index);
  }
}
