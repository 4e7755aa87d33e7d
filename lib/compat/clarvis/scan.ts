// Reads layered roots through lib/source, and gives what it finds the shapes of this API.
import { normalizeTools } from "../../skill/allowed-tools.ts";
import type { RootedSkill, RootsOptions, RootsStep, WinningSkill } from "../../source/roots.ts";
import { readRootsInSteps } from "../../source/roots.ts";
import type { SkillConfig, SkillRoot } from "./config.ts";
import { type DiscoveryFinding, unusableSkill } from "./findings.ts";
import type { SkillInfo, SkillOrigin } from "./merge.ts";
import { toleratedFaults } from "./parse.ts";
import { isClarvisDirectory } from "./presets.ts";

const DEFAULT_MAX_DEPTH = 6;

export interface DiscoveredSkill extends Omit<RootedSkill, "root"> {
  readonly info: SkillInfo;
}

export interface Discovery {
  /** The winner for each name. */
  readonly skills: readonly DiscoveredSkill[];
  readonly findings: readonly DiscoveryFinding[];
  readonly fingerprint: string;
}

export function rootsOptions({ roots, followSymlinks, maxDepth }: SkillConfig): RootsOptions<SkillRoot> {
  return {
    roots: roots.map((root) => ({ ...root, optional: root.optional ?? (isClarvisDirectory(root.path) || undefined) })),
    links: followSymlinks ? "follow" : "ignore",
    maxDepth: maxDepth ?? DEFAULT_MAX_DEPTH,
  };
}

/** It prints nothing and never throws. */
export function discover(config: SkillConfig): Discovery {
  for (const steps = discoverInSteps(config); ; ) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

const TURN_MS = 5;

/** The same, but other work gets a turn every few milliseconds. */
export async function discoverAsync(config: SkillConfig): Promise<Discovery> {
  for (const steps = discoverInSteps(config); ; ) {
    await new Promise((resume) => setImmediate(resume));
    for (const end = performance.now() + TURN_MS; performance.now() < end; ) {
      const step = steps.next();
      if (step.done) return step.value;
    }
  }
}

function* discoverInSteps(config: SkillConfig): Generator<void, Discovery> {
  const findings: DiscoveryFinding[] = [];
  for (const steps = readRootsInSteps(rootsOptions(config)); ; yield) {
    const { done, value } = steps.next();
    if (done) return { skills: value.skills.map(toDiscovered), findings, fingerprint: value.fingerprint };
    findings.push(...toFindings(value, config));
  }
}

function toFindings(step: RootsStep, { maxDepth }: SkillConfig): DiscoveryFinding[] {
  if (step.kind === "read") return toleratedFaults(step.skill, step.folder.route.at(-1) ?? "", step.folder.entryPath);
  const { problem } = step;
  if (step.kind === "duplicate") {
    return [{ ...problem, fatal: { code: "duplicate_skill", fields: { name: step.name, paths: step.paths } } }];
  }
  if (step.kind === "unusable" || problem.rule === "unreadable") return [unusableSkill(problem)];
  if (problem.rule === "root-missing") return [{ ...problem, fatal: { code: "not_found" } }];
  // Whoever sets a depth knows that the search stops there.
  return problem.severity === "info" && maxDepth !== undefined ? [] : [problem];
}

function toOrigin({ root, path }: RootedSkill<SkillRoot>): SkillOrigin {
  return { source: root.source, scope: root.scope, root: root.path, dir: path };
}

function toDiscovered(skill: WinningSkill<SkillRoot>): DiscoveredSkill {
  const { name, description, frontmatter, root, path, realPath, entryPath, body } = skill;
  const tools = frontmatter["allowed-tools"] ?? frontmatter.tools;
  const info: SkillInfo = {
    name,
    description,
    metadata: frontmatter,
    ...(tools === undefined ? {} : { allowedTools: normalizeTools(tools) }),
    userInvocable: frontmatter["user-invocable"] ?? true,
    scope: root.scope,
    source: root.source,
    root: root.path,
    dir: path,
    path: entryPath,
  };
  if (skill.shadowed.length > 0) info.shadowed = skill.shadowed.map(toOrigin);
  return { name, description, frontmatter, path, realPath, entryPath, body, info };
}
