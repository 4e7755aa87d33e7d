import { homedir } from "node:os";
import { resolve } from "node:path";
import * as v from "valibot";
import { isFolder } from "../../core/disk.ts";
import { expandHome } from "../../core/paths.ts";
import { StartupError } from "./errors.ts";

export const DEFAULT_STRICT = false;
export const DEFAULT_FOLLOW_SYMLINKS = true;

export type SkillScope = "user" | "workspace";
export type SkillSource = string;

export interface SkillRootInput {
  /** `~` is the home folder. A relative path starts at the workspace. */
  path: string;
  /** A label, `workspace` by default. Only the order of the roots decides precedence. */
  scope?: SkillScope | undefined;
  /** A label, empty by default. */
  source?: SkillSource | undefined;
  /** The folder may be missing, and nothing is said. Those that agents define, such as .agents/skills, always may. */
  optional?: boolean | undefined;
}

export interface SkillRoot extends SkillRootInput {
  scope: SkillScope;
  source: SkillSource;
}

/** The folders that relative paths and `~` start from. */
export interface BaseFolderOptions {
  /** `cwd` by default. */
  workspace?: string | undefined;
  cwd?: string | undefined;
  home?: string | undefined;
}

export interface AgentSkillsOptions extends BaseFolderOptions {
  /** Of two skills with one name, that of the later root wins. */
  roots: readonly (SkillRootInput | string)[];
  /** Throws for a malformed skill, a name used twice in one root and a missing root. */
  strict?: boolean | undefined;
  followSymlinks?: boolean | undefined;
  /** How many folders below a root a skill may lie: 6 by default. 1 finds `<root>/<name>/SKILL.md` only. */
  maxDepth?: number | undefined;
}

export interface SkillConfig {
  home: string;
  workspaceDir: string;
  roots: SkillRoot[];
  strict: boolean;
  followSymlinks: boolean;
  maxDepth?: number | undefined;
}

export function resolveAgainst(base: string, path: string, home: string): string {
  return resolve(base, expandHome(path, home));
}

export function resolveWorkspaceDir(workspace: string | undefined, cwd: string, home: string): string {
  return resolveAgainst(cwd, workspace ?? ".", home);
}

export function resolveBaseFolders(options: BaseFolderOptions): Pick<SkillConfig, "home" | "workspaceDir"> {
  const { workspace, cwd = process.cwd(), home = homedir() } = options;
  return { home, workspaceDir: resolveWorkspaceDir(workspace, cwd, home) };
}

const rootSchema = v.pipe(
  v.unknown(),
  v.transform((root) => (typeof root === "string" ? { path: root } : root)),
  v.object({
    path: v.string(),
    // Only a label: plain JavaScript may use one of its own.
    scope: v.optional(
      v.custom<SkillScope>((scope) => typeof scope === "string"),
      "workspace",
    ),
    source: v.optional(v.string(), ""),
    optional: v.optional(v.boolean()),
  }),
);

const optionsSchema = v.object({
  roots: v.optional(v.array(rootSchema), []),
  workspace: v.optional(v.string()),
  cwd: v.optional(v.string()),
  home: v.optional(v.string()),
  strict: v.optional(v.boolean(), DEFAULT_STRICT),
  followSymlinks: v.optional(v.boolean(), DEFAULT_FOLLOW_SYMLINKS),
  maxDepth: v.optional(v.pipe(v.number(), v.minValue(1))),
});

export function resolveConfig(options: AgentSkillsOptions): SkillConfig {
  const parsed = v.safeParse(optionsSchema, options ?? {});
  if (!parsed.success) {
    const [issue] = parsed.issues;
    const key = ["options", v.getDotPath(issue)].filter(Boolean).join(".");
    throw new StartupError({ en: `${key}: ${issue.message}.`, zh: `${key} 无效：${issue.message}。` });
  }
  const { roots, workspace, cwd, home: givenHome, ...switches } = parsed.output;
  const { home, workspaceDir } = resolveBaseFolders({ workspace, cwd, home: givenHome });
  if (workspace !== undefined && !isFolder(workspaceDir)) {
    throw new StartupError({
      en: `The workspace ${workspaceDir} does not exist, or is not a directory.`,
      zh: `工作区 ${workspaceDir} 不存在或不是文件夹。`,
    });
  }
  if (roots.length === 0) {
    throw new StartupError({
      en: "options.roots needs at least one root. hostSkillRoots() gives those of every agent.",
      zh: "options.roots 至少需要一个根目录。hostSkillRoots() 可给出各智能体的根目录。",
    });
  }
  const resolved = roots.map((root) => ({ ...root, path: resolveAgainst(workspaceDir, root.path, home) }));
  return { home, workspaceDir, roots: resolved, ...switches };
}
