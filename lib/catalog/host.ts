import { sep } from "node:path";
import { oneLine } from "../core/escape.ts";
import { isHiddenIn } from "../hosts/hiding.ts";
import { HOSTS, type HostId } from "../hosts/table.ts";
import type { Activation, Basis, CatalogTraits } from "../hosts/traits.ts";
import {
  type Catalog,
  type CatalogEntry,
  type CatalogSkill,
  shortenDescription,
  withoutDescription,
} from "./entries.ts";
import { withinHostBudget } from "./host-budget.ts";
import { hostInstruction, hostList } from "./host-text.ts";
import { layOutCatalog } from "./layout.ts";

export interface HostCatalogSkill extends CatalogSkill {
  /** The host has the skill, but does not tell its model. By default, the frontmatter decides. */
  readonly hidden?: boolean | undefined;
  /** The user's settings take its description out of the list. */
  readonly nameOnly?: boolean | undefined;
}

export interface HostCatalogOptions {
  /** The home folder, which some hosts write as `~`. */
  readonly home?: string | undefined;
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

function descriptionIn(host: HostId, traits: CatalogTraits, { description, metadata }: CatalogSkill): string {
  const whenToUse = "when_to_use" in HOSTS[host].extraKeys ? metadata?.when_to_use : undefined;
  const text = typeof whenToUse === "string" && whenToUse ? `${description} - ${whenToUse}` : description;
  if (traits.format === "xml") return text.trim();
  // In a list, the entities count toward the limits.
  return traits.escapes ? oneLine(text).replaceAll("<", "&lt;").replaceAll(">", "&gt;") : oneLine(text);
}

function locationIn(
  host: HostId,
  traits: CatalogTraits,
  { name, path }: CatalogSkill,
  home?: string,
): string | undefined {
  if (traits.location === "none") return undefined;
  if (traits.location === "scope") return "project";
  if (traits.location === "path-from-home" && home && path?.startsWith(home + sep))
    return `~${path.slice(home.length)}`;
  return path ?? `${HOSTS[host].projectDirectories[0] ?? "skills"}/${name}/SKILL.md`;
}

function entryIn<Skill extends HostCatalogSkill>(
  host: HostId,
  traits: CatalogTraits,
  skill: Skill,
  home: string | undefined,
): CatalogEntry<Skill> {
  const entry: CatalogEntry<Skill> = {
    skill,
    status: "whole",
    description: descriptionIn(host, traits, skill),
    location: locationIn(host, traits, skill, home),
    overBudget: false,
  };
  if (skill.hidden ?? isHiddenIn(host, skill)) return withoutDescription(entry, "hidden");
  if (traits.namesOnly || skill.nameOnly) return withoutDescription(entry, "name-only");
  return traits.descriptionChars ? shortenDescription(entry, traits.descriptionChars, traits.ellipsis ?? "...") : entry;
}

/**
 * What a host tells its model of these skills: its layout and budget, after an instruction in our own words.
 * Give it the skills that the host loads; whether it loads one is the business of lib/hosts.
 */
export function hostCatalog<Skill extends HostCatalogSkill>(
  host: HostId,
  skills: readonly Skill[],
  { descriptions = false, home }: HostCatalogOptions = {},
): HostCatalog<Skill> {
  const { catalog = ASSUMED, basis } = HOSTS[host];
  const traits = descriptions ? { ...catalog, namesOnly: false } : catalog;
  return {
    ...layOutCatalog(skills, {
      entry: (skill) => entryIn(host, traits, skill, home),
      fit: (entries) => withinHostBudget(host, traits, entries),
      write: (listed) => (listed.length === 0 ? "" : `${hostInstruction(traits)}\n\n${hostList(traits, listed)}`),
    }),
    basis: catalog === ASSUMED ? "assumed" : basis,
    activation: traits.activation,
  };
}
