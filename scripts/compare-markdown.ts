// Compares the Markdown scanner with markdown-it on every skill below a folder.
import { oracleOutline, scannerOutline } from "../lib/skill/fixtures/markdown-oracle.ts";
import { readSkillFolder } from "../lib/source/read-folder.ts";
import { findSkillFolders } from "../lib/source/walk.ts";

const counts = { skills: 0, differing: 0, links: 0, codeSpans: 0, codeBlocks: 0, headings: 0 };
for (const { path } of findSkillFolders(process.argv[2] ?? ".")) {
  const body = readSkillFolder(path).manifest?.body ?? "";
  const expected = oracleOutline(body);
  counts.skills++;
  for (const kind of ["links", "codeSpans", "codeBlocks", "headings"] as const) counts[kind] += expected[kind].length;
  if (Bun.deepEquals(scannerOutline(body), expected)) continue;
  counts.differing++;
  console.log(`Differs: ${path}`);
}
console.log(counts);
