import { oneLine } from "../../core/escape.ts";
import { compareText } from "../../core/paths.ts";
import type { Shelf, ShelvedSkill } from "../../shelf/shelf.ts";
import { isStructured } from "../../skill/sections.ts";
import { nameOf } from "./names.ts";
import { entryOf } from "./operations.ts";
import { resourcesOf } from "./resources.ts";
import { tagsOf } from "./skill.ts";

/** By name. */
export function allSkills(shelf: Shelf): ShelvedSkill[] {
  shelf.refresh?.();
  const skills = shelf.list().flatMap(({ id }) => shelf.open(id) ?? []);
  return skills.sort((a, b) => compareText(nameOf(a), nameOf(b)));
}

/** The "skills" prompt. No text of a skill can start a line of its own. */
export function listingOf(shelf: Shelf): string {
  const lines = allSkills(shelf).flatMap((skill) => {
    const entry = entryOf(skill.files);
    const resources = resourcesOf(skill.files);
    const count = (type: string): number => resources.filter(({ resource }) => resource === type).length;
    const facts = Object.entries({
      description: skill.description,
      "body-format": isStructured(entry) ? "structured" : "plain",
      tags: tagsOf(entry).join(", ") || undefined,
      assets: count("assets"),
      references: count("references"),
      scripts: count("scripts") || undefined,
    }).filter(([, value]) => value !== undefined);
    return [
      `    - ${oneLine(nameOf(skill))}:`,
      ...facts.map(([key, value]) => `        - ${key}: ${oneLine(`${value}`)}`),
    ];
  });
  return ["Available skills:", ...lines].join("\n");
}
