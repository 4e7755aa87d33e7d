import type { Rule } from "./rule.ts";
import { nameMatchesDir } from "./rules/name-matches-dir.ts";

/** The rules about the entry file and its frontmatter. */
export const MANIFEST_RULES: readonly Rule[] = [nameMatchesDir];
