// What a repository and a site have in common, once they are reached.
import type { Message } from "../core/locale.ts";
import type { Skill } from "../skill/skill.ts";
import type { SkippedSkill } from "../source/targets.ts";

/** The version of a site's index that skillz reads and writes. */
export const INDEX_SCHEMA = "https://schemas.agentskills.io/discovery/0.2.0/schema.json";

/** A skill that a source has, not yet read. */
export interface OfferedSkill {
  readonly name: string;
  readonly description: string | undefined;
  /** Its folder in the repository, where "." is the root, or its name in the index. */
  readonly path: string;
}

export interface Offer {
  readonly skills: readonly OfferedSkill[];
  /** With paths in the source. */
  readonly skipped: readonly SkippedSkill[];
  /** They are never fetched, so any skills in them are not offered. */
  readonly submodules: readonly string[];
}

export interface FetchedSkill {
  readonly skill: Skill;
  /** What the skill lacks because it was not in the source itself. */
  readonly notes: readonly Message[];
}

export interface RemoteSource {
  /** With no credential. */
  readonly url: string;
  /** The branch, tag or commit that was asked for. */
  readonly ref: string | undefined;
  /** Undefined for a site. */
  readonly commit: string | undefined;
  /** The skills at or below the path that was asked for. */
  readOffer(): Promise<Offer>;
  /** Gets these skills ready in one go, and gives the function that opens one. That throws where it cannot be had. */
  fetchSkills(paths: readonly string[]): Promise<(path: string) => Promise<FetchedSkill>>;
}
