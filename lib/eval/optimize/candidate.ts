// Puts another description into a skill, in memory, and checks all that needs no model.
import { diagnosticMessage } from "../../core/diagnostic.ts";
import { fileOf, filesOf } from "../../core/files.ts";
import { joinSentences, type Message } from "../../core/locale.ts";
import { compareHosts } from "../../hosts/compare.ts";
import { HOSTS, type HostId } from "../../hosts/table.ts";
import { lintTarget } from "../../lint/lint.ts";
import { rewritten } from "../../skill/edit.ts";
import type { Manifest } from "../../skill/manifest.ts";
import { type Skill, skillOf } from "../../skill/skill.ts";
import type { Target } from "../../source/targets.ts";

export type DescribedSkill = Skill & { readonly manifest: Manifest };

/** Throws where the description cannot be changed without a change to something else in the file. */
export function withDescription(skill: DescribedSkill, description: string): DescribedSkill {
  const manifest = rewritten(skill.manifest, { description });
  const entry = fileOf(manifest.bytes, skill.files.get(manifest.file)?.executable);
  return { ...skillOf(filesOf(new Map(skill.files).set(manifest.file, entry)), skill), manifest };
}

/** Why some host would not read the skill's description whole. */
export function hostObjection(skill: Skill, hosts: readonly HostId[]): Message | undefined {
  const found = compareHosts(hosts, skill).find(({ fidelity }) => fidelity !== "whole");
  if (!found) return undefined;
  const { title } = HOSTS[found.host];
  if (found.verdict.loads) {
    return { en: `${title} would not read the description as written.`, zh: `${title} 无法按原样读取该描述。` };
  }
  const { en, zh } = found.verdict.reason;
  return { en: `${title} would drop the skill: ${en}.`, zh: `${title} 会丢弃该技能：${zh}。` };
}

/** The first error of lint that the candidate has and the original has not. */
export function lintObjection(target: Target, original: Skill, candidate: Skill): Message | undefined {
  const errorsOf = (skill: Skill) => lintTarget(target, skill).filter(({ severity }) => severity === "error");
  const known = new Set(errorsOf(original).map(({ rule }) => rule));
  const added = errorsOf(candidate).find(({ rule }) => !known.has(rule));
  return added && joinSentences(diagnosticMessage(added), added.hint);
}
