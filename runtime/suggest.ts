/** " Did you mean …?" for the candidate that `typed` most likely stands for, or "" when none is close. */
export function didYouMean(typed: string, candidates: readonly string[]): string {
  const word = comparable(typed);
  let best: string | undefined;
  let bestCost = Math.max(1, Math.floor(word.length / 3)) + 1;
  for (const candidate of candidates) {
    const other = comparable(candidate);
    const isAbbreviation = word !== "" && other !== word && other.startsWith(word);
    if (!isAbbreviation && Math.abs(word.length - other.length) >= bestCost) continue;
    const cost = isAbbreviation ? 1.5 : editDistance(word, other);
    // Replacing every letter is no typo: `-x` does not mean `-v`.
    if (cost < bestCost && (isAbbreviation || cost < word.length)) [best, bestCost] = [candidate, cost];
  }
  return best === undefined ? "" : ` Did you mean ${best}?`;
}

function comparable(word: string): string {
  return word.replace(/^-+/, "").toLowerCase();
}

/** Insertions, deletions, replacements and swaps of two neighbours each count as one. */
function editDistance(a: string, b: string): number {
  let older: number[] = [];
  let above = Array.from({ length: b.length + 1 }, (_, column) => column);
  for (let i = 0; i < a.length; i++) {
    const row = [i + 1];
    for (let j = 0; j < b.length; j++) {
      const swap = a[i] === b[j - 1] && a[i - 1] === b[j] ? older[j - 1] : undefined;
      const edit = Math.min(row[j] ?? 0, above[j + 1] ?? 0, swap ?? Infinity) + 1;
      row.push(Math.min(edit, (above[j] ?? 0) + (a[i] === b[j] ? 0 : 1)));
    }
    [older, above] = [above, row];
  }
  return above[b.length] ?? 0;
}
