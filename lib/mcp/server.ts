import { McpServer } from "@modelcontextprotocol/server";
import { SkillsExtension } from "@modelcontextprotocol/server/ext/skills";
import { verbatim } from "../core/locale.ts";
import { VERSION } from "../core/version.ts";
import { toolsFor } from "../tools/skill-tools.ts";
import type { Service } from "./service.ts";
import { skillSource } from "./skill-source.ts";
import { registerTool } from "./tools.ts";

export interface ClientOptions {
  /** This client may not write, even where others may. */
  readonly readOnly?: boolean;
  /** For a protocol whose requests do not say who sends them. */
  readonly clientName?: string | undefined;
  /** The client has seen a listing, and may keep it. */
  onListed(): void;
}

const TO_READ =
  "This server holds skills: instructions for particular kinds of task. Before a task that one may cover, call skill_search with the user's request, and load a skill that fits with skill_load.";
const TO_WRITE =
  "When you learn something that a skill should have told you, improve it with skill_edit, or start a new one with skill_save. Every change can be undone.";

/** One server for a client of either protocol generation: the tools, and the skills extension. */
export function createServer(service: Service, { clientName, onListed, ...client }: ClientOptions): McpServer {
  const { shelf, currentShelf, locale, warn } = service;
  const readOnly = service.readOnly || client.readOnly;
  const skills = new SkillsExtension({
    source: skillSource(currentShelf, { locale, warn, onListed }),
    onWarning: ({ path, message }) => warn(verbatim(`${path}: ${message}`)),
  });
  const server = new McpServer(
    { name: "skillz", version: VERSION },
    {
      capabilities: { tools: { listChanged: false } },
      instructions: readOnly ? TO_READ : `${TO_READ} ${TO_WRITE}`,
      extensions: [skills],
    },
  );
  for (const tool of toolsFor(shelf, { readOnly })) registerTool(server, tool, service, clientName);
  return server;
}
