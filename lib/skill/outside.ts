// All that can be known of what lies around a skill. Paths are POSIX, and start from the skill's folder.

/** How a skill reaches an agent, which decides what else is there when it is used. */
export interface Travel {
  /**
   * - `alone`: its folder is copied, packed or uploaded, and nothing else.
   * - `plugin`: a plugin loads it, and all of the plugin is installed.
   * - `project`: it lies in a folder that a host reads, such as .claude/skills, and is used there.
   * - `nested`: it lies in another skill's folder, and goes where that goes.
   */
  readonly kind: "alone" | "plugin" | "project" | "nested";
  /** The root of the plugin, the project or what the outer skill travels in, such as `../..`. It is `.` for a skill that is alone. */
  readonly root: string;
  /** The root of its Git repository, in the same form. */
  readonly repository: string | undefined;
  /** The names of the folders that lead down to the skill, its own last. Nothing above the first is looked at. */
  readonly route: readonly string[];
  /** The names of the plugins that load it. */
  readonly plugins: readonly string[];
  /** A build, a zip or an install is taking it now, so the skills beside it surely stay behind. */
  readonly isTaken?: true;
}

/**
 * Lint looks outside a skill only through this, and every answer is plain data. So the answers can be recorded, or be
 * given from another tree than the disk. None throws.
 */
export interface Outside {
  travel(): Travel;
  /** Follows links. */
  kindAt(path: string): "file" | "folder" | undefined;
  /** Undefined for a file that is absent, huge or unreadable. */
  textAt(path: string): string | undefined;
  /** Those of the skill's own files that a .gitignore keeps out of the repository. */
  gitIgnored(paths: readonly string[]): string[];
}

const ALONE = { kind: "alone", root: ".", plugins: [] } as const;

/** For a skill from an archive, a store or memory. */
export const NOTHING_OUTSIDE: Outside = {
  travel: () => ({ ...ALONE, repository: undefined, route: [] }),
  kindAt: () => undefined,
  textAt: () => undefined,
  gitIgnored: () => [],
};

/** The skill as a build, a zip or an install takes it. Linting this says what breaks when the rest stays behind. */
export function travellingAlone<Skill extends { readonly outside: Outside }>(skill: Skill): Skill {
  const { outside } = skill;
  return { ...skill, outside: { ...outside, travel: () => ({ ...outside.travel(), ...ALONE, isTaken: true }) } };
}
