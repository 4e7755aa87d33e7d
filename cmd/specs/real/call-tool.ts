// The official MCP client, as a program for Windows: call-tool REQUEST.json SERVER…
import { readFileSync } from "node:fs";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [request = "", command = "", ...args] = process.argv.slice(2);
const client = new Client({ name: "spec", version: "1" });
await client.connect(new StdioClientTransport({ command, args }));
const result = await client.callTool(JSON.parse(readFileSync(request, "utf8")));
await client.close();
console.log(JSON.stringify(result));
process.exitCode = result.isError ? 1 : 0;
