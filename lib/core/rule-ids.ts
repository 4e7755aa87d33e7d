// Every id that a diagnostic can have. They are listed apart from the rules, so that reading a configuration or
// completing a word loads none. A test holds this list against the manual.

/**
 * What linting, reading and bundling a skill report. An author can set their levels and disable them in comments.
 * `npm run docs` writes this list.
 */
export const CONFIGURABLE_RULE_IDS = [
  "body-line-limit",
  "body-line-soft",
  "body-tokens",
  "bom",
  "catalog-budget",
  "claude-arguments",
  "claude-command",
  "compatibility-length",
  "description-cut",
  "description-length",
  "description-missing",
  "description-negative",
  "description-similar",
  "description-too-long",
  "description-trigger",
  "encoding",
  "entry-name",
  "frontmatter-duplicate-key",
  "frontmatter-fence",
  "frontmatter-host-key",
  "frontmatter-type",
  "frontmatter-unknown-key",
  "frontmatter-yaml",
  "host-drops",
  "name-duplicate",
  "name-invalid",
  "name-matches-dir",
  "name-missing",
  "ref-case",
  "ref-depth",
  "ref-missing",
  "ref-not-shipped",
  "ref-relative",
  "risk-credential",
  "risk-destructive",
  "risk-download-run",
  "risk-exfiltration",
  "risk-invisible",
  "risk-override",
  "script-entry-guard",
  "script-import",
  "script-interpreter",
  "script-not-executable",
  "script-require",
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
  "syntax-error",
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
  "layer-required",
] as const;

/** What a search for installed skills reports. */
const DISCOVERY_RULE_IDS = ["root-missing", "root-is-skill", "field-type"] as const;

export const RULE_IDS = [...CONFIGURABLE_RULE_IDS, ...CHECK_RULE_IDS, ...DISCOVERY_RULE_IDS] as const;
export type RuleId = (typeof RULE_IDS)[number];

export const isConfigurableRule = (id: string): id is RuleId => CONFIGURABLE_RULE_IDS.some((known) => known === id);
