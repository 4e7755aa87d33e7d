import { oneLine } from "../../core/escape.ts";
import { compareText } from "../../core/paths.ts";
import { isAdvertised } from "../../shelf/advertised.ts";
import { openUnlessDamaged, type Shelf, type ShelvedSkill } from "../../shelf/shelf.ts";
import { isStructured } from "../../skill/sections.ts";
import { chatName } from "./names.ts";
import { entryOrEmpty } from "./operations.ts";
import { listResourceFiles } from "./resources.ts";
import { tagsOf } from "./skill.ts";

/** By name. */
export function allSkills(shelf: Shelf): ShelvedSkill[] {
  const skills = shelf.list().flatMap(({ id }) => openUnlessDamaged(shelf, id) ?? []);
  return skills.sort((a, b) => compareText(chatName(a), chatName(b)));
}

/** Those that a model may be told of. */
export function advertisedSkills(shelf: Shelf): ShelvedSkill[] {
  return allSkills(shelf).filter((skill) => isAdvertised(shelf, skill));
}

/**
 * The "skills" prompt, in the layout of llm-chat-skill, with facts that the catalog renderer does not have. Each value
 * is put on one line, so that a skill's text cannot pass for another entry.
 */
export function renderListing(shelf: Shelf): string {
  const lines = advertisedSkills(shelf).flatMap((skill) => {
    const entry = entryOrEmpty(skill.files);
    const resources = listResourceFiles(skill.files);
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
      `    - ${oneLine(chatName(skill))}:`,
      ...facts.map(([key, value]) => `        - ${key}: ${oneLine(`${value}`)}`),
    ];
  });
  return ["Available skills:", ...lines].join("\n");
}
