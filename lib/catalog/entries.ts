import { isWordForTrue } from "../hosts/hiding.ts";

/** The part of a skill that a catalog needs. A `SkillInfo` is one. */
export interface CatalogSkill {
  readonly name: string;
  readonly description: string;
  /** The whole frontmatter. */
  readonly metadata?: Readonly<Record<string, unknown>> | undefined;
  /** Of its SKILL.md. */
  readonly path?: string | undefined;
}

/**
 * What the model learns of a skill.
 * - `whole`, `shortened`: its name, and all or the start of its description.
 * - `name-only`: no description.
 * - `omitted`: nothing, for lack of room.
 * - `hidden`: nothing, because the skill opts out of model invocation.
 */
export type CatalogStatus = "whole" | "shortened" | "name-only" | "omitted" | "hidden";

export interface CatalogEntry<Skill extends CatalogSkill = CatalogSkill> {
  readonly skill: Skill;
  readonly status: CatalogStatus;
  /** As far as it is shown, before escaping. */
  readonly description: string;
  readonly location: string | undefined;
  /** Whether the budget of the whole list cost it anything. A host's limit on each description does not count. */
  readonly overBudget: boolean;
}

export interface Catalog<Skill extends CatalogSkill = CatalogSkill> {
  readonly text: string;
  /** One for each skill given, in name order. */
  readonly entries: readonly CatalogEntry<Skill>[];
}

export function inNameOrder<Skill extends CatalogSkill>(skills: readonly Skill[]): Skill[] {
  const { compare } = new Intl.Collator("en");
  return [...skills].sort((a, b) => compare(a.name, b.name));
}

export const MANUAL_ONLY_KEY = "disable-model-invocation";

/** Accepts every spelling of true that some host does: an author who wrote one meant to opt out. */
export function optsOutOfModelInvocation({ metadata }: Partial<CatalogSkill>): boolean {
  const value = metadata?.[MANUAL_ONLY_KEY];
  return isWordForTrue(typeof value === "string" ? value.trim() : value);
}

export function isListed({ status }: CatalogEntry): boolean {
  return status !== "omitted" && status !== "hidden";
}

export function withoutDescription<Entry extends CatalogEntry>(
  entry: Entry,
  status: "name-only" | "omitted" | "hidden",
): Entry {
  return { ...entry, status, description: "" };
}

/** Cuts a description to `length` UTF-16 units, the ellipsis included, and never inside a character. */
export function shortenDescription<Entry extends CatalogEntry>(entry: Entry, length: number, ellipsis: string): Entry {
  if (entry.description.length <= length) return entry;
  const start = entry.description.slice(0, length - ellipsis.length).replace(/[\ud800-\udbff]$/, "");
  return { ...entry, status: "shortened", description: start.trimEnd() + ellipsis };
}
