import type { Message } from "../core/locale.ts";
import type { Environment } from "../core/platform.ts";
import { chooseModel, type ModelChoice } from "./choose.ts";
import { failureGuard } from "./failure-guard.ts";
import { toModelFailure } from "./failures.ts";
import { withoutKey } from "./keys.ts";
import { assertPromptWasRead, hasUnparsedCall } from "./local-faults.ts";
import type { Model, ModelRequest, Reply } from "./model.ts";
import type { ModelSettings } from "./settings.ts";
import type { Transport } from "./transport.ts";

/** After this many failures in a row, the server is down or the account is spent, and waiting on the rest is no use. */
const FAILURES_BEFORE_GIVING_UP = 32;
const GAVE_UP: Message = {
  en: `Not sent, after ${FAILURES_BEFORE_GIVING_UP} requests in a row had failed.`,
  zh: `已连续 ${FAILURES_BEFORE_GIVING_UP} 个请求失败，因此没有发送。`,
};

async function loadTransport(choice: ModelChoice): Promise<Transport> {
  if (choice.provider === "anthropic") return (await import("./anthropic.ts")).anthropicTransport(choice);
  if (choice.provider === "openai") return (await import("./responses.ts")).responsesTransport(choice);
  return (await import("./completions.ts")).completionsTransport(choice);
}

/**
 * Sends nothing yet, and loads an SDK only for the first request. Throws what `chooseModel` throws.
 */
export function connectModel(settings: ModelSettings, env: Environment, alternative?: Message): Model {
  const choice = chooseModel(settings, env, alternative);
  const { provider, id, endpoint, concurrency } = choice;
  let transport: Promise<Transport> | undefined;
  const guard = failureGuard(FAILURES_BEFORE_GIVING_UP, GAVE_UP);

  async function sendOnce(request: ModelRequest, signal: AbortSignal | undefined): Promise<Reply> {
    transport ??= loadTransport(choice);
    const { send, errors } = await transport;
    try {
      const reply = await send(request, signal);
      assertPromptWasRead(request, reply);
      return withoutKey(hasUnparsedCall(request, reply) ? { ...reply, stop: "unparsed-call" } : reply, choice.key);
    } catch (error) {
      signal?.throwIfAborted();
      throw toModelFailure(error, choice, errors);
    }
  }

  return {
    provider,
    id,
    endpoint,
    concurrency,
    async send(request, signal) {
      signal?.throwIfAborted();
      const counts = (): boolean => !signal?.aborted;
      return guard(() => sendOnce(request, signal), counts);
    },
  };
}
