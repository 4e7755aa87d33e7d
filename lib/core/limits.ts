const KiB = 1024;
const MiB = 1024 * KiB;

/** Set well above real skills. Past one, that skill gets a finding that names the limit. */
export const LIMITS = {
  entryBytes: 2 * MiB,
  frontmatterBytes: 64 * KiB,
  frontmatterDepth: 32,
  frontmatterAliases: 100,
  pathBytes: 1024,
  nameBytes: 255,
  skillFiles: 5000,
  /** Files and folders in a zip, as the format counts them without its 64-bit extension. */
  archiveEntries: 65_535,
  skillBytes: 256 * MiB,
  /** A zip of a skill at its limit is a little larger, since it also holds every path twice. */
  archiveBytes: 272 * MiB,
  /** Claude Code shows its model no result over 50,000. */
  toolResultCharacters: 45_000,
} as const;
