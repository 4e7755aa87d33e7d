// Leads a task's programs to its canned replies, under the addresses that they really use.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { quoteShell } from "../../../core/escape.ts";
import type { Environment } from "../../../core/platform.ts";
import { authorityOf, type CannedReply } from "./replies.ts";

const LOOPBACK = ["localhost", "127.0.0.1", "[::1]"];
const PROXY_VARIABLES = ["http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"];
const TRUST_VARIABLES = [
  "SSL_CERT_FILE",
  "CURL_CA_BUNDLE",
  "REQUESTS_CA_BUNDLE",
  "GIT_SSL_CAINFO",
  "NODE_EXTRA_CA_CERTS",
];

export interface CannedNetwork extends Disposable {
  /** The proxy's, on 127.0.0.1. */
  readonly port: number;
  readonly env: Environment;
  /** What a confined command has to read. */
  readonly readable: readonly string[];
  /** Shell code that brings the proxy to a sandbox's own loopback, and ends once it is there. It may be empty. */
  readonly relay: string;
}

/** Node ignores the proxy variables, so its connections are turned aside in the one place that all go through. */
const nodePreload = (authorities: readonly string[], port: number): string => `const { Socket } = require("node:net");
const canned = new Set(${JSON.stringify(authorities.map((authority) => authority.replace(/[[\]]/g, "")))});
const connect = Socket.prototype.connect;
Socket.prototype.connect = function (...given) {
  const [options, ...rest] = Array.isArray(given[0]) ? given[0] : given;
  if (!canned.has(\`\${options?.host}:\${options?.port}\`)) return connect.apply(this, given);
  return connect.call(this, { ...options, host: "127.0.0.1", port: ${port} }, ...rest);
};
`;

const relayScript = (socketPath: string, port: number): string => `const net = require("node:net");
net.createServer((client) => {
  const proxy = net.connect(${JSON.stringify(socketPath)});
  client.on("error", () => proxy.destroy()).pipe(proxy.on("error", () => client.destroy())).pipe(client);
}).listen(${port}, "127.0.0.1", () => console.log("ready"));
`;

/** Writes its files to the new folder `folder`. `ownLoopback`: commands cannot reach this process's 127.0.0.1. */
export async function startCannedNetwork(
  replies: readonly CannedReply[],
  folder: string,
  ownLoopback: boolean,
): Promise<CannedNetwork> {
  mkdirSync(folder);
  const socketPath = join(folder, "proxy");
  const { startCannedServer } = await import("./server.ts");
  const server = await startCannedServer(replies, ownLoopback ? socketPath : undefined);
  const { port } = server;
  const write = (name: string, text: string): string => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  const urls = replies.map(({ url }) => url);
  const trusted = write("authority.pem", server.authority);
  const preload = write("preload.cjs", nodePreload(urls.map(authorityOf), port));
  write("relay.cjs", relayScript(socketPath, port));
  // A server that a command starts for itself stays within reach, unless the task has replies for that host.
  const direct = LOOPBACK.filter((host) => !urls.some(({ hostname }) => hostname === host));
  const noProxy = direct.join(",").replace(/[[\]]/g, "");
  const env = Object.fromEntries([
    ...PROXY_VARIABLES.map((name) => [name, `http://127.0.0.1:${port}`]),
    ...["no_proxy", "NO_PROXY"].map((name) => [name, noProxy]),
    ...TRUST_VARIABLES.map((name) => [name, trusted]),
    ["WGETRC", write("wgetrc", `ca_certificate = ${trusted}\n`)],
    ["NODE_OPTIONS", `--require ${JSON.stringify(preload)}`],
  ]);
  // skillz runs the relay itself, as Bun, so that a task needs no Node or Python for it.
  const start = `cd ${quoteShell(folder)} && BUN_BE_BUN=1 exec ${quoteShell(process.execPath)} relay.cjs`;
  return {
    port,
    env,
    readable: [folder, ...(ownLoopback ? [process.execPath] : [])],
    relay: ownLoopback ? `{ (${start}) 2>/dev/null & } | read -r ready` : "",
    [Symbol.dispose]: server[Symbol.dispose],
  };
}
