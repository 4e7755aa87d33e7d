import { isValiError } from "valibot";
import { systemCode, UsageError } from "../core/errors.ts";
import { type ModelChoice, VARIABLES } from "./choose.ts";
import { ModelError } from "./model.ts";
import { quoteServer } from "./refusal.ts";
import type { Transport } from "./transport.ts";

/** What the errors of both SDKs have in common. */
interface SdkError {
  readonly message: string;
  readonly status?: number;
  /** Anthropic's: the server's own words, without the JSON around them. */
  readonly apiMessage?: string | null;
}

/** Words an SDK's error. The original is not kept as a cause, since it may quote the key. */
export function toModelFailure(
  thrown: unknown,
  { provider, endpoint, key }: ModelChoice,
  errors: Transport["errors"],
): UsageError | ModelError {
  if (thrown instanceof ModelError || thrown instanceof UsageError) return thrown;
  const error: SdkError = thrown instanceof Error ? thrown : new Error(String(thrown));
  const { status } = error;
  const { host } = new URL(endpoint);
  const names = VARIABLES[provider];
  const said = quoteServer((error.apiMessage ?? error.message).toString().replace(/^\d{3} /, ""), key);

  if (status !== undefined) {
    return new ModelError("http", { en: `${host} answered ${status}: ${said}`, zh: `${host} 返回 ${status}：${said}` });
  }
  if (thrown instanceof errors.APIConnectionError) {
    const cause = systemCode(thrown.cause);
    return new ModelError("connection", {
      en: `The connection to ${host} failed${cause ? ` (${cause})` : ""}.`,
      zh: `与 ${host} 的连接失败${cause ? `（${cause}）` : ""}。`,
    });
  }
  // A reply of another shape, such as a login page. The parser's own message would not help the user.
  if (isValiError(thrown) || thrown instanceof TypeError || thrown instanceof SyntaxError) {
    return new ModelError("bad_reply", {
      en: `The reply of ${host} is not in this API's format. Check ${names.endpoint}.`,
      zh: `${host} 的回复不符合该 API 的格式，请检查 ${names.endpoint}。`,
    });
  }
  return new ModelError("bad_reply", {
    en: `${host} gave no usable reply: ${said}`,
    zh: `${host} 没有返回可用的回复：${said}`,
  });
}
