import { afterAll } from "bun:test";
import { Client, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { SkillsClient } from "@modelcontextprotocol/client/ext/skills";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { BINARY, type Scratch, waitFor } from "./harness.ts";

export const REVISIONS = ["2025-11-25", "2026-07-28"] as const;
type Revision = (typeof REVISIONS)[number];

/** Gives a function that puts the official client on a transport. The clients are closed after the file's tests. */
function clientsOfThisFile() {
  const clients: Client[] = [];
  afterAll(() => Promise.all(clients.map((client) => client.close())));

  return async (transport: Transport, revision: Revision, name = "spec") => {
    const mode = revision === "2026-07-28" ? { pin: revision } : "legacy";
    const client = new Client({ name, version: "1" }, { versionNegotiation: { mode } });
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
      // biome-ignore lint/suspicious/noExplicitAny: tests reach into results of every shape.
      call: async (name: string, input = {}): Promise<any> => (await run(name, input, false)).data,
      refusal: async (name: string, input = {}) => (await run(name, input, true)).text,
    };
  };
}

/** Call it at the top of a test file. Gives a function that starts `skillz mcp` under the official client. */
export function mcpClients() {
  const connect = clientsOfThisFile();
  return async (scratch: Scratch, revision: Revision, args: string[] = []) => {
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
    return { ...(await connect(transport, revision)), pid: transport.pid, log: () => log };
  };
}

/** The same, for a server that `startHttpServer` started. */
export function httpClients() {
  const connect = clientsOfThisFile();
  return (url: string, revision: Revision, { name, token }: { name?: string; token?: string } = {}) => {
    const headers: Record<string, string> = token ? { authorization: `Bearer ${token}` } : {};
    return connect(new StreamableHTTPClientTransport(new URL(url), { requestInit: { headers } }), revision, name);
  };
}

/** `skillz mcp --http` on a free port of loopback. */
export async function startHttpServer(scratch: Scratch, args: string[] = [], env: Record<string, string> = {}) {
  const server = scratch.start(["mcp", "--http", "0", ...args], { env });
  const url = () => /http:\S+/.exec(server.output())?.[0] ?? "";
  await waitFor(server.output, () => url() !== "");
  return { ...server, url: url(), [Symbol.asyncDispose]: async () => void (await server.stop()) };
}
