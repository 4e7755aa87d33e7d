import {
  type CallToolResult,
  CLIENT_INFO_META_KEY,
  type Implementation,
  type McpServer,
  type ServerContext,
  type StandardSchemaWithJSON,
} from "@modelcontextprotocol/server";
import { toStandardJsonSchema } from "@valibot/to-json-schema";
import { oneLine, shorten } from "../core/escape.ts";
import { failureText, runShelfTool, type ShelfTool } from "../tools/shelf-tool.ts";
import { uncheckedSchema } from "../tools/tool.ts";
import type { Service } from "./service.ts";
import { whenUnlocked } from "./unlocked.ts";

export const MAX_NAME_LENGTH = 100;

type Schemas = Record<"inputSchema" | "outputSchema", StandardSchemaWithJSON>;

/** Over HTTP, each request gets a server of its own. */
const schemasByTool = new WeakMap<ShelfTool, Schemas>();

export function registerTool(server: McpServer, tool: ShelfTool, service: Service, clientName?: string): void {
  const { name, title, description, annotations } = tool;
  const { currentShelf, locale, indexing, queueWrite } = service;
  const schemas = schemasByTool.get(tool) ?? {
    inputSchema: uncheckedSchema(tool.input),
    outputSchema: toStandardJsonSchema(tool.output),
  };
  schemasByTool.set(tool, schemas);

  async function call(input: unknown, { mcpReq }: ServerContext): Promise<CallToolResult> {
    const envelope: { [CLIENT_INFO_META_KEY]?: Implementation } | undefined = mcpReq.envelope;
    const client = envelope?.[CLIENT_INFO_META_KEY] ?? server.server.getClientVersion();
    const author = shorten(oneLine(client?.name ?? clientName ?? ""), MAX_NAME_LENGTH) || undefined;
    function run(): Record<string, unknown> {
      // A client that gave up waiting takes its write as not made.
      mcpReq.signal.throwIfAborted();
      return runShelfTool(tool, { shelf: currentShelf(), locale, author }, input);
    }
    try {
      if (tool.needsIndex && indexing.underWay) await indexing.underWay;
      const result = await (annotations.readOnlyHint ? whenUnlocked(run) : queueWrite(run));
      return { content: [{ type: "text", text: JSON.stringify(result) }], structuredContent: result };
    } catch (error) {
      // No structuredContent: older clients hold it to the output schema even in an error.
      return { content: [{ type: "text", text: failureText(error, locale) }], isError: true };
    }
  }

  server.registerTool(name, { title, description, annotations, ...schemas }, call);
}
