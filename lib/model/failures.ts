import { isValiError } from "valibot";
import { systemCode, UsageError } from "../core/errors.ts";
import { oneLine } from "../core/escape.ts";
import { type ModelChoice, VARIABLES } from "./choose.ts";
import { ModelError } from "./model.ts";
import type { Transport } from "./transport.ts";

/** What the errors of both SDKs have in common. */
interface SdkError {
  readonly message: string;
  readonly status?: number;
  /** Anthropic's: the server's own words, without the JSON around them. */
  readonly apiMessage?: string | null;
  readonly code?: unknown;
}

/** Words an SDK's error. The original is not kept as a cause, since it may quote the key. */
export function toModelFailure(
  thrown: unknown,
  { provider, id, endpoint, key, timeoutMs }: ModelChoice,
  errors: Transport["errors"],
): UsageError | ModelError {
  if (thrown instanceof ModelError) return thrown;
  const error: SdkError = thrown instanceof Error ? thrown : new Error(String(thrown));
  const { status } = error;
  const { host } = new URL(endpoint);
  const names = VARIABLES[provider];
  const quoted = (error.apiMessage ?? error.message).toString().replace(/^\d{3} /, "");
  const said = oneLine(key ? quoted.replaceAll(key, "[key]") : quoted).slice(0, 300);

  // The server's words are left out here, because OpenAI's quote both ends of the key.
  if (status === 401) {
    return new UsageError(
      "bad_key",
      key
        ? { en: `${host} does not accept the key.`, zh: `${host} 不接受该密钥。` }
        : { en: `${host} asks for a key.`, zh: `${host} 需要密钥。` },
      { hint: { en: `Check ${names.key}.`, zh: `请检查 ${names.key}。` } },
    );
  }
  if (status === 403) {
    return new UsageError(
      "bad_key",
      { en: `${host} denies access to ${id}: ${said}`, zh: `${host} 拒绝访问 ${id}：${said}` },
      { hint: { en: `Check what the key in ${names.key} may use.`, zh: `请检查 ${names.key} 中密钥的权限。` } },
    );
  }
  if (status === 404 || error.code === "model_not_found" || (status === 400 && UNUSABLE_MODEL.test(said))) {
    const hint = {
      en: `Check --model and ${names.endpoint}. A prefix chooses the provider: anthropic:ID, openai:ID or compatible:ID.`,
      zh: `请检查 --model 和 ${names.endpoint}。可用前缀指定提供方：anthropic:ID、openai:ID 或 compatible:ID。`,
    };
    const wording = { en: `${host} cannot serve the model ${id}: ${said}`, zh: `${host} 无法提供模型 ${id}：${said}` };
    return new UsageError("unknown_model", wording, { hint });
  }
  if (status !== undefined) {
    return new ModelError("http", { en: `${host} answered ${status}: ${said}`, zh: `${host} 返回 ${status}：${said}` });
  }
  if (thrown instanceof errors.APIConnectionTimeoutError) {
    const seconds = timeoutMs / 1000;
    return new ModelError("timeout", {
      en: `${host} did not answer within ${seconds} s.`,
      zh: `${host} 在 ${seconds} 秒内没有响应。`,
    });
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

/** Some servers answer 400 where others answer 404. */
const UNUSABLE_MODEL =
  /does not support tools|not a valid model|(?:invalid|unknown) model|model\b.* not (?:found|exist)/i;
