import * as v from "valibot";

const whole = (least: number, most: number) => v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(most));

/**
 * The top-level keys of .skillkitrc.json that choose and drive a model. The endpoint is not among them: a file in a
 * cloned repository must not decide where a key is sent.
 */
export const modelSettingsEntries = {
  model: v.optional(v.pipe(v.string(), v.nonEmpty())),
  concurrency: v.optional(whole(1, 256)),
  retries: v.optional(whole(0, 20)),
  /** For each attempt. */
  requestSeconds: v.optional(v.pipe(v.number(), v.gtValue(0), v.maxValue(3600))),
};

export type ModelSettings = {
  readonly [Key in keyof typeof modelSettingsEntries]?: v.InferOutput<(typeof modelSettingsEntries)[Key]>;
};
