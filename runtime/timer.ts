/** `setTimeout` fires at once when given a longer delay than this. */
export const LONGEST_DELAY_MS = 2_147_483_647;
