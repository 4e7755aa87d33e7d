import { accountFailure } from "./account.ts";
import type { ModelChoice } from "./choose.ts";
import { ModelError, type ModelRequest, type Reply } from "./model.ts";
import { readRefusal } from "./refusal.ts";

/** One provider's wire format. */
export interface Transport {
  /** Throws whatever its SDK throws. */
  send(request: ModelRequest, signal: AbortSignal | undefined): Promise<Reply>;
  /** The SDK's own class of error. */
  readonly errors: { readonly APIConnectionError: abstract new (...args: never) => Error };
}

/** For a 200 that holds an error with no status of its own. */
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
function headersOf({ key, organization, project, workspace }: ModelChoice, init: RequestInit | undefined): Headers {
  const headers = new Headers([...new Headers(init?.headers)].filter(([name]) => PROTOCOL_HEADERS.includes(name)));
  if (key) headers.set("authorization", `Bearer ${key}`);
  if (organization) headers.set("openai-organization", organization);
  if (project) headers.set("openai-project", project);
  if (workspace) headers.set("anthropic-workspace-id", workspace);
  return headers;
}

/** Far above any real reply: 32,000 tokens are about 128 kB. */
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
function failWithoutRetry(error: Error): Response {
  return new Response(new ReadableStream({ pull: (controller) => controller.error(error) }));
}

function tooLarge({ endpoint }: ModelChoice): ModelError {
  const [{ host }, limit] = [new URL(endpoint), `${MAX_REPLY_BYTES / 2 ** 20} MiB`];
  return new ModelError("reply_too_large", {
    en: `The reply of ${host} is over the limit of ${limit}.`,
    zh: `${host} 的回复超过了 ${limit} 的上限。`,
  });
}

function tooSlow({ endpoint, timeoutMs }: ModelChoice): ModelError {
  const [{ host }, seconds] = [new URL(endpoint), timeoutMs / 1000];
  return new ModelError("timeout", {
    en: `${host} did not answer within ${seconds} s. In .skillkitrc.json, raise requestSeconds or lower concurrency.`,
    zh: `${host} 在 ${seconds} 秒内没有响应。请在 .skillkitrc.json 中调高 requestSeconds 或调低 concurrency。`,
  });
}

/** One attempt. It reads the whole body, since an SDK decides on a retry before it does so itself. */
async function attempt(choice: ModelChoice, url: string | URL | Request, init: RequestInit = {}): Promise<Response> {
  const deadline = AbortSignal.timeout(choice.timeoutMs);
  const signal = AbortSignal.any([deadline, ...(init.signal ? [init.signal] : [])]);
  try {
    const response = await fetch(url, { ...init, ...NO_IDLE_TIMEOUT, signal, headers: headersOf(choice, init) });
    const body = await readWithinLimit(response);
    if (!body) return failWithoutRetry(tooLarge(choice));
    const refusal = readRefusal(response.status, body.toString(), choice.key);
    const lasting = refusal && accountFailure(refusal, choice);
    if (lasting) return failWithoutRetry(lasting);
    return new Response(body, { status: refusal?.status ?? response.status, headers: response.headers });
  } catch (error) {
    // The server may have worked, and billed, for all that time. A second attempt would fare no better.
    if (deadline.aborted) return failWithoutRetry(tooSlow(choice));
    throw error;
  }
}

/** The options that both SDKs share. Left out, most would be read from the process's environment. */
export function clientOptions(choice: ModelChoice) {
  return {
    baseURL: choice.endpoint,
    // The SDKs insist on a key, which a local server does not have. This placeholder is never sent.
    apiKey: choice.key ?? "none",
    maxRetries: choice.retries,
    // Later than the deadline of `attempt`, so that it never fires.
    timeout: choice.timeoutMs + 60_000,
    logLevel: "off" as const,
    fetch: (url: string | URL | Request, init?: RequestInit) => attempt(choice, url, init),
  };
}
