import { AssertionError } from "node:assert";
import { currentCapture } from "./capture-output.ts";
import { holdFailure, throwHeld, watchFailures } from "./failures.ts";

export interface MockRoute {
  /** A part of the URL, a pattern for it, or a test of the whole request. */
  match: string | RegExp | ((url: string, init?: RequestInit) => boolean);
  /** A body to send as JSON. */
  json?: unknown;
  /** A body to send as it is. Wins over `json`. */
  text?: string;
  /** Defaults to 200. */
  status?: number;
  headers?: Record<string, string>;
  /** Makes the whole response, and wins over the other fields. Throw here to act as a network failure. */
  response?: (url: string, init?: RequestInit) => Response | Promise<Response>;
}

export interface MockFetchHandle {
  /** Puts the previous `fetch` back. Throws if a request matched no route and the test did not expect that. */
  restore: () => void;
  /** Every request so far, in order. */
  readonly calls: { url: string; init?: RequestInit }[];
}

/** Replaces the global `fetch`. The first route that matches answers; a request that matches none fails the test. */
export function mockFetch(routes: readonly MockRoute[]): MockFetchHandle {
  watchFailures();
  const previous = globalThis.fetch;
  const calls: MockFetchHandle["calls"] = [];
  const failures: Error[] = [];
  let restored = false;

  const fail = (error: Error): Error => {
    failures.push(holdFailure(error));
    currentCapture()?.failures.push(error);
    return error;
  };

  const mocked = async (input: string | URL | Request, options?: RequestInit): Promise<Response> => {
    const isRequest = typeof input === "object" && "url" in input;
    const url = isRequest ? input.url : String(input);
    const init = isRequest ? { ...(await initOf(input)), ...options } : options;
    calls.push({ url, init });
    init?.signal?.throwIfAborted();
    try {
      const route = routes.find(({ match }) => accepts(match, url, init));
      if (route?.response) return await untilAborted(route.response(url, init), init?.signal);
      if (route) return responseOf(route);
    } catch (error) {
      // An assertion inside a route is the test speaking, not the network.
      throw error instanceof AssertionError ? fail(error) : error;
    }
    const known = routes.map(({ match }) => (typeof match === "function" ? "a function" : String(match)));
    const request = `${init?.method ?? "GET"} ${url}`;
    throw fail(
      new Error(`[mockFetch] Unmatched request: no route for ${request}. Routes: ${known.join(", ") || "none"}`),
    );
  };

  globalThis.fetch = mocked as typeof fetch;
  return {
    calls,
    restore(): void {
      if (!restored) globalThis.fetch = previous;
      restored = true;
      throwHeld(failures);
    },
  };
}

/** What a `Request` says, in the shape that routes and `calls` have for every other request. */
async function initOf(request: Request): Promise<RequestInit> {
  const { method, headers, signal, body } = request;
  return {
    method,
    headers: Object.fromEntries(headers),
    signal,
    body: body ? await request.clone().text() : undefined,
  };
}

function accepts(match: MockRoute["match"], url: string, init: RequestInit | undefined): boolean {
  if (typeof match === "function") return match(url, init);
  // Unlike `test`, `search` keeps no position between calls for a pattern with the g flag.
  return typeof match === "string" ? url.includes(match) : url.search(match) >= 0;
}

function responseOf({ json, text, status = 200, headers: given }: MockRoute): Response {
  const headers = new Headers(given);
  if (text === undefined && json !== undefined && !headers.has("content-type")) {
    headers.set("content-type", "application/json");
  }
  const body = [204, 205, 304].includes(status) ? null : (text ?? JSON.stringify(json));
  return new Response(body, { status, headers });
}

function untilAborted(response: Response | Promise<Response>, signal: RequestInit["signal"]): Promise<Response> {
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    Promise.resolve(response)
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener("abort", abort));
  });
}
