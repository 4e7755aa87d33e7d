import { SkillzError } from "../../core/errors.ts";
import { noSuchTool, parseArguments } from "../../tools/input.ts";
import { failure, type OpenAITool, type SkillTool, type ToolResults } from "./tool.ts";

/** Tools by name, for a loop of your own around a model. llm-chat has such a class, but does not export it. */
export class ToolSuite {
  readonly #tools = new Map<string, SkillTool>();

  /** Throws for a name that is taken. */
  add(item: SkillTool | { tools(): SkillTool[] }): void {
    for (const tool of "tools" in item ? item.tools() : [item]) {
      if (this.#tools.has(tool.name)) {
        throw new SkillzError("exists", {
          en: `There is a tool "${tool.name}" already.`,
          zh: `工具“${tool.name}”已存在。`,
        });
      }
      this.#tools.set(tool.name, tool);
    }
  }

  get(name: string): SkillTool | undefined {
    return this.#tools.get(name);
  }

  /** For the `tools` of a Chat Completions request. */
  getTools(): OpenAITool[] {
    return Array.from(this.#tools.values(), (tool) => tool.toOpenAI());
  }

  /** Takes the arguments as the model wrote them. An unknown tool and broken JSON are results too. */
  async executeTool(name: string, json: string): Promise<ToolResults> {
    try {
      const tool = this.#tools.get(name);
      if (!tool) throw noSuchTool(name, [...this.#tools.keys()]);
      return tool.execute(parseArguments(json));
    } catch (error) {
      return failure(name, error);
    }
  }
}
