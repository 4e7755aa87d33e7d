import type { Rule } from "./rule.ts";

/** The rules about the body, and the files that it refers to. */
export const CONTENT_RULES: readonly Rule[] = [];
