import { join, sep } from "node:path";
import type { LintSettings } from "./lint-settings.ts";
import type { Target } from "./targets.ts";
import { SKILLS_FOLDER } from "./workspace.ts";

/** The configuration with its preset: by default `authoring` in a workspace's packages/skills, else `recommended`. */
export function lintSettingsOf(target: Pick<Target, "config" | "workspace" | "realPath">): LintSettings {
  const { config, workspace, realPath } = target;
  const isPackage = workspace !== undefined && realPath.startsWith(join(workspace, SKILLS_FOLDER, sep));
  return { ...config.lint, preset: config.lint.preset ?? (isPackage ? "authoring" : "recommended") };
}
