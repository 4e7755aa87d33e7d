import type { Choice } from "./choose.ts";
import type { ModelRequest, Reply } from "./model.ts";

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
function headersOf({ key, organization, project }: Choice, init: RequestInit | undefined): Headers {
  const headers = new Headers([...new Headers(init?.headers)].filter(([name]) => PROTOCOL_HEADERS.includes(name)));
  if (key) headers.set("authorization", `Bearer ${key}`);
  if (organization) headers.set("openai-organization", organization);
  if (project) headers.set("openai-project", project);
  return headers;
}

/** The options that both SDKs share. Left out, most would be read from the process's environment. */
export function clientOptions(choice: Choice) {
  return {
    baseURL: choice.endpoint,
    // The SDKs insist on a key, which a local server does not have. The stand-in is never sent.
    apiKey: choice.key ?? "none",
    maxRetries: choice.retries,
    timeout: choice.timeoutMs,
    logLevel: "off" as const,
    async fetch(url: string | URL | Request, init?: RequestInit): Promise<Response> {
      const response = await fetch(url, { ...init, ...NO_IDLE_TIMEOUT, headers: headersOf(choice, init) });
      // Read here, the body too comes under the SDK's timeout and retries.
      return new Response(await response.arrayBuffer(), response);
    },
  };
}
