// What `trigger`'s flags make of the skills and their prompts.
import { UsageError } from "../../core/errors.ts";
import { HOST_IDS, type HostId, parseHostIds } from "../../hosts/table.ts";
import { ENTRY_FILE } from "../../skill/manifest.ts";
import type { Skill } from "../../skill/skill.ts";
import type { StagedSkill } from "../../skill/stage.ts";
import { openTarget } from "../../source/open.ts";
import type { Target } from "../../source/targets.ts";
import type { LabelledPrompt } from "../spec/prompts.ts";
import type { TriggerSubject } from "./plan.ts";

/** The host whose view of the skills the report explains: the one to imitate, or the installed agent's. */
export function catalogHost({
  host,
  agent,
}: {
  host?: string | undefined;
  agent?: string | undefined;
}): HostId | undefined {
  if (agent === undefined) return parseHostIds(host ? [host] : [])[0];
  if (host === undefined) return HOST_IDS.find((id) => id === agent.trim().toLowerCase());
  throw new UsageError(
    "bad_usage",
    { en: "--host cannot go with --agent.", zh: "--host 不能与 --agent 同时使用。" },
    {
      hint: {
        en: "--host imitates a host's catalog for a model's API. --agent starts the real host.",
        zh: "--host 是为模型 API 模拟宿主的技能目录，--agent 则启动真实的宿主。",
      },
    },
  );
}

/** An installed agent gets the skill's files, so it is given the built ones where the skill builds. */
export const asBuilt = (skill: Skill, staged: StagedSkill | undefined): Skill =>
  staged ? { ...skill, files: staged.files } : skill;

export async function openTested(target: Target, { agent }: { agent?: string | undefined }): Promise<Skill> {
  if (agent === undefined) return openTarget(target);
  const { skill, staged } = await (await import("../../build/build.ts")).buildSkill(target, { lint: false });
  return asBuilt(skill, staged);
}

/** Leaves one prompt. It keeps any label that a test file gives it; with none, it should load each tested skill. */
export function withOnlyPrompt<Subject extends TriggerSubject>(subjects: readonly Subject[], typed: string): Subject[] {
  const prompt = typed.trim();
  if (!prompt) throw new UsageError("bad_usage", { en: "--prompt is empty.", zh: "--prompt 为空。" });
  const labelled = ({ promptSet }: Subject) => promptSet.prompts.filter((one) => one.prompt.trim() === prompt);
  const isLabelled = subjects.some((subject) => labelled(subject).length > 0);
  const unlabelled: LabelledPrompt = { prompt, expected: true, file: ENTRY_FILE, line: 1 };
  return subjects.map((subject) => {
    // A minimum is for the whole set.
    const promptSet = { ...subject.promptSet, prompts: isLabelled ? labelled(subject) : [unlabelled], minimums: [] };
    return { ...subject, promptSet };
  });
}
