import type { OfferedCatalog } from "../../agent/agent.ts";
import { type CatalogSkill, isListed } from "../../catalog/entries.ts";
import { hostCatalog } from "../../catalog/host.ts";
import { hostInstruction } from "../../catalog/host-text.ts";
import { buildCatalog } from "../../catalog/render.ts";
import type { Message } from "../../core/locale.ts";
import { hostVerdicts } from "../../hosts/load.ts";
import type { HostId } from "../../hosts/table.ts";
import type { Activation } from "../../hosts/traits.ts";
import { unreadable } from "../../hosts/whole-skill.ts";
import type { Skill } from "../../skill/skill.ts";

/** A skill as it enters a catalog, or why it does not. */
export type CatalogCandidate = CatalogSkill | { readonly absent: Message };

const OWN_ACTIVATION: Activation = { tool: "load_skill", parameter: "name", takes: "name" };

export const OPTED_OUT: Message = { en: "it opts out of model invocation", zh: "它禁止了由模型调用" };

/** With a host, the name and description are those that the host reads. */
export function catalogCandidate(skill: Skill, host: HostId | undefined): CatalogCandidate {
  const { manifest, name } = skill;
  if (!manifest) return { absent: unreadable(skill).reason };
  const { description, data: metadata } = manifest;
  const verdict = host && hostVerdicts([host], skill).get(host);
  if (!verdict) {
    if (description) return { name, description, metadata };
    return { absent: { en: "it has no description", zh: "它没有 description" } };
  }
  if (!verdict.loads) return { absent: verdict.reason };
  return verdict.hidden ? { absent: OPTED_OUT } : { name: verdict.name, description: verdict.description, metadata };
}

/** Of several skills with one name, the first stays. */
export function offerCatalog(
  offered: readonly Skill[],
  candidates: readonly CatalogCandidate[],
  host: HostId | undefined,
): OfferedCatalog {
  const present = candidates.filter((candidate) => "name" in candidate).reverse();
  const skills = [...new Map(present.map((skill) => [skill.name, skill])).values()];
  const { text, entries, activation } = host ? hostCatalog(host, skills) : ownCatalog(skills);
  const listed = new Map(entries.filter(isListed).map((entry) => [entry.skill.name, entry]));
  const firsts = new Map(offered.toReversed().map((skill) => [skill.name, skill]));
  return { text, activation, listed, skills: [...firsts.values()] };
}

function ownCatalog(skills: readonly CatalogSkill[]) {
  const { text, entries } = buildCatalog(skills, { format: "xml" });
  const activation = OWN_ACTIVATION;
  return { text: `${hostInstruction({ activation })}\n\n${text}`, entries, activation };
}
