import { oneLine } from "../core/escape.ts";
import { HOSTS, type HostId } from "../hosts/table.ts";
import type { Activation, Basis, CatalogTraits } from "../hosts/traits.ts";
import {
  type Catalog,
  type CatalogEntry,
  type CatalogSkill,
  inNameOrder,
  isListed,
  optsOutOfModelInvocation,
  shorten,
  withoutDescription,
} from "./entries.ts";
import { withinHostBudget } from "./host-budget.ts";
import { hostInstruction, hostList } from "./host-text.ts";

export interface HostCatalogSkill extends CatalogSkill {
  /** `policy.allow_implicit_invocation` of the skill's agents/openai.yaml. `false` hides it in Codex. */
  readonly allowImplicitInvocation?: boolean | undefined;
}

export interface HostCatalogOptions {
  /** Shows descriptions in a host that leaves them out until its user turns them on. */
  readonly descriptions?: boolean | undefined;
}

export interface HostCatalog<Skill extends CatalogSkill = CatalogSkill> extends Catalog<Skill> {
  /** `assumed`: nobody has seen this host's prompt, so the catalog has the commonest format and no budget. */
  readonly basis: Basis | "assumed";
  /** The tool that the text tells the model to call. */
  readonly activation: Activation;
}

const ASSUMED: CatalogTraits = {
  format: "xml",
  escapes: true,
  namesOnly: false,
  location: "path",
  activation: { tool: "read", parameter: "path", takes: "location" },
};

function hides(host: HostId, skill: HostCatalogSkill): boolean {
  if (host === "codex") return skill.allowImplicitInvocation === false;
  // pi takes only YAML's own true, not "true" or yes.
  if (host === "pi") return skill.metadata?.["disable-model-invocation"] === true;
  return HOSTS[host].honoursDisableModelInvocation && optsOutOfModelInvocation(skill);
}

function descriptionIn(host: HostId, traits: CatalogTraits, { description, metadata }: CatalogSkill): string {
  const whenToUse = "when_to_use" in HOSTS[host].extraKeys ? metadata?.when_to_use : undefined;
  const text = typeof whenToUse === "string" && whenToUse ? `${description} - ${whenToUse}` : description;
  return traits.format === "list" ? oneLine(text) : text.trim();
}

function locationIn(host: HostId, traits: CatalogTraits, { name, path }: CatalogSkill): string | undefined {
  if (traits.location === "none") return undefined;
  if (traits.location === "scope") return "project";
  return path ?? `${HOSTS[host].projectDirectories[0] ?? "skills"}/${name}/SKILL.md`;
}

function entryIn<Skill extends HostCatalogSkill>(
  host: HostId,
  traits: CatalogTraits,
  skill: Skill,
): CatalogEntry<Skill> {
  const entry: CatalogEntry<Skill> = {
    skill,
    status: "whole",
    description: descriptionIn(host, traits, skill),
    location: locationIn(host, traits, skill),
    overBudget: false,
  };
  if (hides(host, skill)) return withoutDescription(entry, "hidden");
  if (traits.namesOnly) return withoutDescription(entry, "name-only");
  return traits.descriptionChars ? shorten(entry, traits.descriptionChars, "...") : entry;
}

/**
 * What a host tells its model of these skills: its layout and budget, after an instruction in our own words.
 * Give it the skills that the host loads; whether it loads one is the business of lib/hosts.
 */
export function hostCatalog<Skill extends HostCatalogSkill>(
  host: HostId,
  skills: readonly Skill[],
  { descriptions = false }: HostCatalogOptions = {},
): HostCatalog<Skill> {
  const { catalog = ASSUMED, basis } = HOSTS[host];
  const traits = descriptions ? { ...catalog, namesOnly: false } : catalog;
  const unbudgeted = inNameOrder(skills).map((skill) => entryIn(host, traits, skill));
  const entries = withinHostBudget(host, traits, unbudgeted);
  const text = entries.some(isListed) ? `${hostInstruction(traits)}\n\n${hostList(traits, entries)}` : "";
  return { text, entries, basis: catalog === ASSUMED ? "assumed" : basis, activation: traits.activation };
}
