// Writes the two lists of rules from the files in lib/lint/rules, so that adding a rule is adding one file.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { compareText } from "../lib/core/paths.ts";
import { BUNDLE_RULES } from "../lib/lint/bundle-rules.ts";
import { READING_RULES } from "../lib/lint/reading-rules.ts";
import { writeAtomic } from "../lib/place/file.ts";
import { PROJECT } from "./project.ts";

const ids = readdirSync(join(PROJECT, "lib/lint/rules"))
  .filter((file) => !file.endsWith(".test.ts"))
  .map((file) => file.replace(/\.ts$/, ""))
  .sort(compareText);

/** `ref-missing.ts` exports its rule as `refMissing`. */
const exportName = (id: string): string => id.replace(/-(.)/g, (_, letter: string) => letter.toUpperCase());

writeAtomic(
  join(PROJECT, "lib/lint/rule-files.ts"),
  `// Written by \`npm run docs\`.
${ids.map((id) => `import { ${exportName(id)} } from "./rules/${id}.ts";\n`).join("")}
export const RULES_WITH_A_FILE = [
${ids.map((id) => `  ${exportName(id)},\n`).join("")}];
`,
);

const idsFile = join(PROJECT, "lib/core/rule-ids.ts");
const listed = [...ids, ...[...READING_RULES, ...BUNDLE_RULES].map(({ id }) => id)].map((id) => `  "${id}",\n`);
writeAtomic(idsFile, readFileSync(idsFile, "utf8").replace(/(?<=CONFIGURABLE_RULE_IDS = \[\n)[^\]]*/, listed.join("")));
