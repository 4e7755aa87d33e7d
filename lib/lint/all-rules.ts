import { CONFIGURABLE_RULE_IDS } from "../core/rule-ids.ts";
import { BUNDLE_RULES } from "./bundle-rules.ts";
import { CONTENT_RULES } from "./content-rules.ts";
import { MANIFEST_RULES } from "./manifest-rules.ts";
import { READING_RULES } from "./reading-rules.ts";
import { ROOT_RULES } from "./root-rules.ts";
import type { ListedRule } from "./rule.ts";
import { suppressionUnknownRule } from "./rules/suppression-unknown-rule.ts";

/** Every id that a diagnostic can have, in the order of the manual. */
export const ALL_RULES: readonly ListedRule[] = [
  ...MANIFEST_RULES,
  ...CONTENT_RULES,
  ...ROOT_RULES,
  suppressionUnknownRule,
  ...READING_RULES,
  ...BUNDLE_RULES,
];

export const RULE_IDS: readonly string[] = CONFIGURABLE_RULE_IDS;
