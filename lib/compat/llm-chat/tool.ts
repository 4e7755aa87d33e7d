import { toJsonSchema } from "@valibot/to-json-schema";
import type * as v from "valibot";
import { toSkillzError } from "../../core/errors.ts";
import { type ObjectSchema, parseInput } from "../../tools/tool.ts";
import type { Library } from "./operations.ts";
import { LIBRARY, type Registry } from "./registry.ts";

export interface ToolResult {
  tool: string;
  result: string;
  status: "success" | "error";
  /** A SkillzError, with a stable `code`. */
  error?: unknown;
}

/** llm-chat takes an array. It has one item, whose fields can be read from the array too. */
export type ToolResults = ToolResult[] & ToolResult;

export interface OpenAITool {
  type: "function";
  function: { name: string; description: string; parameters: Record<string, unknown> };
}

export interface Definition<Input extends ObjectSchema = ObjectSchema> {
  readonly name: string;
  readonly description: string;
  readonly input: Input;
  run(library: Library, input: v.InferOutput<Input>): string;
}

export const define = <Input extends ObjectSchema>(definition: Definition<Input>): Definition => definition;

/** What llm-chat asks of a tool. */
export class SkillTool {
  readonly name: string;
  readonly description: string;
  readonly #registry: Registry;
  readonly #definition: Definition;

  constructor(registry: Registry, definition: Definition) {
    this.name = definition.name;
    this.description = definition.description;
    this.#registry = registry;
    this.#definition = definition;
  }

  toOpenAI(): OpenAITool {
    const { name, description, input } = this.#definition;
    const { type, properties, required } = toJsonSchema(input);
    return { type: "function", function: { name, description, parameters: { type, properties, required } } };
  }

  /** Never rejects: a failure is a result that says what to do. */
  async execute(args?: Record<string, unknown>): Promise<ToolResults> {
    const { name, input, run } = this.#definition;
    try {
      const result = run(this.#registry[LIBRARY], parseInput(input, respelt(args, input)));
      return resultsOf({ tool: name, result, status: "success" });
    } catch (error) {
      return failure(name, error);
    }
  }
}

const TYPE_KEYS = ["resourceType", "resource_type"];

/** The tools inherit two spellings of one parameter, so each takes both. */
function respelt(args: Record<string, unknown> | undefined, { entries }: ObjectSchema): unknown {
  if (typeof args !== "object" || args === null) return args;
  const own = TYPE_KEYS.find((key) => key in entries);
  const given = Object.entries(args).filter(([key, value]) => (TYPE_KEYS.includes(key) ? value : value !== undefined));
  return Object.fromEntries(given.map(([key, value]) => [own && TYPE_KEYS.includes(key) ? own : key, value]));
}

export function failure(tool: string, thrown: unknown): ToolResults {
  const error = toSkillzError(thrown);
  return resultsOf({
    tool,
    result: [error.message, ...(error.hint ? [error.hint.en] : [])].join("\n"),
    status: "error",
    error,
  });
}

function resultsOf(result: ToolResult): ToolResults {
  const hidden = Object.fromEntries(Object.entries(result).map(([key, value]) => [key, { value }]));
  return Object.defineProperties([result], hidden) as ToolResults;
}
