/** Of one prompt or task. It stands alone, so that `skillz --help` need not load the parsers for it. */
export const MAX_RUNS = 100;
