import { type CatalogEntry, optsOutOfModelInvocation } from "../../catalog/entries.ts";
import { hasErrors } from "../../core/diagnostic.ts";
import type { Message } from "../../core/locale.ts";
import { HOSTS, type HostId } from "../../hosts/table.ts";
import { openTarget } from "../../source/open.ts";
import { resolveTargets, type Target } from "../../source/targets.ts";
import { type PromptSet, promptReader } from "../spec/prompts.ts";
import { type Contender, contenderOf, type Lineup, lineupOf, OPTED_OUT } from "./lineup.ts";

export interface PlanOptions {
  /** Skills that compete, beside the other targets and the rest of each one's workspace. */
  readonly rivals?: readonly Target[] | undefined;
  readonly host?: HostId | undefined;
}

/** What there is to test of one skill. */
export interface TriggerPlan extends PromptSet {
  readonly target: Target;
  readonly name: string;
  /** `invalid`: see `problems`. `empty`: it has no prompts. Only a `ready` plan is run. */
  readonly status: "ready" | "invalid" | "empty";
  readonly lineup: Lineup;
  /** The skill in the lineup. Without one, no prompt can load it. */
  readonly entry: CatalogEntry | undefined;
  /** Says so where the model sees less of the skill than its author wrote. */
  readonly notice: Message | undefined;
}

export const NO_PROMPTS: Message = {
  en: "no trigger prompts in SKILL.test.yaml or evals/",
  zh: "SKILL.test.yaml 和 evals/ 中都没有触发提示词",
};

function memoized<Key, Value>(make: (key: Key) => Value): (key: Key) => Value {
  const known = new Map<Key, Value>();
  return (key) => {
    if (!known.has(key)) known.set(key, make(key));
    return known.get(key) as Value;
  };
}

/** Reads each skill's prompts and lines up its rivals. It needs no model. */
export function planTriggers(targets: readonly Target[], { rivals = [], host }: PlanOptions = {}): TriggerPlan[] {
  const open = (target: Target) => {
    const skill = openTarget(target);
    return { target, name: skill.name, contender: contenderOf(skill, host) };
  };
  const tested = targets.map(open);
  const contenders = new Map(tested.map(({ target, contender }) => [target.path, contender]));
  const fieldOf = memoized((workspace: string | undefined) => {
    const field = [...targets, ...(workspace ? resolveTargets([], workspace) : []), ...rivals];
    const all = field.map((target) => contenders.get(target.path) ?? open(target).contender);
    return { all, lineup: lineupOf(all, host) };
  });
  const readPrompts = promptReader();

  return tested.map(({ target, name, contender }): TriggerPlan => {
    const set = readPrompts(target, name);
    const field = fieldOf(target.workspace);
    const entryIn = ({ listed }: Lineup) => ("name" in contender ? listed.get(contender.name) : undefined);
    const shadowed = (entryIn(field.lineup)?.skill ?? contender) !== contender;
    const lineup = shadowed ? lineupOf([contender, ...field.all], host) : field.lineup;
    const entry = entryIn(lineup);
    const status = hasErrors(set.problems) ? "invalid" : set.prompts.length === 0 ? "empty" : "ready";
    return { ...set, target, name, status, lineup, entry, notice: noticeOf(contender, entry, host) };
  });
}

function noticeOf(
  contender: Contender,
  entry: CatalogEntry | undefined,
  host: HostId | undefined,
): Message | undefined {
  const where = host ? { en: ` in ${HOSTS[host].title}`, zh: `在 ${HOSTS[host].title} 中，` } : { en: "", zh: "" };
  if (!entry) {
    const full = { en: "the catalog has no room for it", zh: "技能目录已经放不下它" };
    const { en, zh } =
      "absent" in contender ? contender.absent : optsOutOfModelInvocation(contender) ? OPTED_OUT : full;
    return { en: `The model never sees this skill${where.en}: ${en}.`, zh: `${where.zh}模型看不到该技能：${zh}。` };
  }
  if (entry.status === "name-only") {
    return { en: `The model sees only this skill's name${where.en}.`, zh: `${where.zh}模型只能看到该技能的名称。` };
  }
  if (entry.status !== "shortened") return undefined;
  const { length } = entry.description;
  return {
    en: `The model sees only ${length} characters of the description${where.en}.`,
    zh: `${where.zh}模型只能看到描述的前 ${length} 个字符。`,
  };
}
