import { toJsonSchema } from "@valibot/to-json-schema";
import * as v from "valibot";
import { type ObjectSchema, parseInput } from "./input.ts";

/** One thing that a model can ask for, in no protocol's terms. `Context` is what it works on: a shelf, a sandbox. */
export interface Tool<Context, Output = unknown, Input extends ObjectSchema = ObjectSchema> {
  readonly name: string;
  /** Read by a model, so it stays English. */
  readonly description: string;
  readonly input: Input;
  /** `Output` is a promise for an asynchronous tool. A failure is thrown as a SkillzError, whose hint says what to do. */
  run(context: Context, input: v.InferOutput<Input>): Output;
}

/** Gives `run` the type of its input. Annotate its first parameter to name the context. */
export function defineTool<Context, Output, Input extends ObjectSchema>(
  tool: Tool<Context, Output, Input>,
): Tool<Context, Output, Input> {
  return tool;
}

/** Runs a tool on what a model sent. Input that does not fit throws `invalid_input`, with a hint for the model. */
export function runTool<Context, Output>(tool: Tool<Context, Output>, context: Context, input: unknown): Output {
  return tool.run(context, parseInput(tool.input, input));
}

/** The JSON Schema of a tool's input, as the model SDKs type it. */
export interface ToolParameters {
  type: "object";
  properties: Record<string, object>;
  required: string[];
  [keyword: string]: unknown;
}

/** Upper bounds are checked but not published: llama.cpp makes a grammar of them, which can grow too large to parse. */
function parametersOf(input: ObjectSchema): ToolParameters {
  const { $schema: _, ...parameters } = toJsonSchema(input, { ignoreActions: ["max_length", "max_value"] });
  return parameters as ToolParameters;
}

/** A Standard Schema (standardschema.dev) that can give its JSON Schema, as the MCP and Vercel AI SDKs take it. */
export interface StandardInputSchema {
  readonly "~standard": {
    readonly version: 1;
    readonly vendor: string;
    readonly validate: (value: unknown) => { readonly value: unknown };
    readonly jsonSchema: Readonly<Record<"input" | "output", () => Record<string, unknown>>>;
  };
}

/** An SDK lists this schema but lets any input through. `runTool` checks it, with errors that tell a model what to do. */
export function uncheckedSchema(input: ObjectSchema): StandardInputSchema {
  const convert = (): ToolParameters => parametersOf(input);
  const jsonSchema = { input: convert, output: convert };
  return { "~standard": { version: 1, vendor: "skillz", validate: (value) => ({ value }), jsonSchema } };
}

/** A tool as model APIs take it. */
export function describeTool({ name, description, input }: Omit<Tool<never>, "run">): {
  name: string;
  description: string;
  parameters: ToolParameters;
} {
  return { name, description, parameters: parametersOf(input) };
}

/** A text input, with what a model should know of it. */
export const textInput = (description: string) => v.pipe(v.string(), v.description(description));
