/** How many of the runs that were judged did the right thing. */
export interface Tally {
  readonly right: number;
  readonly runs: number;
}

/** The share of right runs before and after a change, where each prompt or task weighs the same. */
export interface Gain {
  /** The prompts or tasks that were judged both times. */
  readonly cases: number;
  readonly before: number;
  readonly after: number;
  readonly gain: number;
  /** The 95% interval of `gain`. */
  readonly low: number;
  readonly high: number;
}

/** With fewer runs on each side, not even a change from none right to all right is beyond noise. */
export const FEWEST_RUNS_TO_COMPARE = 3;

const Z_95 = 1.96;

const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;
const share = ({ right, runs }: Tally): number => right / runs;
/** Thirds do not add up exactly, and a gain of 1e-17 must not count as one. */
const rounded = (value: number): number => Math.round(value * 1e4) / 1e4 || 0;

/**
 * Undefined where no case was judged both times. Runs of one prompt are alike, so the prompts are the sample. The
 * interval is Bonett and Price's for paired proportions: one imagined gain and one imagined loss join the real
 * differences, which keeps a few prompts that happen to agree from passing for certainty.
 */
export function pairedGain(pairs: readonly (readonly [before: Tally, after: Tally])[]): Gain | undefined {
  const judged = pairs.filter((pair) => pair.every(({ runs }) => runs > 0));
  if (judged.length === 0) return undefined;
  const differences = judged.map(([before, after]) => share(after) - share(before));
  const padded = [...differences, 1, -1];
  const centre = mean(padded);
  const margin = Z_95 * Math.sqrt(mean(padded.map((value) => (value - centre) ** 2)) / padded.length);
  return {
    cases: judged.length,
    before: rounded(mean(judged.map(([before]) => share(before)))),
    after: rounded(mean(judged.map(([, after]) => share(after)))),
    gain: rounded(mean(differences)),
    low: rounded(Math.max(-1, centre - margin)),
    high: rounded(Math.min(1, centre + margin)),
  };
}

function choose(from: number, count: number): number {
  let ways = count < 0 || count > from ? 0 : 1;
  for (let taken = 1; taken <= count; taken++) ways = (ways * (from - count + taken)) / taken;
  return ways;
}

/** Whether chance alone would favour the better side this much at most one time in 20: Fisher's one-sided exact test. */
export function isBeyondNoise(a: Tally, b: Tally): boolean {
  const [worse, better] = share(a) < share(b) ? [a, b] : [b, a];
  const right = worse.right + better.right;
  let asLopsided = 0;
  for (let own = better.right; own <= better.runs; own++) {
    asLopsided += choose(better.runs, own) * choose(worse.runs, right - own);
  }
  return 20 * asLopsided <= choose(worse.runs + better.runs, right);
}
