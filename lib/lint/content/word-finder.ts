// Finds many fixed words in a text in one pass, with ASCII letters in either case.
//
// Lint looks for about a hundred words in every file. One regular expression for all of them takes six times as long
// as this, which is a table lookup for each character. The low five bits of three characters in a row make a hash, and
// those bits are the same in both letter cases. For each hash, a table has a bit for every fourth character with which
// some word goes on. Only where that bit is set are the words with that hash compared with the text.

export interface FoundWord {
  readonly word: string;
  readonly offset: number;
}

export interface WordFinder {
  readonly words: ReadonlySet<string>;
  /** In the order of the text. It misses nothing, but may take a sign for one that differs in the bit of letter case. */
  find(text: string): FoundWord[];
}

const HASHED_LENGTH = 3;

const roll = (hash: number, code: number): number => ((hash << 5) | (code & 31)) & 0x7fff;
const hashAt = (text: string, at: number): number =>
  roll(roll(text.charCodeAt(at) & 31, text.charCodeAt(at + 1)), text.charCodeAt(at + 2));

interface Tables {
  readonly byHash: ReadonlyMap<number, readonly string[]>;
  readonly nextBits: Int32Array;
  /** Words too short to hash, such as one Chinese word, go by their exact first character. */
  readonly shortWords: readonly string[];
  readonly startsShortWord: Uint8Array;
}

export function wordFinder(list: readonly string[]): WordFinder {
  const words = new Set(list);
  let tables: Tables | undefined;
  return {
    words,
    find(text) {
      tables ??= tablesFor([...words]);
      return findWords(text, tables);
    },
  };
}

function tablesFor(words: readonly string[]): Tables {
  const byHash = new Map<number, string[]>();
  const nextBits = new Int32Array(0x8000);
  const shortWords = words.filter((word) => word.length < HASHED_LENGTH);
  const startsShortWord = new Uint8Array(0x10000);
  for (const word of shortWords) {
    for (const form of [word.toLowerCase(), word.toUpperCase()]) startsShortWord[form.charCodeAt(0)] = 1;
  }
  for (const word of words.filter(({ length }) => length >= HASHED_LENGTH)) {
    const hash = hashAt(word, 0);
    byHash.set(hash, [...(byHash.get(hash) ?? []), word]);
    nextBits[hash] = (nextBits[hash] ?? 0) | (word.length > HASHED_LENGTH ? 1 << word.charCodeAt(HASHED_LENGTH) : -1);
  }
  return { byHash, nextBits, shortWords, startsShortWord };
}

/** The hot loop, kept small so that the engine compiles it early. */
function likelyStarts(text: string, nextBits: Int32Array, startsShortWord: Uint8Array): number[] {
  const starts: number[] = [];
  for (let at = 0, hash = 0; at < text.length; at++) {
    const code = text.charCodeAt(at);
    if ((nextBits[hash] ?? 0) & (1 << code)) starts.push(Math.max(0, at - HASHED_LENGTH));
    if (startsShortWord[code] === 1) starts.push(at);
    hash = roll(hash, code);
  }
  // A word of three characters may end the text.
  starts.push(Math.max(0, text.length - HASHED_LENGTH));
  return starts;
}

function findWords(text: string, { byHash, nextBits, shortWords, startsShortWord }: Tables): FoundWord[] {
  const found: FoundWord[] = [];
  for (const offset of likelyStarts(text, nextBits, startsShortWord)) {
    for (const word of byHash.get(hashAt(text, offset)) ?? [])
      if (standsAt(text, offset, word)) found.push({ word, offset });
    if (startsShortWord[text.charCodeAt(offset)] !== 1) continue;
    for (const word of shortWords) if (standsAt(text, offset, word)) found.push({ word, offset });
  }
  return found.sort((a, b) => a.offset - b.offset);
}

function standsAt(text: string, start: number, word: string): boolean {
  for (let at = 0; at < word.length; at++) {
    if ((text.charCodeAt(start + at) | 32) !== (word.charCodeAt(at) | 32)) return false;
  }
  return true;
}
