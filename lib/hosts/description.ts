// What hosts put in place of a missing description, and what they take out of one.
import type { DescriptionRule } from "./loader-traits.ts";

function firstThreeLines(body: string): string {
  const lines = body.split("\n").map((line) => line.trim());
  const prose = lines.filter((line) => line !== "" && !line.startsWith("#"));
  return prose.slice(0, 3).join(" ").slice(0, 1024);
}

function firstLine(body: string): string {
  const [line = ""] = body.trimStart().split("\n", 1);
  const text = line.trim().replace(/^#+\s+(?=.+$)/, "");
  return text.length > 100 ? `${text.slice(0, 97)}...` : text || "Skill";
}

export const STAND_INS = { hide: () => "", "first-lines": firstThreeLines, "first-line": firstLine } as const;

// biome-ignore lint/suspicious/noControlCharactersInRegex: a terminal's colour code starts with one.
const TERMINAL_CODE = /\x1b\[[0-?]*[ -/]*[@-~]/g;
/** Captures an emoji whole, since joiners and variation selectors are part of it. Else matches what nobody sees. */
const EMOJI_OR_INVISIBLE =
  /(\p{Emoji}\uFE0F\u20E3?(?:\u200D\p{Emoji}\uFE0F?)*|\p{Extended_Pictographic}\p{Emoji_Modifier}?(?:\u200D\p{Emoji}\p{Emoji_Modifier}?\uFE0F?)+)|[\p{C}\p{Default_Ignorable_Code_Point}\u2028\u2029\u2800]+/gu;

export function withoutInvisible(text: string): string {
  if (!/[^ -~]/.test(text)) return text;
  return text.replace(TERMINAL_CODE, "").replace(EMOJI_OR_INVISIBLE, (_, emoji) => emoji ?? " ");
}

function withoutTags(text: string): string {
  // Past the last `>`, each `<` would search to the end in vain.
  const end = text.lastIndexOf(">") + 1;
  return text.slice(0, end).replace(/<[^>]+>/g, "") + text.slice(end);
}

const REMOVALS = { tags: withoutTags, invisible: withoutInvisible } as const;

export function cleanDescription(description: string, { removes, cutAt }: DescriptionRule): string {
  return (removes ? REMOVALS[removes](description).trim() : description).slice(0, cutAt);
}
