import { BUNDLE_RULES } from "./bundle-rules.ts";
import { READING_RULES } from "./reading-rules.ts";
import type { ListedRule, PlacedRule, PluginRule, RootRule, Rule } from "./rule.ts";
import { RULES_WITH_A_FILE } from "./rule-files.ts";

/** The one list of rules. Its order is that of the manual, and decides nothing else. */
export const ALL_RULES: readonly ListedRule[] = [...RULES_WITH_A_FILE, ...READING_RULES, ...BUNDLE_RULES];

export const SKILL_RULES = ALL_RULES.filter((rule): rule is Rule => "check" in rule);
export const ROOT_RULES = ALL_RULES.filter((rule): rule is RootRule => "checkRoot" in rule);
export const PLUGIN_RULES = ALL_RULES.filter((rule): rule is PluginRule => "checkFolder" in rule);
export const PLACED_RULES = ALL_RULES.filter((rule): rule is PlacedRule => "checkPlaced" in rule);
