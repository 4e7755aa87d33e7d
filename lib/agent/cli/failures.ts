// Agents report failures as prose, so the kinds that no later run can escape are told by their words.
import { UsageError } from "../../core/errors.ts";
import { oneLine, shorten } from "../../core/escape.ts";
import { joinSentences, type Message } from "../../core/locale.ts";
import { HOSTS } from "../../hosts/table.ts";
import { ModelError } from "../../model/model.ts";
import type { InstalledCli } from "./installed.ts";

const QUOTA = /(?<![\w:./-])402\b|quota|usage limit|(?:hit|reached) your\b.{0,20}\blimit|credit|billing|insufficient/i;
const LOGIN =
  /(?<![\w:./-])40[13]\b|unauthori[sz]ed|authenticat|auth method|\b(?:log(?:ged)?|sign(?:ed)?)[ -]?in\b|api[ _-]?key|no (?:models?|providers?) (?:available|found)/i;
const MODEL =
  /model.?not.?found|(?:unknown|invalid|unsupported|issue with the selected) model|model\b.{0,80}\bnot (?:found|exist|available|supported)/i;
const SANDBOX = /sandbox.{0,40}(?:unavailable|not available|missing|failed)/i;
/** Some servers quote the key that they refuse. */
const KEY = /\b(?:sk-|AIza|gh[pousr]_|github_pat_)[\w*-]{6,}/g;

export const NO_SANDBOX_HINT: Message = {
  en: "With skillz run --no-sandbox, its commands can read, change and send whatever you can.",
  zh: "使用 skillz run --no-sandbox 时，它的命令可以读取、修改和发送你能访问的一切。",
};

export const quoteAgent = (text: string): string => shorten(oneLine(text.replace(KEY, "[key]")), 400);

/** A UsageError where every run would fail alike. */
export function agentFailure({ title, driver }: InstalledCli, message: string): UsageError | ModelError {
  const said = quoteAgent(message);
  const wording = { en: `${title} failed: ${said}`, zh: `${title} 出错：${said}` };
  if (QUOTA.test(message)) {
    const hint = { en: "Its plan or credit is used up. Try again later.", zh: "其套餐或额度已用完，请稍后再试。" };
    return new UsageError("quota", wording, { hint });
  }
  if (MODEL.test(message)) {
    const hint = { en: `Give --model a model that ${title} offers.`, zh: `请用 --model 指定 ${title} 提供的模型。` };
    return new UsageError("unknown_model", wording, { hint });
  }
  if (LOGIN.test(message)) {
    const hint = {
      en: `Start ${driver.program} yourself, and log in there.`,
      zh: `请自行启动 ${driver.program} 并在其中登录。`,
    };
    return new UsageError("login_refused", wording, { hint });
  }
  if (SANDBOX.test(message)) return new UsageError("no_sandbox", wording, { hint: NO_SANDBOX_HINT });
  return new ModelError("agent_failed", wording);
}

/** `what` is the kind of an event, or the command whose output it was. */
export function notUnderstood({ title, version, driver }: InstalledCli, what: string): ModelError {
  const [quoted, measured] = [shorten(oneLine(what), 80), HOSTS[driver.host].version];
  const wording = joinSentences(
    {
      en: `skillz did not understand "${quoted}" of ${title} ${version}.`,
      zh: `skillz 无法理解 ${title} ${version} 的“${quoted}”。`,
    },
    version === measured ? undefined : { en: `It was tested with ${measured}.`, zh: `已测试的版本是 ${measured}。` },
  );
  return new ModelError("unknown_event", wording);
}
