// Writes docs/rules.md from the rules: `npm run docs`.

import { join } from "node:path";
import { ALL_RULES } from "../lib/lint/all-rules.ts";
import { writeAtomic } from "../lib/place/file.ts";
import { manualMarkdown } from "../lib/report/rule-manual.ts";

writeAtomic(join(import.meta.dir, "../docs/rules.md"), manualMarkdown(ALL_RULES));
