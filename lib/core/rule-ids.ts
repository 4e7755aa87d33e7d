// Every id that a diagnostic can have. They are listed apart from the rules, so that reading a configuration or
// completing a word loads none. A test holds this list against the manual.

/** What linting, reading and bundling a skill report. An author can set their levels and disable them in comments. */
export const CONFIGURABLE_RULE_IDS = [
  "entry-name",
  "encoding",
  "bom",
  "frontmatter-fence",
  "frontmatter-yaml",
  "frontmatter-duplicate-key",
  "frontmatter-type",
  "frontmatter-unknown-key",
  "frontmatter-host-key",
  "name-missing",
  "name-invalid",
  "name-matches-dir",
  "description-missing",
  "description-too-long",
  "description-cut",
  "description-length",
  "description-trigger",
  "description-negative",
  "compatibility-length",
  "host-drops",
  "body-line-limit",
  "body-line-soft",
  "body-tokens",
  "ref-relative",
  "ref-depth",
  "ref-missing",
  "ref-not-shipped",
  "ref-case",
  "script-import",
  "script-require",
  "script-entry-guard",
  "script-not-executable",
  "script-interpreter",
  "claude-arguments",
  "claude-command",
  "risk-download-run",
  "risk-override",
  "risk-exfiltration",
  "risk-destructive",
  "risk-credential",
  "risk-invisible",
  "name-duplicate",
  "description-similar",
  "catalog-budget",
  "suppression-unknown-rule",
  "entry-missing",
  "unreadable",
  "limit",
  "symlink-outside",
  "symlink-broken",
  "file-name",
  "private-key",
  "bundle-needed",
  "bundle-conflict",
  "bundle-failed",
  "bundle-unresolved",
  "bundle-import",
  "bundle-bun",
  "bundle-node18",
  "bundle-native",
  "bundle-dynamic-import",
  "bundle-file-path",
  "type-error",
] as const;

/** The results of `check`, `trigger` and `run`. */
const CHECK_RULE_IDS = [
  "test-spec",
  "test-failed",
  "start-failed",
  "trigger-missed",
  "trigger-misfired",
  "trigger-error",
  "task-failed",
  "task-error",
] as const;

/** What a search for installed skills reports. */
const DISCOVERY_RULE_IDS = ["root-missing", "root-is-skill", "field-type"] as const;

export const RULE_IDS = [...CONFIGURABLE_RULE_IDS, ...CHECK_RULE_IDS, ...DISCOVERY_RULE_IDS] as const;
export type RuleId = (typeof RULE_IDS)[number];

export const isConfigurableRule = (id: string): id is RuleId => CONFIGURABLE_RULE_IDS.some((known) => known === id);
