import type { Locale } from "../core/locale.ts";

const CODES = {
  bold: [1, 22],
  dim: [2, 22],
  red: [31, 39],
  green: [32, 39],
  yellow: [33, 39],
  cyan: [36, 39],
} as const;

export type Paint = Readonly<Record<keyof typeof CODES, (text: string) => string>>;

/** How a report looks to this reader. */
export interface Style {
  readonly locale: Locale;
  readonly paint: Paint;
}

export function paintOf(colored: boolean): Paint {
  const brush =
    ([on, off]: readonly [number, number]) =>
    (text: string): string =>
      colored ? `\x1b[${on}m${text}\x1b[${off}m` : text;
  return Object.fromEntries(Object.entries(CODES).map(([name, codes]) => [name, brush(codes)])) as Paint;
}

/** Splits a text around the escape sequences that a `Paint` writes, keeping them at the odd indexes. */
export const PAINT_SEQUENCE = new RegExp(`(\x1b\\[(?:${Object.values(CODES).flat().join("|")})m)`);
