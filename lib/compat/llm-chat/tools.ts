import { USUAL_SECTIONS } from "../../skill/sections.ts";
import * as definitions from "./definitions.ts";
import type { Registry } from "./registry.ts";
import { type ChatTool, SkillTool } from "./tool.ts";

function toolClass(definition: ChatTool): new (registry: Registry) => SkillTool {
  return class extends SkillTool {
    constructor(registry: Registry) {
      super(registry, definition);
    }
  };
}

export class LoadSkillTool extends toolClass(definitions.loadSkill) {}
export class SetSkillTool extends toolClass(definitions.setSkill) {}
export class DeleteSkillTool extends toolClass(definitions.deleteSkill) {}
export class GetSkillResourceTool extends toolClass(definitions.getResource) {}
export class SetSkillResourceTool extends toolClass(definitions.setResource) {}
export class DeleteSkillResourceTool extends toolClass(definitions.deleteResource) {}
export class SearchResourcesTool extends toolClass(definitions.searchResources) {}
export class ListResourcesTool extends toolClass(definitions.listResources) {}

const READING = [LoadSkillTool, GetSkillResourceTool, SearchResourcesTool, ListResourcesTool];
const ALL = [
  LoadSkillTool,
  SetSkillTool,
  DeleteSkillTool,
  GetSkillResourceTool,
  SetSkillResourceTool,
  DeleteSkillResourceTool,
  SearchResourcesTool,
  ListResourcesTool,
];

/** The tools together, with a guide that llm-chat puts into the system prompt. */
export class SkillToolPackage {
  readonly #tools: SkillTool[];
  readonly #readOnly: boolean;

  constructor(registry: Registry, { readOnly = false }: { readonly readOnly?: boolean | undefined } = {}) {
    this.#tools = (readOnly ? READING : ALL).map((Tool) => new Tool(registry));
    this.#readOnly = readOnly;
  }

  tools(): SkillTool[] {
    return [...this.#tools];
  }

  tutorial(): string {
    return this.#readOnly ? USING : `${USING}\n\n${WRITING}`;
  }
}

const USING = `# Using skills

A skill is a set of instructions for one kind of task. The "skills" prompt gives each skill's name and description.

1. When a description fits your task, call load_skill with that name before you start, and follow what it returns.
2. Below the instructions, each resource is listed as type/name. Read one with get_skill_resource only when you need it. The types are references (documents), assets (templates and data), scripts, sections, and files for all others.
3. If you do not know where something is written, call search_resources with a regular expression, or list_resources.`;

const WRITING = `# Writing skills

Save what you would otherwise have to work out again. Improve a skill that exists rather than add one like it.

- set_skill creates a skill, or changes its description, body or name. The description alone decides when the skill is loaded, so say what it does and when to use it.
- With a body, the skill is plain, and a new body replaces the whole of the old. Load the skill before you change it.
- Without a body, it is structured. Write each part with set_skill_resource and the type sections; the body is made from them. These come first, in this order: ${[...USUAL_SECTIONS.keys()].map((stem) => `${stem}.md`).join(", ")}. Any other name follows.
- Keep instructions short. Put long material into references with set_skill_resource, and say in the instructions when to read it.
- delete_skill_resource removes one resource, and delete_skill a skill with all that it holds. You cannot undo either.`;
