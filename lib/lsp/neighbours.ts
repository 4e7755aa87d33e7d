// The other skills of a repository. Finding and comparing them takes too long for a keystroke, so that is done in the
// editor's pauses, and an open skill gets the findings of the last comparison while its name and description stand.
import { basename, dirname, join, sep } from "node:path";
import { setImmediate } from "node:timers/promises";
import type { Diagnostic } from "../core/diagnostic.ts";
import { SkillzError } from "../core/errors.ts";
import { sha256 } from "../core/files.ts";
import { relativePosix } from "../core/paths.ts";
import { applyToRootFindings, digestSkill, lintRoot, type SkillDigest } from "../lint/across.ts";
import { rootPlaceOf } from "../lint/roots.ts";
import { withoutIgnored } from "../source/lint-ignore.ts";
import { lintSettingsOf } from "../source/lint-preset.ts";
import { openTarget } from "../source/open.ts";
import { type FoundTargets, findTargets, holdsEntry, type Target } from "../source/targets.ts";

const NO_SKILLS: FoundTargets = { targets: [], skipped: [] };
/** Between two turns of the event loop, so that typing goes on while thousands are read. */
const SKILLS_AT_ONCE = 10;

interface Comparison {
  /** Of the digest that was compared. */
  readonly key: string;
  /** A hash of all that the rules saw. Most saves leave it as it is, and then they need not run again. */
  readonly seen: string;
  readonly found: readonly { readonly field: keyof SkillDigest["places"]; readonly diagnostic: Diagnostic }[];
}

const keyOf = ({ name, description, metadata }: SkillDigest): string => JSON.stringify([name, description, metadata]);

export class Neighbours {
  #found = new Map<string, FoundTargets>();
  #digests = new Map<string, SkillDigest | undefined>();
  readonly #comparisons = new Map<string, Comparison>();
  /** The open skills as they were last typed, and those of them that wait for a comparison. */
  readonly #open = new Map<string, SkillDigest>();
  readonly #waiting = new Map<string, Target>();
  readonly #compared = new Set<string>();

  /** After a file has changed on the disk. The last comparisons stay in view until new ones are made. */
  forgetDisk(): void {
    this.#found = new Map();
    this.#digests = new Map();
    this.#open.clear();
    this.#compared.clear();
  }

  skillsBelow(root: string): FoundTargets {
    const found = this.#found.get(root) ?? searchOrNone(root);
    this.#found.set(root, found);
    return found;
  }

  findingsFor(opened: Target, digest: SkillDigest): Diagnostic[] {
    // A skill that was opened through a link is not its own neighbour.
    const target = { ...opened, path: opened.realPath };
    const last = this.#comparisons.get(target.path);
    const stands = last?.key === keyOf(digest);
    if (!stands) this.#compared.clear();
    if (!this.#compared.has(target.path)) this.#waiting.set(target.path, target);
    this.#open.set(target.path, digest);
    const placed = (stands ? last.found : []).map(({ field, diagnostic }) => ({
      ...diagnostic,
      ...digest.places[field],
    }));
    return applyToRootFindings(target, digest, placed);
  }

  /** Makes the comparisons that `findingsFor` lacked. False where they change nothing. */
  async compare(): Promise<boolean> {
    const waiting = [...this.#waiting.values()];
    this.#waiting.clear();
    const shown = (): string =>
      JSON.stringify(
        waiting.flatMap(({ path }) => {
          const { key, found = [] } = this.#comparisons.get(path) ?? {};
          return found.map((finding) => [path, key, finding]);
        }),
      );
    const before = shown();
    for (const target of waiting) await this.#compareWithOthers(target);
    return shown() !== before;
  }

  async #compareWithOthers(target: Target): Promise<void> {
    const root = findRoot(target);
    const { targets: all } = root ? this.skillsBelow(root.path) : NO_SKILLS;
    // What lint passes over, such as a fixture or a built copy, competes with nothing.
    const isPassedOver = !all.some(({ realPath }) => realPath === target.path) && holdsEntry(target.path);
    const others = isPassedOver ? [] : all.filter(({ realPath }) => realPath !== target.path);
    const digests = this.#digests;
    const members: Target[] = [];
    for (const [index, other] of others.entries()) {
      if (index % SKILLS_AT_ONCE === 0) await setImmediate();
      if (rootPlaceOf(other).key !== root?.key) continue;
      if (!digests.has(other.path)) digests.set(other.path, digestSkill(openTarget(other, { files: "entry" })));
      members.push(other);
    }
    const own = this.#open.get(target.path);
    if (!own) return;
    const top = root?.path ?? target.path;
    const skills = [...members, target].flatMap((member) => {
      const { path, realPath, config } = member;
      const digest = this.#open.get(realPath) ?? digests.get(path);
      const shownPath = relativePosix(dirname(top), path);
      const { preset } = lintSettingsOf(member);
      return digest ? [{ ...digest, path, shownPath, parent: dirname(path), hosts: config.lint.hosts, preset }] : [];
    });
    if (digests === this.#digests) this.#compared.add(target.path);
    const seen = sha256(JSON.stringify(skills.map((skill) => [skill.path, skill.hosts, skill.preset, keyOf(skill)])));
    if (this.#comparisons.get(target.path)?.seen === seen) return;
    // A rule reports the later of two skills, and in an editor that should be the one in view. So it comes last.
    const found = [...lintRoot({ path: top.split(sep).join("/"), skills })]
      .filter(([skill]) => skill.path === target.path)
      .map(
        ([, diagnostic]) =>
          ({ diagnostic, field: diagnostic.range === own.places.name.range ? "name" : "description" }) as const,
      );
    this.#comparisons.set(target.path, { key: keyOf(own), seen, found });
  }
}

/** Outside a repository only a folder of skills counts, since a lone skill may lie in a folder as large as the home. */
function findRoot(target: Target): ReturnType<typeof rootPlaceOf> | undefined {
  const repository = target.findTravel?.().repository;
  if (repository === "." || (repository === undefined && !/skills$/i.test(basename(dirname(target.path)))))
    return undefined;
  return rootPlaceOf({ ...target, searched: repository && join(target.path, repository) });
}

/** A folder with no skill, or with a broken configuration, has no neighbours to offer. */
function searchOrNone(root: string): FoundTargets {
  try {
    return withoutIgnored(findTargets([root], root, { nested: true }));
  } catch (error) {
    if (error instanceof SkillzError) return NO_SKILLS;
    throw error;
  }
}
