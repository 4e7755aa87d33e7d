import type { OfferedCatalog } from "../../agent/agent.ts";
import { type CatalogEntry, optsOutOfModelInvocation } from "../../catalog/entries.ts";
import { hasErrors } from "../../core/diagnostic.ts";
import type { Message } from "../../core/locale.ts";
import { remembered } from "../../core/remembered.ts";
import { HOSTS, type HostId } from "../../hosts/table.ts";
import type { Skill } from "../../skill/skill.ts";
import type { PromptSet } from "../spec/prompts.ts";
import { type CatalogCandidate, catalogCandidate, OPTED_OUT, offerCatalog } from "./offered.ts";

/** A skill to test. It need not be on the disk. */
export interface TriggerSubject {
  readonly skill: Skill;
  readonly promptSet: PromptSet;
  /**
   * The skills that the model is offered, in order. The tested one is put first where it is not among them, and
   * replaces any of its name. Subjects that share one array share one catalog, which is rendered once.
   */
  readonly offered: readonly Skill[];
}

/** What there is to test of one skill. */
export interface TriggerPlan extends PromptSet {
  readonly name: string;
  /** `invalid`: see `problems`. `empty`: it has no prompts. Only a `ready` plan is run. */
  readonly status: "ready" | "invalid" | "empty";
  readonly catalog: OfferedCatalog;
  /** The skill in the catalog. Without one, no prompt can load it. */
  readonly entry: CatalogEntry | undefined;
  /** How many other skills the catalog lists. */
  readonly rivals: number;
  /** Says so where the model sees less of the skill than its author wrote. */
  readonly notice: Message | undefined;
}

export const NO_PROMPTS: Message = {
  en: "no trigger prompts in SKILL.test.yaml or evals/",
  zh: "SKILL.test.yaml 和 evals/ 中都没有触发提示词",
};

/** Gives a function that works out what the model will see of a subject, as `host` would show it. */
export function triggerPlanner(host?: HostId): (subject: TriggerSubject) => TriggerPlan {
  const candidateFor = remembered((skill: Skill) => catalogCandidate(skill, host));
  const catalogFor = remembered((skills: readonly Skill[]) => offerCatalog(skills, skills.map(candidateFor), host));
  return ({ skill, promptSet, offered }) => {
    const candidate = candidateFor(skill);
    const entryIn = ({ listed }: OfferedCatalog) => ("name" in candidate ? listed.get(candidate.name) : undefined);
    const shared = catalogFor(offered);
    const namesake = entryIn(shared)?.skill;
    const isInShared = shared.skills.includes(skill) && (!namesake || namesake === candidate);
    const catalog = isInShared ? shared : catalogFor([skill, ...offered]);
    const entry = entryIn(catalog);
    const status = hasErrors(promptSet.problems) ? "invalid" : promptSet.prompts.length === 0 ? "empty" : "ready";
    const rivals = catalog.listed.size - (entry ? 1 : 0);
    return { ...promptSet, name: skill.name, status, catalog, entry, rivals, notice: noticeOf(candidate, entry, host) };
  };
}

function noticeOf(
  candidate: CatalogCandidate,
  entry: CatalogEntry | undefined,
  host: HostId | undefined,
): Message | undefined {
  const where = host ? { en: ` in ${HOSTS[host].title}`, zh: `在 ${HOSTS[host].title} 中，` } : { en: "", zh: "" };
  if (!entry) {
    const full = { en: "the catalog has no room for it", zh: "技能目录已经放不下它" };
    const { en, zh } =
      "absent" in candidate ? candidate.absent : optsOutOfModelInvocation(candidate) ? OPTED_OUT : full;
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
