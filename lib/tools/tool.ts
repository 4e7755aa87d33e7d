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

/** A tool as model APIs take it, with its input as JSON Schema. */
export function describeTool({ name, description, input }: Omit<Tool<never>, "run">): {
  name: string;
  description: string;
  parameters: Record<string, unknown>;
} {
  const { $schema: _, ...parameters } = toJsonSchema(input);
  return { name, description, parameters };
}

/** A text input, with what a model should know of it. */
export const textInput = (description: string) => v.pipe(v.string(), v.description(description));
