import * as v from "valibot";

export const NAME_PATTERN = /^[\w.-]+$/;

const text = v.pipe(v.string(), v.trim(), v.nonEmpty());
const tools = v.optional(v.union([v.array(v.string()), v.string()]));

/** A valibot schema, and so a Standard Schema. Keys that it does not name are kept. */
export const skillFrontmatterSchema = v.looseObject({
  name: v.pipe(text, v.regex(NAME_PATTERN)),
  description: text,
  version: v.optional(v.string()),
  license: v.optional(v.string()),
  "argument-hint": v.optional(v.string()),
  "user-invocable": v.optional(v.boolean()),
  "allowed-tools": tools,
  tools,
});

export interface SkillFrontmatter {
  name: string;
  description: string;
  version?: string | undefined;
  license?: string | undefined;
  "argument-hint"?: string | undefined;
  "user-invocable"?: boolean | undefined;
  "allowed-tools"?: string[] | string | undefined;
  tools?: string[] | string | undefined;
  [key: string]: unknown;
}
