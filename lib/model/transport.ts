import type { ModelChoice } from "./choose.ts";
import { ModelError, type ModelRequest, type Reply } from "./model.ts";

/** One provider's wire format. */
export interface Transport {
  /** Throws whatever its SDK throws. */
  send(request: ModelRequest, signal: AbortSignal | undefined): Promise<Reply>;
  /** The SDK's own classes of error. */
  readonly errors: Readonly<
    Record<"APIConnectionError" | "APIConnectionTimeoutError", abstract new (...args: never) => Error>
  >;
}

/** A gateway that has already sent its 200 reports a failure in the body. */
export function withoutError<Body extends object>(body: Body): Body {
  const { error } = body as { error?: { message?: string } | null };
  if (error) throw new Error(error.message ?? JSON.stringify(error));
  return body;
}

/** Bun gives up on a silent socket after five minutes, and a local model may think for longer. */
const NO_IDLE_TIMEOUT = { timeout: false };

const PROTOCOL_HEADERS = ["accept", "content-type", "user-agent", "anthropic-version"];

/**
 * No option stops an SDK from adding the headers in ANTHROPIC_CUSTOM_HEADERS or OPENAI_CUSTOM_HEADERS, which may hold
 * another tool's credentials, or those that describe the user's machine. So only the protocol's own are passed on.
 */
function headersOf({ key, organization, project }: ModelChoice, init: RequestInit | undefined): Headers {
  const headers = new Headers([...new Headers(init?.headers)].filter(([name]) => PROTOCOL_HEADERS.includes(name)));
  if (key) headers.set("authorization", `Bearer ${key}`);
  if (organization) headers.set("openai-organization", organization);
  if (project) headers.set("openai-project", project);
  return headers;
}

/** Far above any real reply: 16,000 tokens are about 64 kB. */
const MAX_REPLY_BYTES = 32 * 2 ** 20;

/** Undefined for a body over the limit, whose connection is closed as soon as that shows. */
async function readWithinLimit({ body }: Response): Promise<Buffer<ArrayBuffer> | undefined> {
  const chunks: Uint8Array[] = [];
  let bytes = 0;
  for await (const chunk of body ?? []) {
    bytes += chunk.length;
    if (bytes > MAX_REPLY_BYTES) return undefined;
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}

/** An SDK retries a fetch that throws, and a status such as 500. It does not retry a 200 whose body fails to be read. */
function tooLargeResponse({ endpoint }: ModelChoice): Response {
  const [{ host }, limit] = [new URL(endpoint), `${MAX_REPLY_BYTES / 2 ** 20} MiB`];
  const error = new ModelError("reply_too_large", {
    en: `The reply of ${host} is over the limit of ${limit}.`,
    zh: `${host} 的回复超过了 ${limit} 的上限。`,
  });
  return new Response(new ReadableStream({ pull: (controller) => controller.error(error) }));
}

/** The options that both SDKs share. Left out, most would be read from the process's environment. */
export function clientOptions(choice: ModelChoice) {
  return {
    baseURL: choice.endpoint,
    // The SDKs insist on a key, which a local server does not have. This placeholder is never sent.
    apiKey: choice.key ?? "none",
    maxRetries: choice.retries,
    timeout: choice.timeoutMs,
    logLevel: "off" as const,
    async fetch(url: string | URL | Request, init?: RequestInit): Promise<Response> {
      const response = await fetch(url, { ...init, ...NO_IDLE_TIMEOUT, headers: headersOf(choice, init) });
      // The SDK's timeout and retries cover only this function, so the body is read here.
      const body = await readWithinLimit(response);
      return body ? new Response(body, response) : tooLargeResponse(choice);
    },
  };
}
