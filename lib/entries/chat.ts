// agent-skillz/chat: skills as tools for @johannes.latzel/llm-chat, or for any loop with OpenAI's function calling.
import { Configuration, type WarningMode } from "../chat/configuration.ts";
import { Registry, type RegistryOptions } from "../chat/registry.ts";

export { WarningMode } from "../chat/configuration.ts";
export { SkillResource } from "../chat/resources.ts";
export { BodyFormat, Skill } from "../chat/skill.ts";
export { ToolSuite } from "../chat/suite.ts";
export type { OpenAITool, SkillTool, ToolResult, ToolResults } from "../chat/tool.ts";
export * from "../chat/tools.ts";
export { SkillzError } from "../core/errors.ts";

/** What is left out comes from the LLM_CHAT_* environment variables. */
export class SkillRegistryConfiguration extends Configuration {
  constructor(skillDir?: string, warnings?: WarningMode, maxHintResourceNames?: number) {
    super(process.env, skillDir, warnings, maxHintResourceNames);
  }
}

/** Skills in a store, in the configuration's folder or, with neither, in memory. */
export class SkillRegistry extends Registry {
  constructor(config = new SkillRegistryConfiguration(), options?: RegistryOptions) {
    super(config, options);
  }
}
