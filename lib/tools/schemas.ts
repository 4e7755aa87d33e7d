import * as v from "valibot";
import { type DiagnosticJson, SEVERITIES } from "../core/diagnostic.ts";
import { LIMITS } from "../core/limits.ts";
import { textInput as text } from "./tool.ts";

/** A name, a description or a message. Listings carry these, so each is limited to the size of a frontmatter. */
const detail = (description: string) =>
  v.pipe(v.string(), v.maxLength(LIMITS.frontmatterBytes), v.description(description));
const whole = (least: number, description: string) =>
  v.pipe(v.number(), v.integer(), v.minValue(least), v.maxValue(Number.MAX_SAFE_INTEGER), v.description(description));

const id = text("The skill's id, in lower-case words joined by hyphens, such as pdf-forms.");
const offset = v.optional(whole(0, "Where to go on: the next_offset of the last result."));
const guarded = {
  base_revision: v.optional(
    whole(0, "The revision that you read. If the skill has changed since, nothing is written. 0 means it must be new."),
  ),
  message: v.optional(detail("Why you made this change, in one line. It is kept in the history.")),
};

/** A write refuses keys that it does not know: a misspelt `path` or `base_revision` must not widen what it does. */
export const INPUTS = {
  list: v.object({ offset }),
  search: v.object({
    query: v.optional(text("The user's request or a few keywords, in any language. Empty gives every skill."), ""),
    limit: v.optional(whole(1, "The most results to give.")),
    offset,
  }),
  get: v.object({ id, path: v.optional(text("One file to read, such as references/api.md.")), offset }),
  save: v.strictObject({
    id,
    path: text("The file to write, relative to the skill: SKILL.md, references/api.md, scripts/run.sh."),
    content: text("The whole new content of the file, not a patch."),
    encoding: v.optional(v.pipe(v.picklist(["base64", "utf8", "utf-8"]), v.description("base64 for a binary file."))),
    executable: v.optional(v.pipe(v.boolean(), v.description("Left out, a file keeps the mode that it has."))),
    name: v.optional(detail("The name in listings. Needed for a new skill, unless the frontmatter gives it.")),
    description: v.optional(
      detail("What the skill does and when to load it. Needed for a new skill, unless the frontmatter gives it."),
    ),
    ...guarded,
  }),
  delete: v.strictObject({
    id,
    path: v.optional(text("One file to delete. Left out, the whole skill goes.")),
    ...guarded,
  }),
  history: v.object({
    id,
    path: v.optional(text("Only this file's history.")),
    limit: v.optional(whole(1, "The most entries to give.")),
    offset,
  }),
  revert: v.strictObject({
    version_id: v.optional(whole(1, "The version of one file to bring back, from skill_history.")),
    id: v.optional(text("With `to`: the skill to put back as a whole.")),
    to: v.optional(whole(1, "With `id`: the revision to go back to, from the changes in skill_history.")),
    ...guarded,
  }),
};

const number = v.number();
const string = v.string();
const more = {
  next_offset: v.optional(number),
  note: v.optional(text("Present where something was left out; says how to get it.")),
};
const written = { id: string, revision: number, changed: v.boolean() };

/** Its keys and their types are held to `DiagnosticJson`, so a key added there does not compile until it is here. */
const diagnostic = v.object({
  rule: string,
  severity: v.picklist(SEVERITIES),
  message: string,
  hint: v.optional(string),
  file: string,
  line: number,
  column: number,
  endLine: v.optional(number),
  endColumn: v.optional(number),
  fixable: v.boolean(),
  hosts: v.optional(v.array(string) as v.GenericSchema<readonly string[]>),
} satisfies { [Key in keyof Required<DiagnosticJson>]: v.GenericSchema<unknown, DiagnosticJson[Key]> });

export const OUTPUTS = {
  list: v.object({
    skills: v.array(
      v.object({
        id: string,
        name: string,
        description: string,
        files: v.array(string),
        more_files: v.optional(number),
        updated_at: string,
      }),
    ),
    total: number,
    ...more,
  }),
  search: v.object({
    results: v.array(v.object({ id: string, title: string, summary: string, score: number })),
    ...more,
  }),
  get: v.object({
    id: string,
    name: string,
    description: string,
    revision: number,
    files: v.array(
      v.object({
        path: string,
        content: string,
        encoding: v.optional(v.literal("base64")),
        executable: v.optional(v.literal(true)),
        partial: v.optional(v.object({ offset: number, end: number, size: number })),
      }),
    ),
    omitted: v.optional(v.array(v.object({ path: string, size: number }))),
    ...more,
  }),
  save: v.object({
    ...written,
    diagnostics: v.array(diagnostic),
    note: more.note,
  }),
  delete: v.object(written),
  history: v.object({
    versions: v.array(
      v.object({
        version_id: number,
        path: string,
        replaced_at: string,
        size: number,
        replaced_by: v.optional(number),
      }),
    ),
    changes: v.array(
      v.object({
        revision: number,
        action: v.picklist(["create", "edit", "delete"]),
        created_at: string,
        message: v.optional(string),
        author: v.optional(string),
        name: v.optional(string),
        description: v.optional(string),
        files: v.array(v.object({ path: string, kind: v.picklist(["added", "modified", "deleted"]) })),
        more_files: v.optional(number),
      }),
    ),
    ...more,
  }),
  revert: v.object({ ...written, path: v.optional(string) }),
};
