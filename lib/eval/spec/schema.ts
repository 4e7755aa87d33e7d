// The shape of SKILL.test.yaml. Editors get it as a JSON Schema, and the readers take their lists of keys from it.
// They check the values themselves, since they can then name every mistake with its line and a way out.

import * as v from "valibot";
import { wholeNumber } from "../../core/schema-parts.ts";

/** Of one prompt or task. */
export const MAX_RUNS = 100;
export const MAX_TURNS = 200;
export const MAX_TASK_SECONDS = 3600;

/** A key that may be left out, or left with no value. */
const key = <Schema extends v.GenericSchema>(schema: Schema, description: string) =>
  v.optional(v.pipe(v.nullable(schema), v.description(description)));

const text = v.pipe(v.string(), v.nonEmpty());
const share = v.pipe(v.number(), v.minValue(0), v.maxValue(1));
const knownFailure = key(v.boolean(), "It is known to fail, and fails nothing else.");

const prompts = v.array(
  v.union([
    text,
    v.looseObject({
      prompt: key(text, "What the user types."),
      known_failure: knownFailure,
      model_written: key(v.boolean(), "A model wrote it."),
    }),
  ]),
);

export const triggeringSchema = v.strictObject({
  should_activate: key(prompts, "Prompts that should load the skill."),
  should_not_activate: key(prompts, "Prompts that should not. Near misses tell the most."),
  runs: key(wholeNumber(1, MAX_RUNS), "How often each prompt is tried."),
  threshold: key(
    v.pipe(v.number(), v.gtValue(0), v.maxValue(1)),
    "The share of a prompt's runs that must load the skill for it to count as loaded.",
  ),
  min_precision: key(share, "The least share of loads that must be right."),
  min_recall: key(share, "The least share of should_activate that must load the skill."),
});

export const inputFileSchema = v.strictObject({
  path: text,
  from: key(text, "A file or folder of the skill to copy."),
  content: key(v.string(), "The file's text."),
});

const headers = v.record(v.string(), v.union([v.string(), v.number()]));

export const cannedReplySchema = v.strictObject({
  url: v.pipe(text, v.description("The address that is answered. A * in its path matches anything.")),
  method: key(text, "Only this method is answered."),
  request_headers: key(headers, "Headers that the request must have."),
  status: key(wholeNumber(200, 599), "By default 200."),
  headers: key(headers, "The reply's headers."),
  json: key(v.unknown(), "The reply, as JSON."),
  text: key(v.string(), "The reply, as text."),
  file: key(text, "The file of the skill that holds the reply."),
});

export const conditionSchema = v.strictObject({
  reply_contains: key(text, "The agent's last reply holds this text."),
  reply_matches: key(text, "The agent's last reply matches this regular expression."),
  file_exists: key(text, "This file exists afterwards."),
  file_contains: key(v.strictObject({ path: text, text }), "The file holds the text."),
  file_matches: key(v.strictObject({ path: text, pattern: text }), "The file matches the regular expression."),
  ran: key(text, "The agent ran this command or script."),
  ran_matches: key(text, "The agent ran a command that matches this regular expression."),
  command: key(text, "This command succeeds afterwards."),
  rubric: key(text, "The agent's work meets this, as a model judges it."),
});

const checkSchema = v.strictObject({ ...conditionSchema.entries, not: key(conditionSchema, "This check must fail.") });

export const taskSchema = v.strictObject({
  name: key(text, "For reports, and for --task."),
  prompt: v.pipe(text, v.description("What the user asks for.")),
  files: key(v.array(v.union([text, inputFileSchema])), "What lies in the task's folder at the start."),
  setup: key(v.union([text, v.array(text)]), "Commands that run before the agent starts."),
  env: key(v.record(v.string(), v.string()), "Variables for the task's commands."),
  http: key(v.array(cannedReplySchema), "Canned replies to HTTP requests."),
  checks: v.pipe(v.array(checkSchema), v.nonEmpty(), v.description("What must hold afterwards. Each has one key.")),
  max_turns: key(wholeNumber(1, MAX_TURNS), "The most turns that the agent may take."),
  timeout_seconds: key(wholeNumber(1, MAX_TASK_SECONDS), "The most time that it may take."),
  known_failure: knownFailure,
});

export const testFileSchema = v.strictObject({
  skill: key(text, "Always the SKILL.md beside this file."),
  test: key(text, "The command that runs the skill's own tests."),
  triggering: key(triggeringSchema, "For skillz trigger: when the skill should load."),
  tasks: key(v.array(taskSchema), "For skillz run: what the skill should get done."),
});

export const keysOf = ({ entries }: { readonly entries: object }): string[] => Object.keys(entries);
