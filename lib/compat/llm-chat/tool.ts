import { type SkillzError, toSkillzError } from "../../core/errors.ts";
import { clipForResult } from "../../tools/bounds.ts";
import type { ObjectSchema } from "../../tools/input.ts";
import { describeTool, runTool, type Tool, type ToolParameters } from "../../tools/tool.ts";
import type { Library } from "./library.ts";
import { LIBRARY, type Registry } from "./registry.ts";

export interface ToolResult {
  tool: string;
  result: string;
  status: "success" | "error";
  /** Its `code` is stable. */
  error?: SkillzError;
}

/** llm-chat expects an array. This one has a single item, and repeats that item's fields as its own. */
export type ToolResults = ToolResult[] & ToolResult;

export interface OpenAITool {
  type: "function";
  function: { name: string; description: string; parameters: ToolParameters };
}

/** The tools of a registry answer in plain text. */
export type ChatTool = Tool<Library, string>;

/** Adapts a `Tool` to the shape that llm-chat expects. */
export class SkillTool {
  readonly name: string;
  readonly description: string;
  readonly #registry: Registry;
  readonly #tool: ChatTool;

  constructor(registry: Registry, tool: ChatTool) {
    this.name = tool.name;
    this.description = tool.description;
    this.#registry = registry;
    this.#tool = tool;
  }

  toOpenAI(): OpenAITool {
    const { name, description, parameters } = describeTool(this.#tool);
    const { type, properties, required } = parameters;
    return { type: "function", function: { name, description, parameters: { type, properties, required } } };
  }

  /** Never rejects: a failure is a result that says what to do. */
  async execute(args?: Record<string, unknown>): Promise<ToolResults> {
    const { name, input } = this.#tool;
    try {
      const result = runTool(this.#tool, this.#registry[LIBRARY], respelt(args, input));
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
    result: [error.message, ...(error.hint ? [error.hint.en] : [])].map(clipForResult).join("\n"),
    status: "error",
    error,
  });
}

function resultsOf(result: ToolResult): ToolResults {
  const hidden = Object.fromEntries(Object.entries(result).map(([key, value]) => [key, { value }]));
  return Object.defineProperties([result], hidden) as ToolResults;
}
