// The skill tools for a program's own agent, in the shapes of the model SDKs. None of those is imported.
import { type SkillzError, toSkillzError } from "../core/errors.ts";
import { keepCurrent } from "../shelf/current.ts";
import type { Shelf } from "../shelf/shelf.ts";
import { noSuchTool, parseArguments } from "./input.ts";
import { failureText, runShelfTool } from "./shelf-tool.ts";
import { toolsFor } from "./skill-tools.ts";
import { describeTool, type StandardInputSchema, type ToolParameters, uncheckedSchema } from "./tool.ts";

export interface SkillToolsOptions {
  /** Leaves out the tools that write. */
  readonly readOnly?: boolean | undefined;
  /** Whom the history names for a write. */
  readonly author?: string | undefined;
}

/** `text` is for the model: the result as JSON, or what went wrong and what to do. */
export type ToolAnswer =
  | { readonly isError: false; readonly text: string; readonly data: Record<string, unknown> }
  | { readonly isError: true; readonly text: string; readonly error: SkillzError };

/** Each list is the `tools` of a request to that API. */
export interface SkillTools {
  /** For Messages. */
  readonly anthropic: { name: string; description: string; input_schema: ToolParameters }[];
  /** For Chat Completions. */
  readonly openai: { type: "function"; function: { name: string; description: string; parameters: ToolParameters } }[];
  readonly openaiResponses: {
    type: "function";
    name: string;
    description: string;
    parameters: ToolParameters;
    strict: false;
  }[];
  /** For the Vercel AI SDK, which runs them itself. */
  readonly vercel: Record<
    string,
    { description: string; inputSchema: StandardInputSchema; execute(input: unknown): Promise<Record<string, unknown>> }
  >;
  /** Runs what the model asked for. The input may be JSON text, as OpenAI gives it. Never rejects. */
  call(name: string, input?: unknown): Promise<ToolAnswer>;
}

export function skillTools(shelf: Shelf, { readOnly, author }: SkillToolsOptions = {}): SkillTools {
  const currentShelf = keepCurrent(shelf);
  const tools = toolsFor(shelf, { readOnly });
  const described = tools.map(describeTool);

  async function call(name: string, input?: unknown): Promise<ToolAnswer> {
    try {
      const tool = tools.find((known) => known.name === name);
      if (!tool)
        throw noSuchTool(
          name,
          tools.map((known) => known.name),
        );
      const context = { shelf: currentShelf(), locale: "en", author } as const;
      const data = runShelfTool(tool, context, typeof input === "string" ? parseArguments(input) : input);
      return { isError: false, text: JSON.stringify(data), data };
    } catch (error) {
      return { isError: true, text: failureText(error, "en"), error: toSkillzError(error) };
    }
  }

  /** The SDK shows the model the message of what is thrown, so that has to hold the hint too. */
  async function execute(name: string, input: unknown): Promise<Record<string, unknown>> {
    const answer = await call(name, input);
    if (answer.isError) throw new Error(answer.text, { cause: answer.error });
    return answer.data;
  }

  return {
    anthropic: described.map(({ parameters, ...rest }) => ({ ...rest, input_schema: parameters })),
    openai: described.map((tool) => ({ type: "function", function: tool })),
    // Strict mode, the default there, would make every optional input required.
    openaiResponses: described.map((tool) => ({ type: "function", ...tool, strict: false })),
    vercel: Object.fromEntries(
      tools.map(({ name, description, input }) => [
        name,
        { description, inputSchema: uncheckedSchema(input), execute: (given: unknown) => execute(name, given) },
      ]),
    ),
    call,
  };
}
