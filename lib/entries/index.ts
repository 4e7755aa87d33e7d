export { expandHome } from "../core/paths.ts";
export type { HostId } from "../hosts/table.ts";
export {
  type AgentSkills,
  createAgentSkills,
  createAgentSkillsAsync,
  type WatchOptions,
} from "../shelf/discovery/agent-skills.ts";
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
} from "../shelf/discovery/config.ts";
export { type ErrorCode, fsError, SkillError, StartupError } from "../shelf/discovery/errors.ts";
export { type SkillDiagnostic, setWarnSink, type WarnSink } from "../shelf/discovery/findings.ts";
export { normalizeTools, type SkillFrontmatter, skillFrontmatterSchema } from "../shelf/discovery/frontmatter.ts";
export { mergeSkills, type ResolvedSkill, type SkillInfo, type SkillOrigin } from "../shelf/discovery/merge.ts";
export { type ParsedSkill, parseSkill } from "../shelf/discovery/parse.ts";
export {
  type ClarvisSkillRootsOptions,
  clarvisSkillRoots,
  type HostSkillRootsOptions,
  hostSkillRoots,
} from "../shelf/discovery/presets.ts";
export {
  discoverSkills,
  type SearchSkillsOptions,
  type SkillContent,
  type SkillMatch,
  type SkillRegistry,
} from "../shelf/discovery/registry.ts";
export { resolveResourcePath, type SkillResource } from "../shelf/discovery/resources.ts";
export { type PackOptions, type PackResult, packSkill } from "../workspace/pack-skill.ts";
export { type LintItem, type LintResult, type LintSkillOptions, lintSkill } from "./lint-skill.ts";
