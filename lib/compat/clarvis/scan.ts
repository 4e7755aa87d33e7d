import { isFolder } from "../../core/disk.ts";
import type { SkillConfig, SkillRoot } from "./config.ts";
import type { Finding } from "./findings.ts";
import { normalizeTools, type SkillFrontmatter } from "./frontmatter.ts";
import { readHead } from "./head.ts";
import { mergeSkills, type ResolvedSkill, type SkillInfo } from "./merge.ts";
import { readSkill, tidyBody } from "./parse.ts";
import { mayBeMissing } from "./presets.ts";
import { type SkillFolder, unreadable, type WalkOptions, walkRoot } from "./walk.ts";

export type ScanOptions = Pick<SkillConfig, "roots" | "followSymlinks" | "maxDepth">;

export interface Scan {
  /** The winner for each name. */
  readonly skills: readonly ResolvedSkill[];
  readonly findings: readonly Finding[];
  /** What `fingerprintOf` gave as the roots were read. */
  readonly fingerprint: string;
}

/** Finds and reads the skills of some roots. It prints nothing and never throws. */
export function scanRoots(options: ScanOptions): Scan {
  const steps = scanInSteps(options);
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

const TURN_MS = 5;

/** The same, but other work gets a turn every few milliseconds. */
export async function scanRootsAsync(options: ScanOptions): Promise<Scan> {
  for (const steps = scanInSteps(options); ; ) {
    await new Promise((resume) => setImmediate(resume));
    for (const end = performance.now() + TURN_MS; performance.now() < end; ) {
      const step = steps.next();
      if (step.done) return step.value;
    }
  }
}

/** Differs once any SKILL.md is added, saved, replaced or removed. It opens no file. */
export function fingerprintOf(options: ScanOptions): string {
  return [...options.roots]
    .reverse()
    .flatMap((root) => Array.from(contentsOf(root, options), stampOf))
    .join("");
}

function stampOf(met: SkillFolder | Finding): string {
  if ("rule" in met) return `${met.file}\n`;
  const { ino, size, ctimeMs } = met.entryStats;
  return `${met.entryPath} ${ino} ${size} ${ctimeMs}\n`;
}

function* scanInSteps(options: ScanOptions): Generator<void, Scan> {
  let fingerprint = "";
  const groups: ResolvedSkill[][] = [];
  const findings: Finding[] = [];
  // From the winning root down, so that a folder which two roots reach is read once and does not shadow itself.
  const seen = new Set<string>();
  for (const root of [...options.roots].reverse()) {
    const group = new Map<string, ResolvedSkill>();
    for (const met of contentsOf(root, options)) {
      yield;
      fingerprint += stampOf(met);
      const place = "rule" in met ? met.file : met.realDir;
      if (seen.has(place)) continue;
      seen.add(place);
      if ("rule" in met) findings.push(met);
      else findings.push(...admit(met, root, group));
    }
    groups.unshift([...group.values()]);
  }
  return { skills: mergeSkills(groups), findings, fingerprint };
}

/** Adds a skill to its root's group, if it can be used and its name is free. */
function admit(folder: SkillFolder, root: SkillRoot, group: Map<string, ResolvedSkill>): readonly Finding[] {
  const head = readHead(folder);
  const { parsed, findings } = readSkill(head.skill, folder.entryPath);
  if (!parsed) return findings;
  const skill = resolvedSkill(parsed.frontmatter, head.body, folder, root);
  const first = group.get(skill.info.name);
  if (first) return [duplicate(first.info, skill.info)];
  group.set(skill.info.name, skill);
  return findings;
}

/** The skill folders of a root, and what stood in the way. */
export function* contentsOf(root: SkillRoot, options: WalkOptions): Generator<SkillFolder | Finding> {
  try {
    if (isFolder(root.path)) yield* walkRoot(root.path, options);
    else if (!mayBeMissing(root)) yield missingRoot(root.path);
  } catch (error) {
    yield unreadable(root.path, error);
  }
}

export function resolvedSkill(
  frontmatter: SkillFrontmatter,
  body: () => string,
  { dir, entryPath }: SkillFolder,
  root: SkillRoot,
): ResolvedSkill {
  const tools = frontmatter["allowed-tools"] ?? frontmatter.tools;
  const info: SkillInfo = {
    name: frontmatter.name,
    description: frontmatter.description,
    metadata: frontmatter,
    ...(tools === undefined ? {} : { allowedTools: normalizeTools(tools) }),
    userInvocable: frontmatter["user-invocable"] ?? true,
    scope: root.scope,
    source: root.source,
    root: root.path,
    dir,
    path: entryPath,
  };
  return {
    info,
    get body() {
      return tidyBody(body());
    },
  };
}

function duplicate({ name, dir: first }: SkillInfo, { dir, path }: SkillInfo): Finding {
  return {
    rule: "name-duplicate",
    severity: "error",
    file: path,
    message: {
      en: `This is a duplicate skill: ${first} has the name "${name}" already.`,
      zh: `名称“${name}”重复：${first} 已经使用了它。`,
    },
    hint: { en: "Rename one of the two, or remove it.", zh: "请重命名或删除其中一个。" },
    fatal: { code: "duplicate_skill", fields: { name, paths: [first, dir] } },
  };
}

function missingRoot(path: string): Finding {
  return {
    rule: "root-missing",
    severity: "error",
    file: path,
    message: { en: "This root does not exist, or is not a folder.", zh: "该根目录不存在或不是文件夹。" },
    hint: { en: "Correct the path, or give the root optional: true.", zh: "请更正路径，或为它设置 optional: true。" },
    fatal: { code: "not_found" },
  };
}
