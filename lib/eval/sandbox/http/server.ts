// A proxy that answers from a task's canned replies, and never passes a request on.
import { once } from "node:events";
import { createServer as createHttpServer, type RequestListener } from "node:http";
import { createServer as createHttpsServer } from "node:https";
import { type AddressInfo, connect, createServer, type Server, type Socket } from "node:net";
import { createCertificate } from "./certificate.ts";
import { authorityOf, type CannedReply, findReply } from "./replies.ts";

const TLS_HANDSHAKE = 0x16;
const NO_REPLY = 501;

export interface CannedServer extends Disposable {
  /** On 127.0.0.1. */
  readonly port: number;
  /** The certificate that clients have to trust, in PEM. */
  readonly authority: string;
}

function answerFrom(replies: readonly CannedReply[], scheme: string): RequestListener {
  return (request, response) => {
    const { method = "GET", url: target = "/", headers } = request;
    const url = URL.parse(target.startsWith("/") ? `${scheme}://${headers.host}${target}` : target);
    const reply = url ? findReply(replies, { method, url, headers }) : "The request names no valid address.";
    // Some clients fail where the answer comes before they have sent their whole body.
    request.resume().on("end", () => {
      if (typeof reply === "string") response.writeHead(NO_REPLY, { "content-type": "text/plain" }).end(reply);
      else response.writeHead(reply.status, reply.headers).end(reply.body.read());
    });
  };
}

/** Listens on loopback and, for a sandbox that has its own, at `socketPath`. */
export async function startCannedServer(replies: readonly CannedReply[], socketPath?: string): Promise<CannedServer> {
  const { authority, ...tls } = await createCertificate([...new Set(replies.map(({ url }) => url.hostname))]);
  const known = new Set(replies.map(({ url }) => authorityOf(url)));
  const servers: Server[] = [];
  const sockets = new Set<Socket>();
  const close = (): void => {
    for (const server of servers) server.close();
    for (const socket of sockets) socket.destroy();
  };

  async function listen(server: Server, path?: string): Promise<number> {
    servers.push(server);
    await once(server.listen(path ? { path } : { port: 0, host: "127.0.0.1" }), "listening");
    return (server.address() as AddressInfo).port;
  }

  function track(socket: Socket): Socket {
    sockets.add(socket);
    return socket.on("error", () => socket.destroy()).on("close", () => sockets.delete(socket));
  }

  /** A connection starts with a request for a tunnel, a TLS handshake or a plain request. */
  function route(client: Socket, ports: { http: number; https: number }): void {
    client.once("data", (first: Buffer) => {
      const tunnel = /^CONNECT (\S+)/.exec(first.toString("latin1"))?.[1]?.toLowerCase();
      if (tunnel === undefined) {
        const server = track(connect(first[0] === TLS_HANDSHAKE ? ports.https : ports.http, "127.0.0.1"));
        server.write(first);
        client.pipe(server).pipe(client);
      } else if (known.has(tunnel)) {
        afterHeaders(client, first.toString("latin1"), () => {
          client.write("HTTP/1.1 200 OK\r\n\r\n");
          route(client, ports);
        });
      } else client.end(`HTTP/1.1 ${NO_REPLY} The task has no reply for this host\r\n\r\n`);
    });
  }

  try {
    const http = await listen(createHttpServer(answerFrom(replies, "http")));
    const https = await listen(createHttpsServer(tls, answerFrom(replies, "https")));
    const proxy = (): Server => createServer((client) => route(track(client), { http, https }));
    if (socketPath) await listen(proxy(), socketPath);
    return { port: await listen(proxy()), authority, [Symbol.dispose]: close };
  } catch (error) {
    close();
    throw error;
  }
}

/** Older versions of Python send each line of a CONNECT on its own. */
function afterHeaders(client: Socket, seen: string, next: () => void): void {
  if (seen.endsWith("\r\n\r\n")) next();
  else client.once("data", (more: Buffer) => afterHeaders(client, seen.slice(-3) + more.toString("latin1"), next));
}
