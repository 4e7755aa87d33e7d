import { McpServer } from "@modelcontextprotocol/server";
import { SkillsExtension } from "@modelcontextprotocol/server/ext/skills";
import { toSkillzError } from "../core/errors.ts";
import { type Locale, type Message, verbatim } from "../core/locale.ts";
import { VERSION } from "../core/version.ts";
import { keepCurrent } from "../shelf/current.ts";
import type { Shelf } from "../shelf/shelf.ts";
import { toolsFor } from "../tools/skill-tools.ts";
import { pollChanges } from "./changes.ts";
import { indexInBackground } from "./indexing.ts";
import { skillSource } from "./skill-source.ts";
import { registerTool } from "./tools.ts";

export interface ServerOptions {
  readonly readOnly: boolean;
  /** The language of errors and findings. The tools' descriptions are for a model, and stay English. */
  readonly locale: Locale;
  warn(message: Message): void;
}

const TO_READ =
  "This server holds skills: instructions, with their files, for particular kinds of task. Before you start a task that a skill may cover, call skill_search with the user's request, and load a skill that fits with skill_get.";
const TO_WRITE =
  "When you learn something that a skill should have told you, improve it with skill_save. Every change can be undone with skill_history and skill_revert.";

/** One server for a client of either protocol generation: the tools, and the skills extension. */
export function createServer(shelf: Shelf, { readOnly, locale, warn }: ServerOptions): McpServer {
  const currentShelf = keepCurrent(shelf);
  let stopPolling: (() => void) | undefined;
  const failed = (error: unknown): void => warn(toSkillzError(error).wording);
  const announce = (): void => void server.server.sendResourceListChanged().catch(failed);
  const onListed = (): void => {
    stopPolling ??= pollChanges(currentShelf, announce, failed);
  };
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
  const indexing = indexInBackground(shelf);
  for (const tool of toolsFor(shelf, { readOnly })) registerTool(server, tool, { currentShelf, locale, indexing });
  server.server.onclose = () => {
    indexing.stop();
    stopPolling?.();
  };
  return server;
}
