// Reads the one skill that `optimize` works on, and refuses one that a new description could not help.
import { diagnosticMessage } from "../../core/diagnostic.ts";
import { UsageError } from "../../core/errors.ts";
import type { Message } from "../../core/locale.ts";
import { relativePosix } from "../../core/paths.ts";
import type { HostId } from "../../hosts/table.ts";
import { findTargets, type Target } from "../../source/targets.ts";
import { promptReader } from "../spec/prompts.ts";
import { catalogHost, openTested } from "../trigger/choice.ts";
import { type TriggerPlan, triggerPlanner } from "../trigger/plan.ts";
import { type ReadSubject, readTriggerSubjects } from "../trigger/read-subjects.ts";
import { noPrompts, type TriggerSettings } from "../trigger/trigger.ts";
import { hostObjection, withDescription } from "./candidate.ts";
import type { NeighbourPrompt, TrialSettings } from "./trials.ts";

export interface OptimizedSubject extends Pick<TrialSettings, "target" | "subject" | "hosts" | "planFor"> {
  readonly plan: TriggerPlan;
  /** Every prompt that should load a rival. */
  readonly neighbours: readonly NeighbourPrompt[];
  /** The rivals that have no such prompt, so that nothing shows what a candidate takes from them. */
  readonly untestedRivals: number;
}

export async function readOptimizedSubject(
  word: string,
  settings: Pick<TriggerSettings, "cwd" | "host" | "agent" | "rivals">,
): Promise<OptimizedSubject> {
  const { cwd } = settings;
  const host = catalogHost(settings);
  const shownHosts = host ? [host] : [];
  const target = onlyTarget(word, cwd);
  const rivals = settings.rivals.length > 0 ? findTargets(settings.rivals, cwd).targets : [];
  const [read] = readTriggerSubjects([{ target, skill: await openTested(target, settings) }], rivals) as [ReadSubject];
  const planFor = triggerPlanner(host);
  const plan = planFor(read);
  if (plan.status === "empty") throw noPrompts();
  const mistake = plan.problems.find(({ severity }) => severity === "error");
  if (mistake) {
    const place = `${relativePosix(cwd, `${target.path}/${mistake.file}`)}:${mistake.start?.line ?? 1}`;
    const { en, zh } = diagnosticMessage(mistake);
    throw new UsageError("no_spec", { en: `${place}: ${en}`, zh: `${place}：${zh}` }, { hint: mistake.hint });
  }
  const { manifest } = read.skill;
  // An installed agent's own settings may show more than its host's defaults.
  const isUnseen = !plan.entry || (plan.entry.status === "name-only" && settings.agent === undefined);
  if (!manifest || isUnseen) throw beyondHelp(plan.notice);
  // The same object as in `offered`, where each candidate takes its place.
  const skill = Object.assign(read.skill, { manifest });
  const hosts: HostId[] = [...new Set([...target.config.lint.hosts, ...shownHosts])];
  const objection = hostObjection(withDescription(skill, "A plain description."), hosts);
  if (objection) {
    throw beyondHelp(objection, {
      en: "Mend what skillz lint reports, or take that host out of lint.hosts in .skillkitrc.json.",
      zh: "请先修复 skillz lint 报告的问题，或从 .skillkitrc.json 的 lint.hosts 中去掉该宿主。",
    });
  }
  return { target, subject: { ...read, skill }, hosts, planFor, plan, ...readNeighbours(read, plan) };
}

function onlyTarget(word: string, cwd: string): Target {
  const [target, ...others] = findTargets([word], cwd).targets;
  if (target && others.length === 0) return target;
  throw new UsageError(
    "many_skills",
    { en: `"${word}" holds ${others.length + 1} skills.`, zh: `“${word}”中有 ${others.length + 1} 个技能。` },
    { hint: { en: "Name one, and pass the others with --rivals.", zh: "请指定其中一个，其余的用 --rivals 传入。" } },
  );
}

function beyondHelp(reason: Message | undefined, hint?: Message): UsageError {
  const { en = "", zh = "" } = reason ?? {};
  return new UsageError(
    "invalid_skill",
    { en: `No description can help yet. ${en}`, zh: `目前修改描述无济于事。${zh}` },
    { hint },
  );
}

function readNeighbours(
  { offeredTargets }: ReadSubject,
  { name, catalog }: TriggerPlan,
): Pick<OptimizedSubject, "neighbours" | "untestedRivals"> {
  const readPrompts = promptReader();
  const byRival = offeredTargets
    .filter(({ skill }) => skill.name !== name && catalog.listed.has(skill.name))
    .map(({ target, skill }) =>
      readPrompts(target, skill.name)
        .prompts.filter(({ expected }) => expected)
        .map(({ prompt, file, line }) => ({ prompt, file, line, expected: false, owner: skill.name })),
    );
  return {
    neighbours: [...new Map(byRival.flat().map((found) => [found.prompt, found])).values()],
    untestedRivals: byRival.filter((prompts) => prompts.length === 0).length,
  };
}
