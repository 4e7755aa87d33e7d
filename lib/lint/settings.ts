import * as v from "valibot";
import { SEVERITIES } from "../core/diagnostic.ts";
import { DEFAULT_HOSTS, HOST_IDS } from "../hosts/table.ts";

const count = v.pipe(v.number(), v.integer(), v.minValue(0));

/** The `lint` key of .skillkitrc.json. */
export const lintSettingsSchema = v.strictObject({
  hosts: v.optional(v.pipe(v.array(v.picklist(HOST_IDS)), v.minLength(1)), () => [...DEFAULT_HOSTS]),
  triggerHints: v.optional(v.array(v.string())),
  negativeHints: v.optional(v.array(v.string())),
  descriptionMinChars: v.optional(count, 80),
  bodyLinesWarn: v.optional(count, 400),
  bodyLinesFail: v.optional(count, 500),
  rules: v.optional(v.record(v.string(), v.picklist([...SEVERITIES, "off"])), {}),
});

export type LintSettings = v.InferOutput<typeof lintSettingsSchema>;

export const DEFAULT_LINT_SETTINGS: LintSettings = v.parse(lintSettingsSchema, {});
