import type { RuleContext } from "../context.ts";
import { holdsPhrase } from "./phrases.ts";

const SAYS_WHEN =
  /trigger|\bwhen(?:ever)?\b|\b(?:use[ds]?|invoke|activate)\b[^.]{0,30}\b(?:for|if|before|after|during|to|on)\b|何时|使用(?:场景|时机)|适用(?:场景|范围)|触发|用户(?:提到|要求)|[适用]用?于|当.{1,80}时|时使用/i;

/** Whether the description, or `when_to_use`, tells the model when to use the skill. */
export function saysWhenToUse(description: string, { manifest, settings }: RuleContext): boolean {
  return Boolean(manifest.data.when_to_use) || holdsPhrase(description, settings.triggerHints, SAYS_WHEN);
}
