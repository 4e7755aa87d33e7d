import * as v from "valibot";
import { type DiagnosticJson, SEVERITIES } from "../core/diagnostic.ts";
import { LIMITS } from "../core/limits.ts";
import { described, wholeNumber } from "../core/schema-parts.ts";
import { textInput as text } from "./tool.ts";

/** Most inputs have no description: their names say enough, and each word costs every conversation tokens. */
const string = v.string();
/** A name, a description or a message. Listings carry these, so each is limited to the size of a frontmatter. */
const detail = v.pipe(string, v.maxLength(LIMITS.frontmatterBytes));
const whole = (least: number) => wholeNumber(least, Number.MAX_SAFE_INTEGER);

const id = string;
const path = v.optional(string);
const [offset, limit] = [v.optional(whole(0)), v.optional(whole(1))];
const guarded = { base_revision: v.optional(whole(0)), message: v.optional(detail) };

/** A write refuses keys that it does not know: a misspelt `path` or `base_revision` must not widen what it does. */
export const INPUTS = {
  list: v.object({ offset }),
  search: v.object({ query: v.optional(text("The user's request, or keywords."), ""), limit, offset }),
  load: v.object({ id: text("As listed or found, such as pdf-forms."), offset }),
  get: v.object({ id, path, revision: v.optional(described(whole(1), "An earlier one to read.")), offset }),
  edit: v.strictObject({
    id,
    path: text("Such as SKILL.md."),
    old_text: text("Must occur exactly once."),
    new_text: string,
    ...guarded,
    message: v.optional(described(detail, "Why, for the history.")),
  }),
  save: v.strictObject({
    id,
    path: string,
    content: string,
    encoding: v.optional(v.picklist(["base64", "utf8", "utf-8"])),
    executable: v.optional(v.boolean()),
    name: v.optional(detail),
    description: v.optional(detail),
    ...guarded,
    base_revision: v.optional(
      described(whole(0), "The revision you read, so that you overwrite nobody. 0 for a new skill."),
    ),
  }),
  move: v.strictObject({ id, path, new_path: path, new_id: v.optional(id), ...guarded }),
  delete: v.strictObject({ id, path, ...guarded }),
  history: v.object({ id, path, limit, offset }),
  diff: v.object({ id, from: v.optional(whole(0)), to: v.optional(whole(1)), path, offset }),
  revert: v.strictObject({
    version_id: v.optional(whole(1)),
    id: v.optional(id),
    to: v.optional(described(whole(1), "A revision from skill_history.")),
    ...guarded,
  }),
};

const number = v.number();
const more = {
  next_offset: v.optional(number),
  note: v.optional(text("Present where something was left out; says how to get it.")),
};
const warning = v.optional(string);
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
  load: v.object({
    id: string,
    name: string,
    description: string,
    revision: number,
    folder: v.optional(string),
    content: string,
    files: v.array(string),
    more_files: v.optional(number),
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
    warning,
    ...written,
    diagnostics: v.array(diagnostic),
    note: more.note,
  }),
  delete: v.object({ warning, ...written }),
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
        renamed_from: v.optional(string),
        renamed_to: v.optional(string),
        name: v.optional(string),
        description: v.optional(string),
        files: v.array(v.object({ path: string, kind: v.picklist(["added", "modified", "deleted"]) })),
        more_files: v.optional(number),
      }),
    ),
    ...more,
  }),
  diff: v.object({ id: string, from: number, to: number, patch: string, ...more }),
  revert: v.object({ ...written, path: v.optional(string) }),
};
