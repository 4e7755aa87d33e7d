// Writes docs/rules.md from the rules: `npm run docs`.
import { join } from "node:path";
import { writeAtomic } from "../lib/core/disk.ts";
import { ALL_RULES } from "../lib/lint/all-rules.ts";
import { manualMarkdown } from "../lib/lint/manual.ts";

writeAtomic(join(import.meta.dir, "../docs/rules.md"), manualMarkdown(ALL_RULES));
