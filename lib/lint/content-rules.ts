import type { Rule } from "./rule.ts";
import { bodyLineLimit } from "./rules/body-line-limit.ts";
import { bodyLineSoft } from "./rules/body-line-soft.ts";
import { refDepth } from "./rules/ref-depth.ts";
import { refRelative } from "./rules/ref-relative.ts";

/** The rules about the body, and the files that it refers to. */
export const CONTENT_RULES: readonly Rule[] = [bodyLineLimit, bodyLineSoft, refRelative, refDepth];
