// Failures that every request of an account or a server would meet, so that none is retried or blamed on a prompt.
import { UsageError } from "../core/errors.ts";
import { type ModelChoice, VARIABLES } from "./choose.ts";
import type { Refusal } from "./refusal.ts";

/** The words of a 429 do not tell a spent quota from a busy minute, so there only the code counts. */
const SPENT_CODE = /^insufficient_quota$|spend_limit|^billing_|^organization_on_hold$/;
const SPENT_WORDS = /credit balance|(?:spend|usage|billing)\w* (?:hard )?limit|insufficient (?:credit|balance|funds)/i;
/** Anthropic's codes for a key, a workspace or an organization that can make no request. They come with a 400. */
const UNUSABLE_ACCOUNT = /^(?:claude_code_key_|cmek_|inference_geo_required|organization_type_)/;
/** Some servers answer 400 where others answer 404. */
const UNKNOWN_MODEL = /not a valid model|(?:invalid|unknown) model|model\b.* not (?:found|exist)/i;
/** Ollama, vLLM, llama.cpp and OpenRouter, in that order. */
const NO_TOOLS = /does not support tools|--enable-auto-tool-choice|requires --jinja|support tool use/i;

/** Undefined where another request might succeed. */
export function accountFailure({ status, code, said }: Refusal, choice: ModelChoice): UsageError | undefined {
  const { provider, id, endpoint, key } = choice;
  const { host } = new URL(endpoint);
  const names = VARIABLES[provider];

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
  if (status === 402 || SPENT_CODE.test(code) || ([400, 403].includes(status) && SPENT_WORDS.test(said))) {
    return new UsageError(
      "quota",
      {
        en: `The account at ${host} has no credit or quota left: ${said}`,
        zh: `${host} 的账户已没有余额或配额：${said}`,
      },
      { hint: { en: "Add credit or raise its limit, then run this again.", zh: "请充值或提高限额后重新运行。" } },
    );
  }
  if (status === 400 && /anthropic-workspace-id/i.test(said)) {
    const hint = {
      en: "Set ANTHROPIC_WORKSPACE_ID to the id of a workspace that the key may use.",
      zh: "请把 ANTHROPIC_WORKSPACE_ID 设为该密钥可用的工作区 ID。",
    };
    const wording = { en: `${host} needs a workspace: ${said}`, zh: `${host} 需要指定工作区：${said}` };
    return new UsageError("bad_key", wording, { hint });
  }
  if ((status === 403 && code !== "flagged_input") || UNUSABLE_ACCOUNT.test(code)) {
    return new UsageError(
      "bad_key",
      { en: `${host} denies access to ${id}: ${said}`, zh: `${host} 拒绝访问 ${id}：${said}` },
      { hint: { en: `Check what the key in ${names.key} may use.`, zh: `请检查 ${names.key} 中密钥的权限。` } },
    );
  }
  const cannotServe = {
    en: `${host} cannot serve the model ${id}: ${said}`,
    zh: `${host} 无法提供模型 ${id}：${said}`,
  };
  if (NO_TOOLS.test(said)) {
    const hint = {
      en: "Choose a model that calls tools, and start its server with tool calls turned on.",
      zh: "请选择支持工具调用的模型，并在启动服务器时开启工具调用。",
    };
    return new UsageError("unknown_model", cannotServe, { hint });
  }
  if (status === 404 || code === "model_not_found" || (status === 400 && UNKNOWN_MODEL.test(said))) {
    const hint = {
      en: `Check --model and ${names.endpoint}. A prefix chooses the provider: anthropic:ID, openai:ID or compatible:ID.`,
      zh: `请检查 --model 和 ${names.endpoint}。可用前缀指定提供方：anthropic:ID、openai:ID 或 compatible:ID。`,
    };
    return new UsageError("unknown_model", cannotServe, { hint });
  }
  return undefined;
}
