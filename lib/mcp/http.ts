import { randomUUID } from "node:crypto";
import { once } from "node:events";
import {
  createMcpHandler,
  isInitializeRequest,
  isJsonContentType,
  ProtocolErrorCode,
} from "@modelcontextprotocol/server";
import { SkillzError, systemCode, toSkillzError } from "../core/errors.ts";
import { shorten } from "../core/escape.ts";
import { parseJsonIfValid } from "../core/json.ts";
import { translate } from "../core/locale.ts";
import type { Shelf } from "../shelf/shelf.ts";
import { pollChanges } from "./changes.ts";
import { type AccessOptions, type Address, accessCheck, type Refusal } from "./http-access.ts";
import { createServer } from "./server.ts";
import { type ServiceOptions, startService } from "./service.ts";
import { MAX_NAME_LENGTH } from "./tools.ts";

export interface HttpOptions extends ServiceOptions, AccessOptions {
  /** Ends the server. */
  readonly signal: AbortSignal;
  onListening(url: string): void;
}

const PATH = "/mcp";
/** The largest files of real skills fit, in base64. */
const REQUEST_BYTES = 8 * 2 ** 20;
/** Longer than a write waits for the store's lock, and than the SDK's pause between signs of life. */
const IDLE_SECONDS = 60;
/** Parsed, each bracket or comma takes some 60 bytes. Real requests have a few dozen, and long strings. */
const MAX_VALUES = 20_000;
const SESSION_HEADER = "mcp-session-id";

/** Serves a shelf over MCP's Streamable HTTP until the signal. It keeps nothing for a client between two requests. */
export async function serveOnHttp(shelf: Shelf, options: HttpOptions): Promise<void> {
  const { address, locale, signal } = options;
  const checkAccess = accessCheck(options);
  using service = await startService(shelf, options);
  let stopPolling: (() => void) | undefined;
  function onListed(): void {
    const failed = (error: unknown): void => service.warn(toSkillzError(error).wording);
    stopPolling ??= pollChanges(service.currentShelf, () => handler.notify.resourcesChanged(), failed);
  }
  const handler = createMcpHandler(({ authInfo }) =>
    createServer(service, { readOnly: !authInfo?.scopes.includes("write"), clientName: authInfo?.clientId, onListed }),
  );

  function refuse({ status, message }: Refusal, code: number = ProtocolErrorCode.InvalidRequest): Response {
    const error = { code, message: translate(message, locale) };
    const headers = {
      ...(status === 401 && { "www-authenticate": "Bearer" }),
      ...(status === 405 && { allow: "POST" }),
    };
    return Response.json({ jsonrpc: "2.0", error, id: null }, { status, headers });
  }

  async function answer(request: Request): Promise<Response> {
    const access = checkAccess(request.headers);
    if (typeof access === "object") return refuse(access);
    if (![PATH, `${PATH}/`, "/"].includes(new URL(request.url).pathname)) return refuse(WRONG_PATH);
    if (request.method !== "POST") return refuse(ONLY_POST);
    if (!isJsonContentType(request.headers.get("content-type"))) return refuse({ ...NOT_JSON, status: 415 });
    const body = await readText(request).catch(() => "");
    if (hasTooManyValues(body)) return refuse(TOO_MANY_VALUES);
    const parsedBody = parseJsonIfValid(body);
    if (parsedBody === undefined) return refuse(NOT_JSON, ProtocolErrorCode.ParseError);
    const authInfo = { token: "", scopes: [access], clientId: clientNameIn(request.headers) };
    const response = await handler.fetch(request, { parsedBody, authInfo });
    if (isInitializeRequest(parsedBody))
      response.headers.set(SESSION_HEADER, sessionFor(parsedBody.params.clientInfo.name));
    return response;
  }

  const server = listen(address, answer);
  try {
    options.onListening(`http://${address.hostname}:${server.port}${PATH}`);
    if (!signal.aborted) await once(signal, "abort");
  } finally {
    stopPolling?.();
    await Promise.all([server.stop(true), handler.close()]);
  }
}

/** Throws on bytes that are not UTF-8, which would otherwise be saved as U+FFFD. */
async function readText(request: Request): Promise<string> {
  return new TextDecoder("utf-8", { fatal: true }).decode(await request.arrayBuffer());
}

function hasTooManyValues(json: string): boolean {
  let [values, inString] = [0, false];
  for (let at = 0; at < json.length && values <= MAX_VALUES; at++) {
    const character = json[at];
    if (character === '"') inString = !inString;
    else if (character === "\\") at++;
    else if (!inString && (character === "[" || character === "{" || character === ",")) values++;
  }
  return values > MAX_VALUES;
}

function listen({ hostname, port }: Address, fetch: (request: Request) => Promise<Response>): Bun.Server<undefined> {
  try {
    const limits = { maxRequestBodySize: REQUEST_BYTES, idleTimeout: IDLE_SECONDS };
    return Bun.serve({ hostname: hostname.replace(/^\[|\]$/g, ""), port, fetch, development: false, ...limits });
  } catch (error) {
    const cause = systemCode(error) ?? String(error);
    throw new SkillzError(
      "connection",
      { en: `Cannot listen on ${hostname}:${port} (${cause}).`, zh: `无法监听 ${hostname}:${port}（${cause}）。` },
      {
        hint: {
          en: "Give --http an address of this machine and a free port. Port 0 picks one.",
          zh: "请给 --http 指定本机地址和空闲端口；端口 0 表示自动选择。",
        },
        cause: error,
      },
    );
  }
}

/**
 * Before the 2026 revision, a client gives its name only in `initialize`. It repeats a session id with each request,
 * so the id carries the name. Like the name itself, that is the client's own word, and grants nothing.
 */
function sessionFor(clientName: string): string {
  return `${randomUUID()}.${Buffer.from(shorten(clientName, MAX_NAME_LENGTH)).toString("base64url")}`;
}

/** Never empty, since the user who started the server is not the author of what comes over the network. */
function clientNameIn(headers: Headers): string {
  const encoded = headers.get(SESSION_HEADER)?.split(".")[1] ?? "";
  return Buffer.from(encoded, "base64url").toString() || headers.get("user-agent") || "http";
}

const WRONG_PATH: Refusal = {
  status: 404,
  message: { en: `MCP is served at ${PATH}.`, zh: `MCP 服务的路径是 ${PATH}。` },
};
const ONLY_POST: Refusal = {
  status: 405,
  message: { en: "This is an MCP server, which takes only POST.", zh: "这是 MCP 服务，只接受 POST 请求。" },
};
const TOO_MANY_VALUES: Refusal = {
  status: 413,
  message: {
    en: `A request may hold ${MAX_VALUES} JSON values at most.`,
    zh: `一个请求最多只能包含 ${MAX_VALUES} 个 JSON 值。`,
  },
};
const NOT_JSON: Refusal = {
  status: 400,
  message: {
    en: "The body must be JSON in UTF-8, sent as application/json.",
    zh: "请求体必须是以 application/json 发送的 UTF-8 编码的 JSON。",
  },
};
