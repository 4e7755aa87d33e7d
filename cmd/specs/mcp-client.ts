import { afterAll } from "bun:test";
import { Client } from "@modelcontextprotocol/client";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { BINARY, type Scratch } from "./harness.ts";

export const REVISIONS = ["2025-11-25", "2026-07-28"] as const;

/** Call it at the top of a test file. Gives a function that starts `skillz mcp` under the official client. */
export function mcpClients() {
  const clients: Client[] = [];
  afterAll(() => Promise.all(clients.map((client) => client.close())));

  return async (scratch: Scratch, revision: (typeof REVISIONS)[number], args: string[] = []) => {
    const mode = revision === "2026-07-28" ? { pin: revision } : "legacy";
    const client = new Client({ name: "spec", version: "1" }, { versionNegotiation: { mode } });
    const env = Object.fromEntries(
      Object.entries(scratch.env).filter((entry): entry is [string, string] => !!entry[1]),
    );
    const transport = new StdioClientTransport({
      command: BINARY,
      args: ["mcp", ...args],
      cwd: scratch.dir,
      env,
      stderr: "pipe",
    });
    let log = "";
    transport.stderr?.on("data", (text) => {
      log += text;
    });
    clients.push(client);
    await client.connect(transport);
    // The client holds results to the output schemas that it has listed.
    const { tools } = await client.listTools();

    async function run(name: string, input: Record<string, unknown>, isError: boolean) {
      const result = await client.callTool({ name: `skill_${name}`, arguments: input });
      const text = result.content.map((part) => (part.type === "text" ? part.text : "")).join("");
      if (!!result.isError !== isError) throw new Error(`skill_${name} gave ${text}`);
      return { text, data: result.structuredContent };
    }
    return {
      client,
      tools,
      skills: new SkillsClient(client),
      pid: transport.pid,
      log: () => log,
      // biome-ignore lint/suspicious/noExplicitAny: tests reach into results of every shape.
      call: async (name: string, input = {}): Promise<any> => (await run(name, input, false)).data,
      refusal: async (name: string, input = {}) => (await run(name, input, true)).text,
    };
  };
}
