import { messageOf } from "./errors.ts";
import { isMockFailure } from "./mock-failure.ts";
import { LONGEST_DELAY_MS } from "./timer.ts";

export type HttpMethod = "GET" | "POST" | "PUT" | "PATCH" | "DELETE" | "HEAD";

export type QueryValue = string | number | boolean | null | undefined;

export interface HttpRequestOptions {
  headers?: Record<string, string>;
  /** Added to the URL's own query. `undefined`, `null` and `""` are left out. */
  query?: Record<string, QueryValue>;
  /** Text, bytes, a Blob, a stream, FormData and URLSearchParams are sent as they are, and anything else as JSON. */
  body?: unknown;
  signal?: AbortSignal;
  /** A limit on the whole exchange, up to the last byte of the body. There is none by default. */
  timeoutMs?: number;
  /** Defaults to `follow`. */
  redirect?: "follow" | "manual" | "error";
}

export interface HttpResponse<T = unknown> {
  /** Whether a whole response arrived with a 2xx status. */
  ok: boolean;
  /** 0 when no whole response arrived. */
  status: number;
  /** With status 0, `Timeout` or `NetworkError: <cause>`. */
  statusText: string;
  headers: Headers;
  /** The body parsed as JSON, whatever its content type, or null. */
  data: T | null;
  text: string;
}

/** Sends a request and reads the whole response. Every failure is a result with `ok: false`. */
export async function httpRequest<T = unknown>(
  method: HttpMethod,
  url: string,
  options: HttpRequestOptions = {},
): Promise<HttpResponse<T>> {
  const controller = new AbortController();
  let timer: ReturnType<typeof setTimeout> | undefined;
  let timedOut = false;
  let unlisten: (() => void) | undefined;
  try {
    const { signal, timeoutMs = 0, query, redirect = "follow" } = options;
    signal?.throwIfAborted();
    const target = withQuery(String(url), query ?? {});
    const init = { method, redirect, signal: controller.signal, ...encodeBody(options) };
    // Settled here and not by fetch alone, since a replaced fetch may ignore its signal.
    return await new Promise<HttpResponse<T>>((resolve, reject) => {
      const stop = (): void => {
        reject(signal?.reason);
        controller.abort(signal?.reason);
      };
      signal?.addEventListener("abort", stop);
      unlisten = (): void => signal?.removeEventListener("abort", stop);
      if (timeoutMs > 0 && timeoutMs <= LONGEST_DELAY_MS) {
        timer = setTimeout(() => {
          timedOut = true;
          stop();
        }, timeoutMs);
      }
      exchange<T>(target, init).then(resolve, reject);
    });
  } catch (error) {
    if (isMockFailure(error)) throw error;
    const statusText = timedOut ? "Timeout" : `NetworkError: ${explain(error)}`;
    return { ok: false, status: 0, statusText, headers: new Headers(), data: null, text: "" };
  } finally {
    clearTimeout(timer);
    unlisten?.();
  }
}

/** `httpRequest` with the GET method. */
export function httpGet<T = unknown>(
  url: string,
  options?: Omit<HttpRequestOptions, "body">,
): Promise<HttpResponse<T>> {
  return httpRequest("GET", url, options);
}

/** `httpRequest` with the POST method. The body comes before the options. */
export function httpPost<T = unknown>(
  url: string,
  body?: unknown,
  options?: Omit<HttpRequestOptions, "body">,
): Promise<HttpResponse<T>> {
  return httpRequest("POST", url, { ...options, body });
}

async function exchange<T>(url: string, init: RequestInit): Promise<HttpResponse<T>> {
  const response = await fetch(url, init);
  const text = await response.text();
  const { ok, status, statusText, headers } = response;
  try {
    return { ok, status, statusText, headers, data: JSON.parse(text), text };
  } catch {
    return { ok, status, statusText, headers, data: null, text };
  }
}

/** Works on the text, because `URL` would re-encode the query that is already there and break a signed link. */
function withQuery(url: string, query: Record<string, QueryValue>): string {
  const pairs = Object.entries(query)
    .filter(([, value]) => (value ?? "") !== "")
    .map(([key, value]): [string, string] => [key, String(value)]);
  if (pairs.length === 0) return url;
  const [base = ""] = url.split("#", 1);
  const separator = base.includes("?") ? "&" : "?";
  return `${base}${separator}${new URLSearchParams(pairs)}${url.slice(base.length)}`;
}

/** Headers stay a plain object, which is how tests read them from a mock's calls. */
function encodeBody({ body, headers: given }: HttpRequestOptions): RequestInit & { duplex?: "half" } {
  const headers = given instanceof Headers ? Object.fromEntries(given) : { ...given };
  if (body === undefined || body === null) return { headers };
  const verbatim = { headers, body: body as RequestInit["body"] };
  if (typeof body === "string" || ArrayBuffer.isView(body)) return verbatim;
  if ([ArrayBuffer, Blob, FormData, URLSearchParams].some((kind) => body instanceof kind)) return verbatim;
  if (typeof body === "object" && Symbol.asyncIterator in body) return { ...verbatim, duplex: "half" };

  const json: string | undefined = JSON.stringify(body);
  if (json === undefined) throw new TypeError(`A ${typeof body} cannot be sent as JSON`);
  const hasType = Object.keys(headers).some((name) => name.toLowerCase() === "content-type");
  return { headers: hasType ? headers : { ...headers, "content-type": "application/json" }, body: json };
}

/** Node says only "fetch failed": the reason is in the causes, one for each address that it tried. */
function explain(error: unknown, depth = 0): string {
  if (!(error instanceof Error) || depth > 4) return messageOf(error);
  const { code } = error as { code?: unknown };
  const own = typeof code === "string" && !error.message.includes(code) ? `${error.message} (${code})` : error.message;
  const causes: unknown[] = error instanceof AggregateError ? error.errors : error.cause ? [error.cause] : [];
  const reasons = causes.map((cause) => explain(cause, depth + 1)).join("; ");
  return [error.message && own, reasons].filter(Boolean).join(": ") || own.trim() || error.name;
}
