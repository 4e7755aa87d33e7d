import type { CallToolResult, McpServer, StandardSchemaWithJSON } from "@modelcontextprotocol/server";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { toSkillzError } from "../core/errors.ts";
import { type Locale, translate } from "../core/locale.ts";
import type { CurrentShelf } from "../shelf/current.ts";
import { clipForResult } from "../tools/bounds.ts";
import { type ObjectSchema, unknownKeys } from "../tools/input.ts";
import type { ShelfTool } from "../tools/skill-tools.ts";
import { runTool } from "../tools/tool.ts";
import type { Indexing } from "./indexing.ts";

interface ToolOptions {
  readonly currentShelf: CurrentShelf;
  readonly locale: Locale;
  readonly indexing: Indexing;
}

export function registerTool(
  server: McpServer,
  tool: ShelfTool,
  { currentShelf, locale, indexing }: ToolOptions,
): void {
  const { name, title, description, annotations } = tool;
  const schemas = { inputSchema: unchecked(tool.input), outputSchema: toStandardJsonSchema(tool.output) };
  server.registerTool(name, { title, description, annotations, ...schemas }, async (input): Promise<CallToolResult> => {
    try {
      if (tool.needsIndex && indexing.underWay) await indexing.underWay;
      const result = notingIgnored(runTool(tool, { shelf: currentShelf(), locale }, input), tool, input);
      return { content: [{ type: "text", text: JSON.stringify(result) }], structuredContent: result };
    } catch (error) {
      const { code, wording, hint } = toSkillzError(error);
      const sentences = [wording, ...(hint ? [hint] : [])].map((message) => clipForResult(translate(message, locale)));
      // No structuredContent: older clients hold it to the output schema even in an error.
      return { content: [{ type: "text", text: `${sentences.join(" ")} (${code})` }], isError: true };
    }
  });
}

/** Names the inputs that were ignored. A model that sent `file` for `path` would otherwise think it had got that file. */
function notingIgnored(result: Record<string, unknown>, tool: ShelfTool, input: unknown): Record<string, unknown> {
  const ignored = unknownKeys(tool.input, input);
  if (ignored.length === 0) return result;
  const known = Object.keys(tool.input.entries).join(", ");
  const note = `Unknown inputs were ignored: ${clipForResult(ignored.join(", "))}. The inputs are: ${known}.`;
  return { ...result, note: result.note ? `${result.note} ${note}` : note };
}

/** The SDK lists this schema but does not enforce it: `runTool` does, with errors that tell a model what to do. */
function unchecked(schema: ObjectSchema): StandardSchemaWithJSON {
  return { "~standard": { ...toStandardJsonSchema(schema)["~standard"], validate: (value) => ({ value }) } };
}
