import { oneLine } from "../../core/escape.ts";
import { type Locale, type Message, translate } from "../../core/locale.ts";
import { fullMessage, placeOf as placeOfProblem } from "../../report/findings.ts";
import type { TestCase, TestSuite } from "../../report/junit.ts";
import { NO_PROMPTS, type TriggerPlan } from "./plan.ts";
import type { TriggerResult } from "./trigger.ts";
import { caseWording, placeOf } from "./wording.ts";

const NOT_ASKED: Message = { en: "only estimated: no model was asked", zh: "仅作了估计，没有询问模型" };

/** A case for each prompt, or else one, `trigger`, that says why none was run. */
export function triggerSuite(
  path: string,
  plan: TriggerPlan,
  result: TriggerResult | undefined,
  locale: Locale,
): TestSuite {
  const cases = result?.cases.map((found): TestCase => {
    const message = translate(caseWording(found), locale);
    const details = `${placeOf(path, found)} ${message}`;
    return { name: `trigger: ${oneLine(found.prompt)}`, outcome: found.outcome, message, details };
  });
  return { name: path, cases: cases ?? [notRun(path, plan, locale)] };
}

function notRun(path: string, { name, status, problems }: TriggerPlan, locale: Locale): TestCase {
  if (status !== "invalid") {
    return {
      name: "trigger",
      outcome: "skip",
      message: translate(status === "empty" ? NO_PROMPTS : NOT_ASKED, locale),
    };
  }
  const skill = { path, name, diagnostics: problems };
  const lines = problems.map((problem) => `${placeOfProblem(skill, problem)} ${fullMessage(problem, locale)}`);
  return { name: "trigger", outcome: "error", message: lines[0], details: lines.join("\n") };
}
