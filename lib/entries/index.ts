export type { CatalogFormat, CatalogOptions } from "../catalog/render.ts";
export {
  type AgentSkills,
  createAgentSkills,
  createAgentSkillsAsync,
  type WatchOptions,
} from "../compat/clarvis/agent-skills.ts";
export {
  type AgentSkillsOptions,
  DEFAULT_FOLLOW_SYMLINKS,
  DEFAULT_STRICT,
  resolveAgainst,
  resolveConfig,
  resolveWorkspaceDir,
  type SkillConfig,
  type SkillRoot,
  type SkillRootInput,
  type SkillScope,
  type SkillSource,
} from "../compat/clarvis/config.ts";
export { fsError, SkillError, type SkillErrorCode as ErrorCode, StartupError } from "../compat/clarvis/errors.ts";
export { type SkillDiagnostic, setWarnSink, type WarnSink } from "../compat/clarvis/findings.ts";
export { type SkillFrontmatter, skillFrontmatterSchema } from "../compat/clarvis/frontmatter.ts";
export { mergeSkills, type ResolvedSkill, type SkillInfo, type SkillOrigin } from "../compat/clarvis/merge.ts";
export { type ParsedSkill, parseSkill } from "../compat/clarvis/parse.ts";
export {
  type ClarvisSkillRootsOptions,
  clarvisSkillRoots,
  type HostSkillRootsOptions,
  hostSkillRoots,
} from "../compat/clarvis/presets.ts";
export {
  discoverSkills,
  type SearchSkillsOptions,
  type SkillContent,
  type SkillMatch,
  type SkillRegistry,
} from "../compat/clarvis/registry.ts";
export { resolveResourcePath, type SkillResource } from "../compat/clarvis/resources.ts";
export { type LintItem, type LintResult, type LintSkillOptions, lintSkill } from "../compat/skill-kits/lint-skill.ts";
export { type PackOptions, type PackResult, packSkill } from "../compat/skill-kits/pack-skill.ts";
export type { ErrorCode as SkillzErrorCode } from "../core/error-codes.ts";
export { isSkillzError } from "../core/errors.ts";
export { expandHome } from "../core/paths.ts";
export type { HostId } from "../hosts/table.ts";
export { normalizeTools } from "../skill/allowed-tools.ts";
export type { ToolParameters } from "../tools/tool.ts";
export type { SkillTools, ToolAnswer } from "../tools/toolset.ts";
