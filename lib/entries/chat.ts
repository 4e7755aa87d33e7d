// agent-skillz/chat: skills as tools for @johannes.latzel/llm-chat, or for any loop with OpenAI's function calling.
import { Configuration, type WarningMode } from "../compat/llm-chat/configuration.ts";
import { Registry, type RegistryOptions } from "../compat/llm-chat/registry.ts";

export { WarningMode } from "../compat/llm-chat/configuration.ts";
export type { SkillUpdates } from "../compat/llm-chat/operations.ts";
export type { PromptHost, RegistryOptions } from "../compat/llm-chat/registry.ts";
export { SkillResource } from "../compat/llm-chat/resources.ts";
export { BodyFormat, Skill } from "../compat/llm-chat/skill.ts";
export { ToolSuite } from "../compat/llm-chat/suite.ts";
export type { OpenAITool, SkillTool, ToolResult, ToolResults } from "../compat/llm-chat/tool.ts";
export * from "../compat/llm-chat/tools.ts";
export type { ErrorCode as SkillzErrorCode } from "../core/error-codes.ts";
export { isSkillzError, LibraryError as SkillzError } from "../core/errors.ts";
export type { ToolParameters } from "../tools/tool.ts";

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
