// The eight tools, as a model sees them.
import * as v from "valibot";
import { SkillzError } from "../../core/errors.ts";
import { plural } from "../../core/locale.ts";
import type { ShelvedSkill } from "../../shelf/shelf.ts";
import { authoredBody } from "../../skill/sections.ts";
import { RESULT_BYTES, takeFitting } from "../../tools/bounds.ts";
import { partOf } from "../../tools/pages.ts";
import { defineTool, textInput as text } from "../../tools/tool.ts";
import type { Library } from "./library.ts";
import { advertisedSkills } from "./listing.ts";
import { chatName, findSkill } from "./names.ts";
import * as operations from "./operations.ts";
import { existingResourcePath, listResourceFiles, RESOURCE_TYPES, type Resource, readableText } from "./resources.ts";
import { searchLines } from "./search.ts";

const MAX_NAMES = 500;

const skillName = text("The skill's name, exactly as listed.");
const resourceType = v.pipe(
  v.picklist(RESOURCE_TYPES),
  v.description("The folder that holds the resource, or files for anything outside these folders."),
);
const located = {
  skill_name: skillName,
  resourceType,
  name: text("The resource's path below its type, such as guide.md or api/auth.md."),
};
const scope = {
  skill_name: v.optional(text("Only this skill. Left out, all skills.")),
  resource_type: v.optional(resourceType),
};

const offset = v.optional(
  v.pipe(v.number(), v.integer(), v.minValue(0), v.description("Only to read on in a long text.")),
);

/** A text that is too long for one result comes in parts. */
function inParts(whole: string, from = 0): string {
  const { content, next } = partOf(Buffer.from(whole), from, RESULT_BYTES);
  if (next === undefined) return content;
  return `${content}\n\n[This is only a part: do not save it back. For the next, call again with offset ${next}.]`;
}

const labelOf = ({ resource, fileName }: Omit<Resource, "file">): string => `${resource}/${fileName}`;
const someOf = (names: readonly string[], most: number): string[] =>
  names.length > most ? [...names.slice(0, most), `… and ${names.length - most} more`] : [...names];

function skillsIn(library: Library, name: string | undefined): ShelvedSkill[] {
  return name ? [operations.openByName(library, name, "read")] : advertisedSkills(library.currentShelf());
}

export const loadSkill = defineTool({
  name: "load_skill",
  description:
    "Loads a skill's instructions, and lists its resources. Call it before you start a task that the skill's description fits.",
  input: v.object({ name: skillName, offset }),
  run(library: Library, { name, offset }) {
    const { files } = operations.openByName(library, name, "read");
    const resources = someOf(listResourceFiles(files).map(labelOf), MAX_NAMES).join("\n");
    const parts = [
      operations.composedBody(files, operations.readEntry(files)),
      resources && `--- Resources ---\n\n${resources}`,
    ];
    return inParts(parts.filter(Boolean).join("\n\n"), offset);
  },
});

export const setSkill = defineTool({
  name: "set_skill",
  description:
    "Creates a skill, or changes the given fields of one that exists. A new skill needs a description. Without a body it is structured: write its sections with set_skill_resource.",
  input: v.strictObject({
    name: text("The skill's name. For a new one, use lower-case words joined by hyphens."),
    description: v.optional(text("What the skill does, and when to load it.")),
    body: v.optional(text("The whole instructions, in Markdown, without frontmatter. Not for a structured skill.")),
    new_name: v.optional(text("Renames the skill.")),
  }),
  run(library: Library, { name, ...fields }) {
    if (findSkill(library.currentShelf(), name) || fields.new_name) {
      return `Skill "${operations.updateSkill(library, name, fields)}" updated.`;
    }
    const { description = "", body = "" } = fields;
    const created = `Skill "${operations.createSkill(library, name, description, operations.newEntry("", "", body))}" created.`;
    return body.trim() ? created : `${created} It is structured: add its sections with set_skill_resource.`;
  },
});

export const deleteSkill = defineTool({
  name: "delete_skill",
  description: "Deletes a skill with all its resources. To delete one resource, use delete_skill_resource.",
  input: v.strictObject({ name: skillName }),
  run(library: Library, { name }) {
    const copy = operations.deleteSkill(library, name);
    return `Skill "${name}" deleted.${copy ? ` A copy is kept in ${copy}.` : ""}`;
  },
});

