// Writes docs/rules.md from the rules: `npm run docs`.

import { join } from "node:path";
import { writeAtomic } from "../lib/place/file.ts";
import { manualMarkdown, RULE_MANUAL } from "../lib/report/rule-manual.ts";

writeAtomic(join(import.meta.dir, "../docs/rules.md"), manualMarkdown(RULE_MANUAL));
