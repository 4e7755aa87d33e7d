import * as v from "valibot";
import { UsageError } from "../core/errors.ts";
import { described, wholeNumber } from "../core/schema-parts.ts";

/**
 * The top-level keys of .skillkitrc.json that choose and drive a model. The endpoint is not among them: a file in a
 * cloned repository must not decide where a key is sent.
 */
export const modelSettingsEntries = {
  model: v.optional(described(v.pipe(v.string(), v.nonEmpty()), "The model for trigger and run, as --model.")),
  concurrency: v.optional(described(wholeNumber(1, 256), "How many requests may be under way at once.")),
  retries: v.optional(described(wholeNumber(0, 20), "How often a failed request is sent again.")),
  maxTokens: v.optional(described(wholeNumber(16, 1_000_000), "The longest reply, thinking included.")),
  requestSeconds: v.optional(
    described(v.pipe(v.number(), v.gtValue(0), v.maxValue(3600)), "The most time for each attempt at a request."),
  ),
};

export type ModelSettings = {
  readonly [Key in keyof typeof modelSettingsEntries]?: v.InferOutput<(typeof modelSettingsEntries)[Key]>;
};

/** One command uses one model: that of the flags, else the one on which its skills' configurations agree. */
export function settingsFor(configs: readonly ModelSettings[], flags: ModelSettings): ModelSettings {
  const models = [...new Set(configs.flatMap(({ model }) => model ?? []))];
  if (flags.model === undefined && models.length > 1) {
    throw new UsageError(
      "bad_config",
      {
        en: `These skills are configured for different models: ${models.join(", ")}.`,
        zh: `这些技能配置了不同的模型：${models.join("、")}。`,
      },
      { hint: { en: "Choose one with --model, or test them apart.", zh: "请用 --model 指定一个，或分开测试。" } },
    );
  }
  const first = <Key extends keyof ModelSettings>(key: Key): ModelSettings[Key] =>
    [flags, ...configs].find((settings) => settings[key] !== undefined)?.[key];
  return {
    model: first("model"),
    concurrency: first("concurrency"),
    retries: first("retries"),
    maxTokens: first("maxTokens"),
    requestSeconds: first("requestSeconds"),
  };
}