export const getResource = defineTool({
  name: "get_skill_resource",
  description: "Reads one resource of a skill as text.",
  input: v.object({ ...located, offset }),
  run(library: Library, { skill_name, resourceType, name, offset }) {
    const { files } = operations.openByName(library, skill_name, "read");
    const path = existingResourcePath(files, resourceType, name);
    const file = files.get(path);
    const content = file && readableText(file);
    if (content !== undefined) return inParts(content, offset);
    if (file) {
      throw new SkillzError("invalid_input", {
        en: `${path} (${file.size} bytes) is not text, or is too long to show.`,
        zh: `${path}（${file.size} 字节）不是文本，或因过长而无法显示。`,
      });
    }
    const names = listResourceFiles(files, resourceType).map(({ fileName }) => fileName);
    const some = someOf(names, library.config.maxHintResourceNames).join(", ");
    throw new SkillzError(
      "not_found",
      { en: `Resource ${path} not found in "${skill_name}".`, zh: `“${skill_name}”中找不到资源 ${path}。` },
      { hint: { en: `Its ${resourceType}: ${some || "none"}`, zh: `现有的 ${resourceType}：${some || "无"}` } },
    );
  },
});

export const setResource = defineTool({
  name: "set_skill_resource",
  description:
    "Creates or replaces one resource of a skill. Writing a section of a structured skill updates its instructions too.",
  input: v.strictObject({ ...located, content: text("The whole new content, not a patch.") }),
  run(library: Library, { skill_name, resourceType, name, content }) {
    operations.setResource(library, skill_name, resourceType, name, content);
    return `Resource ${resourceType}/${name} written to "${skill_name}".`;
  },
});

export const deleteResource = defineTool({
  name: "delete_skill_resource",
  description: "Deletes one resource of a skill. A deleted section leaves the instructions too.",
  input: v.strictObject(located),
  run(library: Library, { skill_name, resourceType, name }) {
    return operations.deleteResource(library, skill_name, resourceType, name)
      ? `Resource ${resourceType}/${name} deleted from "${skill_name}".`
      : `"${skill_name}" has no resource ${resourceType}/${name}, so nothing was deleted.`;
  },
});

export const searchResources = defineTool({
  name: "search_resources",
  description:
    "Finds the lines that match a pattern in skills' resources and, unless you name a type, in their instructions.",
  input: v.object({ query: text("A regular expression, matched against each line in any letter case."), ...scope }),
  run(library: Library, { query, skill_name, resource_type }) {
    const documents = skillsIn(library, skill_name).flatMap((skill) => {
      const texts = listResourceFiles(skill.files, resource_type).map((found) => [
        labelOf(found),
        readableText(found.file),
      ]);
      // Sections are searched as the files that they are, and not again in the body.
      const instructions = resource_type ? undefined : authoredBody(skill.files, operations.readEntry(skill.files));
      return [["instructions", instructions], ...texts].flatMap(([label, text]) =>
        text ? [{ title: `${chatName(skill)} (${label})`, text }] : [],
      );
    });
    return searchLines(documents, query);
  },
});

export const listResources = defineTool({
  name: "list_resources",
  description: "Lists the resources of one skill or of all, by type.",
  input: v.object(scope),
  run(library: Library, { skill_name, resource_type }) {
    const all = skillsIn(library, skill_name).flatMap((skill) =>
      listResourceFiles(skill.files, resource_type).map((found) => ({ ...found, skill: chatName(skill) })),
    );
    if (all.length === 0) return "No resources found.";
    const named = all.slice(0, MAX_NAMES).map(({ skill, resource, fileName }) => ({ skill, resource, fileName }));
    const shown = takeFitting(named);
    const tree = shown.flatMap(({ skill, resource, fileName }, at) => {
      const sameSkill = all[at - 1]?.skill === skill;
      const sameType = sameSkill && all[at - 1]?.resource === resource;
      return [
        ...(sameSkill ? [] : [`${skill}:`]),
        ...(sameType ? [] : [`    - ${resource}:`]),
        `        - ${fileName}`,
      ];
    });
    const rest = all.length > shown.length ? ` These are the first ${shown.length}: name a skill or a type.` : "";
    return `${tree.join("\n")}\n\nTotal: ${plural(all.length, "resource")}.${rest}`;
  },
});
