import { escapeXml, oneLine } from "../core/escape.ts";
import type { CatalogTraits } from "../hosts/traits.ts";
import { type CatalogEntry, isListed } from "./entries.ts";
import { availableSkills } from "./xml.ts";

/**
 * Some hosts do not escape at all. Their text is kept but for the catalog's own tags, with which one skill could
 * pose as another, and so spoil a test of that other.
 */
function escapeOwnTags(text: string): string {
  return text.replace(/<(?=\/?(?:available_skills|skill|name|description|location)[\s/>])/gi, "&lt;");
}

function escapeAsHosts(text: string): string {
  return escapeXml(text).replaceAll("&#39;", "&apos;");
}

export function listLine({ skill, description, location }: CatalogEntry): string {
  const details = [description, location && `(file: ${location})`].filter(Boolean).join(" ");
  return `${oneLine(details ? `- ${skill.name}: ${details}` : `- ${skill.name}`)}\n`;
}

/** The line on which a host lists the skills that it had no room to describe. */
export function namesLine(entries: readonly CatalogEntry[]): string {
  const names = entries.filter(({ status }) => status === "name-only").map(({ skill }) => oneLine(skill.name));
  return names.length === 0 ? "" : `Further skills, which are loaded by their name: ${escapeAsHosts(names.join(", "))}`;
}

/** The list alone, laid out as the host does. */
export function hostList(traits: CatalogTraits, entries: readonly CatalogEntry[]): string {
  const listed = entries.filter(isListed);
  if (traits.format === "list") return listed.map(listLine).join("");
  const escapeText = traits.escapes ? escapeAsHosts : escapeOwnTags;
  if (traits.budget?.overflow !== "names-for-later")
    return availableSkills(listed, { escape: escapeText, indent: "  " });
  const described = listed.filter(({ status }) => status !== "name-only");
  return availableSkills(described, { escape: escapeText, indent: "" }, [namesLine(listed)].filter(Boolean));
}

/** How to load a skill. It is for a model, so it is never translated. */
export function hostInstruction({ activation: { tool, parameter, takes } }: Pick<CatalogTraits, "activation">): string {
  return [
    "The skills below hold instructions for particular kinds of task.",
    `When a request is of such a kind, load that skill: call the \`${tool}\` tool with its ${takes} as \`${parameter}\`.`,
  ].join(" ");
}
