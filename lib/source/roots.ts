// Layered roots: one skill for each name, and that of the later root wins.
import type { Manifest } from "../skill/manifest.ts";
import { type LenientFrontmatter, type LenientSkill, readLeniently, tidyBody } from "./lenient.ts";
import { openEntry, type Root, type RootFolder, type RootWalkOptions, walkRoot } from "./root-folders.ts";
import { nameTaken, type RootProblem } from "./root-problems.ts";

export interface RootsOptions<R extends Root = Root> extends Omit<RootWalkOptions, "nested"> {
  /** Lowest precedence first. */
  readonly roots: readonly R[];
}

/** A skill under a root, known by its entry file. `installedOpener` gives its other files. */
export interface RootedSkill<R extends Root = Root> {
  readonly name: string;
  readonly description: string;
  readonly frontmatter: LenientFrontmatter;
  /** Of its folder, with links as they were met. */
  readonly path: string;
  readonly realPath: string;
  readonly entryPath: string;
  readonly root: R;
  /** As it was when the root was read: trimmed, with LF line ends. */
  body(): string;
}

export interface WinningSkill<R extends Root = Root> extends RootedSkill<R> {
  /** The skills of this name in earlier roots, nearest first. */
  readonly shadowed: readonly RootedSkill<R>[];
}

export interface RootsSnapshot<R extends Root = Root> {
  readonly skills: readonly WinningSkill<R>[];
  readonly problems: readonly RootProblem[];
  /** What `readFingerprint` gave as the roots were read. */
  readonly fingerprint: string;
}

/** What became of one folder. */
export type RootsStep =
  | { readonly kind: "read"; readonly folder: RootFolder; readonly skill: LenientSkill }
  | { readonly kind: "obstacle" | "unusable"; readonly problem: RootProblem }
  | { readonly kind: "duplicate"; readonly problem: RootProblem; readonly name: string; readonly paths: string[] };

/** Finds and reads the skills of some roots. It prints nothing and never throws. */
export function readRoots<R extends Root>(options: RootsOptions<R>): RootsSnapshot<R> {
  for (const steps = readRootsInSteps(options); ; ) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** The same, one folder at a time, for a caller that lets other work in between or says more about each skill. */
export function* readRootsInSteps<R extends Root>(options: RootsOptions<R>): Generator<RootsStep, RootsSnapshot<R>> {
  const winners = new Map<string, WinningSkill<R> & { shadowed: RootedSkill<R>[] }>();
  const problems: RootProblem[] = [];
  let fingerprint = "";

  function read(folder: RootFolder, root: R): RootsStep {
    const lenient = readLeniently(openEntry(folder), folder.entryPath);
    if ("rule" in lenient) return { kind: "unusable", problem: lenient };
    const skill = rootSkill(folder, root, lenient.frontmatter, lenient.manifest);
    const { name } = skill;
    const winner = winners.get(name);
    const previous = winner?.shadowed.at(-1) ?? winner;
    if (previous?.root === root) {
      const problem = nameTaken(name, previous.path, folder.entryPath);
      return { kind: "duplicate", problem, name, paths: [previous.path, folder.path] };
    }
    if (winner) winner.shadowed.push(skill);
    else winners.set(name, { ...skill, shadowed: [] });
    return { kind: "read", folder, skill: lenient };
  }

  // From the winning root down, so that a folder which two roots reach is read once and does not shadow itself.
  const seen = new Set<string>();
  for (const root of [...options.roots].reverse()) {
    for (const met of walkRoot(root, options)) {
      fingerprint += stamp(met);
      const identity = "rule" in met ? met.file : met.realPath;
      if (seen.has(identity)) continue;
      seen.add(identity);
      const step: RootsStep = "rule" in met ? { kind: "obstacle", problem: met } : read(met, root);
      if (step.kind !== "read") problems.push(step.problem);
      yield step;
    }
  }
  return { skills: [...winners.values()], problems, fingerprint };
}

/** Differs once any SKILL.md is added, saved, replaced or removed. It opens no file. */
export function readFingerprint(options: RootsOptions): string {
  return [...options.roots]
    .reverse()
    .flatMap((root) => Array.from(walkRoot(root, options), stamp))
    .join("");
}

function stamp(met: RootFolder | RootProblem): string {
  if ("rule" in met) return `${met.file}\n`;
  const { ino, size, ctimeMs } = met.entryStats;
  return `${met.entryPath} ${ino} ${size} ${ctimeMs}\n`;
}

const decoder = new TextDecoder();

export function rootSkill<R extends Root>(
  { path, realPath, entryPath }: RootFolder,
  root: R,
  frontmatter: LenientFrontmatter,
  { bytes, bodyStart }: Partial<Pick<Manifest, "bytes" | "bodyStart">> = {},
): RootedSkill<R> {
  const { name, description } = frontmatter;
  // Thousands of these are kept, so each holds the file's bytes and lets the parsed manifest go.
  const body = (): string => tidyBody(decoder.decode(bytes).slice(bodyStart));
  return { name, description, frontmatter, path, realPath, entryPath, root, body };
}
