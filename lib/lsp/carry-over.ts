// In a large skill or a plugin, a keystroke is judged by its file alone. What the other files add to that is carried
// over from the last pause, so that no finding blinks while one types.
import type { Range } from "../core/diagnostic.ts";
import type { EditorFinding } from "./findings.ts";

/** How the findings with all files read differ from those of one file alone, for one text of that file. */
export interface Difference {
  readonly text: string;
  readonly added: readonly EditorFinding[];
  /** The keys of those that the other files take away. */
  readonly dropped: ReadonlySet<string>;
}

const keyOf = ({ rule, severity, message }: EditorFinding): string => `${rule} ${severity} ${message.en}`;

export function differenceOf(
  path: string,
  text: string,
  all: readonly EditorFinding[],
  alone: readonly EditorFinding[],
): Difference {
  const keysOf = (findings: readonly EditorFinding[]) =>
    new Set(findings.filter((one) => one.path === path).map(keyOf));
  const [inAll, inAlone] = [keysOf(all), keysOf(alone)];
  return {
    text,
    added: all.filter((finding) => finding.path !== path || !inAlone.has(keyOf(finding))),
    dropped: new Set([...inAlone].filter((key) => !inAll.has(key))),
  };
}

/** A carried finding moves with its text, and goes once that text is edited. */
export function carryOver(
  path: string,
  text: string,
  alone: readonly EditorFinding[],
  { text: earlier, added, dropped }: Difference,
): EditorFinding[] {
  const fresh = alone.filter((finding) => finding.path === path && !dropped.has(keyOf(finding)));
  const freshKeys = new Set(fresh.map(keyOf));
  const move = rangeMover(earlier, text);
  const carried = added.flatMap((finding) => {
    if (finding.path !== path) return finding;
    const range = finding.range && move(finding.range);
    // Its fix was made for the earlier text.
    return freshKeys.has(keyOf(finding)) || (finding.range && !range) ? [] : { ...finding, range, fix: undefined };
  });
  return [...fresh, ...carried];
}

/** Takes all that lies between the two texts' common start and their common end as edited. */
function rangeMover(before: string, after: string): (range: Range) => Range | undefined {
  const shorter = Math.min(before.length, after.length);
  let [head, tail] = [0, 0];
  while (head < shorter && before[head] === after[head]) head++;
  while (head + tail < shorter && before.at(-1 - tail) === after.at(-1 - tail)) tail++;
  const shift = after.length - before.length;
  return ([start, end]) =>
    end <= head ? [start, end] : start >= before.length - tail ? [start + shift, end + shift] : undefined;
}
