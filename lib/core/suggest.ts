import { distance } from "fastest-levenshtein";
import type { Message } from "./locale.ts";

const fold = (word: string): string => word.toLowerCase().replace(/[-_ ]/g, "");
const sortLetters = (word: string): string => [...word].sort().join("");

/** The known word that `typed` is most likely a slip for, if any is near enough. */
export function closest(typed: string, known: Iterable<string>): string | undefined {
  const folded = fold(typed);
  let best: string | undefined;
  let bound = (folded.length > 5 ? 2 : 1) + 1;
  for (const word of known) {
    const candidate = fold(word);
    if (Math.abs(candidate.length - folded.length) >= bound) continue;
    const edits = distance(folded, candidate);
    // Two swapped letters are two edits, but one slip, and a likelier one than a wrong letter.
    const slips = edits === 2 && sortLetters(folded) === sortLetters(candidate) ? 0.5 : edits;
    // Two edits make any short word out of many a longer one, as "color" out of "cowork".
    if (slips < bound && (slips < 2 || candidate.length > 5)) [best, bound] = [word, slips];
  }
  return best;
}

export const didYouMean = (meant: string): Message => ({ en: `Did you mean "${meant}"?`, zh: `是否想写“${meant}”？` });
