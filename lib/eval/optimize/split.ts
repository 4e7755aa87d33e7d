import { sha256 } from "../../core/files.ts";
import { compareText } from "../../core/paths.ts";
import type { LabelledPrompt } from "../spec/prompts.ts";

const HELD_OUT_SHARE = 0.4;

/** Below this, no result on the held-out prompts is called a gain. */
export const FEWEST_HELD_OUT = 6;
/** The number of prompts that gives that many. */
export const ENOUGH_PROMPTS = 16;

export interface Split {
  /** The proposer is shown these, and the choice is made on them. */
  readonly training: readonly LabelledPrompt[];
  /** These only measure the description that was chosen. */
  readonly heldOut: readonly LabelledPrompt[];
}

/** Prompts that differ only in letter case, spaces or punctuation have the same key. */
export const promptKey = ({ prompt }: Pick<LabelledPrompt, "prompt">): string =>
  prompt.toLowerCase().replace(/[\s\p{P}]/gu, "");

/**
 * Holds out the same share of each label. A hash of the text decides, so the order in the files does not matter, and
 * a second try cannot draw an easier part.
 */
export function splitPrompts(prompts: readonly LabelledPrompt[]): Split {
  const heldKeys = new Set(
    [true, false].flatMap((label) => {
      const keys = [...new Set(prompts.filter(({ expected }) => expected === label).map(promptKey))];
      const shuffled = keys.map((key) => ({ key, hash: sha256(key) })).sort((a, b) => compareText(a.hash, b.hash));
      return shuffled.slice(0, Math.round(keys.length * HELD_OUT_SHARE)).map(({ key }) => key);
    }),
  );
  const isHeld = (prompt: LabelledPrompt): boolean => heldKeys.has(promptKey(prompt));
  return { training: prompts.filter((prompt) => !isHeld(prompt)), heldOut: prompts.filter(isHeld) };
}
