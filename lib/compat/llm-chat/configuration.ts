import { SkillzError, UsageError } from "../../core/errors.ts";
import { LIMITS } from "../../core/limits.ts";
import { verbatim } from "../../core/locale.ts";
import { type Environment, replacedFolder } from "../../core/platform.ts";

/** What `initialize` does about a skill that it cannot load. */
export const WarningMode = { Error: "error", Log: "log", Silent: "silent" } as const;
export type WarningMode = (typeof WarningMode)[keyof typeof WarningMode];

/** Each has a MinLength and a MaxLength. */
const BOUNDED = {
  skillName: { en: "The skill's name", zh: "技能名称" },
  skillDescription: { en: "The description", zh: "描述" },
  skillBody: { en: "The body", zh: "正文" },
  resourceName: { en: "The resource's name", zh: "资源名称" },
  resourceContent: { en: "The resource's content", zh: "资源内容" },
} as const;

/** Any field may be set afterwards. The lengths apply to writes only, and by default refuse no real skill. */
export class Configuration {
  /** Empty keeps the skills in memory. */
  skillDir: string;
  /** Where a hand-written file or folder is copied before it is replaced or deleted. */
  backupDir: string;
  warnings: WarningMode;
  maxHintResourceNames: number;
  skillNameMinLength: number;
  skillNameMaxLength: number;
  skillDescriptionMinLength: number;
  skillDescriptionMaxLength: number;
  skillBodyMinLength: number;
  skillBodyMaxLength: number;
  resourceNameMinLength: number;
  resourceNameMaxLength: number;
  resourceContentMinLength: number;
  resourceContentMaxLength: number;

  constructor(env: Environment, skillDir?: string, warnings?: WarningMode, maxHintResourceNames?: number) {
    const count = (name: string, otherwise: number): number => countIn(env, `LLM_CHAT_${name}`) ?? otherwise;
    this.skillDir = skillDir ?? env.LLM_CHAT_SKILL_DIR?.trim() ?? "";
    this.backupDir = replacedFolder(env);
    this.warnings = warnings ?? modeIn(env, "LLM_CHAT_SKILL_WARNINGS");
    this.maxHintResourceNames = maxHintResourceNames ?? count("SKILL_MAX_HINT_RESOURCE_NAMES", 8);
    this.skillNameMinLength = count("SKILL_NAME_MIN_LENGTH", 0);
    this.skillNameMaxLength = count("SKILL_NAME_MAX_LENGTH", 64);
    this.skillDescriptionMinLength = count("SKILL_DESCRIPTION_MIN_LENGTH", 0);
    this.skillDescriptionMaxLength = count("SKILL_DESCRIPTION_MAX_LENGTH", 4096);
    this.skillBodyMinLength = count("SKILL_BODY_MIN_LENGTH", 0);
    this.skillBodyMaxLength = count("SKILL_BODY_MAX_LENGTH", LIMITS.entryBytes);
    this.resourceNameMinLength = count("RESOURCE_NAME_MIN_LENGTH", 0);
    this.resourceNameMaxLength = count("RESOURCE_NAME_MAX_LENGTH", LIMITS.pathBytes);
    this.resourceContentMinLength = count("RESOURCE_CONTENT_MIN_LENGTH", 0);
    this.resourceContentMaxLength = count("RESOURCE_CONTENT_MAX_LENGTH", 4 * LIMITS.entryBytes);
  }

  handleWarning(message: string): void {
    if (this.warnings === "error") throw new SkillzError("invalid_skill", verbatim(message));
    // biome-ignore lint/suspicious/noConsole: it is what the caller asked for with this mode.
    if (this.warnings === "log") console.warn(message);
  }
}

function countIn(env: Environment, name: string): number | undefined {
  const value = env[name]?.trim();
  if (!value) return undefined;
  if (/^\d+$/.test(value)) return Number(value);
  throw new UsageError("bad_config", {
    en: `${name} must be a whole number, not "${value}".`,
    zh: `${name} 必须是整数，而不是“${value}”。`,
  });
}

function modeIn(env: Environment, name: string): WarningMode {
  const value = env[name]?.trim().toLowerCase() || WarningMode.Silent;
  const mode = Object.values(WarningMode).find((known) => known === value);
  if (mode) return mode;
  throw new UsageError("bad_config", {
    en: `${name} must be error, log or silent, not "${value}".`,
    zh: `${name} 只能是 error、log 或 silent，而不是“${value}”。`,
  });
}

export function assertLength(config: Configuration, what: keyof typeof BOUNDED, text: string): void {
  const [least, most] = [config[`${what}MinLength`], config[`${what}MaxLength`]];
  let length = 0;
  for (const _ of text) length++;
  if (length >= least && length <= most) return;
  const bound =
    length < least ? { en: `least ${least}`, zh: `至少 ${least}` } : { en: `most ${most}`, zh: `最多 ${most}` };
  throw new SkillzError("invalid_input", {
    en: `${BOUNDED[what].en} must be at ${bound.en} characters long, and has ${length}.`,
    zh: `${BOUNDED[what].zh}${bound.zh} 个字符，实际有 ${length} 个。`,
  });
}
