// The JSON Schemas that editors use, made from the valibot schemas.
import { toJsonSchema } from "@valibot/to-json-schema";
import type * as v from "valibot";
import { CONFIGURABLE_RULE_IDS } from "../lib/core/rule-ids.ts";
import { testFileSchema } from "../lib/eval/spec/schema.ts";
import { configSchema } from "../lib/source/config.ts";
import { lintSettingsSchema } from "../lib/source/lint-settings.ts";

const ruleLevels = lintSettingsSchema.entries.rules.wrapped.pipe[0];

function schemaText(schema: v.GenericSchema, more: object): string {
  const json = toJsonSchema(schema, {
    typeMode: "input",
    // JSON Schema cannot say these. skillz itself still checks them.
    ignoreActions: ["check"],
    // The rule ids are not in the schema, so that a mistyped one stops no command that lints nothing.
    overrideSchema: ({ valibotSchema, jsonSchema }) =>
      valibotSchema === ruleLevels ? { ...jsonSchema, propertyNames: { enum: [...CONFIGURABLE_RULE_IDS] } } : undefined,
  });
  return `${JSON.stringify({ ...json, ...more }, null, 2)}\n`;
}

/** Each file's text by its name. */
export function jsonSchemas(): Record<string, string> {
  return {
    "skillkitrc.schema.json": schemaText(configSchema, {
      title: ".skillkitrc.json",
      allowComments: true,
      allowTrailingCommas: true,
    }),
    "skill-test.schema.json": schemaText(testFileSchema, { title: "SKILL.test.yaml" }),
  };
}
