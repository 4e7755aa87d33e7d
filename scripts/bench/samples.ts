// The skills that the benchmarks draw from: those under SKILLZ_BENCH_CORPUS, or else made-up ones.
import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import type { SearchDocument } from "../../lib/search/search.ts";
import { type Manifest, parseManifest } from "../../lib/skill/manifest.ts";
import { findSkillFolders } from "../../lib/source/walk.ts";
import { writeTree } from "./measure.ts";

export const CORPUS = process.env.SKILLZ_BENCH_CORPUS;
export const KIND = CORPUS ? "real" : "made-up";

export type Sample = Required<Omit<SearchDocument, "id">> & { readonly body: string };

export function skillsIn(corpus: string): { manifest: Manifest; folder: string }[] {
  const paths = [...new Bun.Glob("**/SKILL.md").scanSync({ cwd: corpus, dot: true, absolute: true })].sort();
  if (paths.length === 0) throw new Error(`SKILLZ_BENCH_CORPUS: no SKILL.md in ${corpus}`);
  return paths.slice(0, 1000).map((path) => ({ manifest: parseManifest(readFileSync(path)), folder: dirname(path) }));
}

export function sampleSkills(): Sample[] {
  if (!CORPUS) return madeUpSamples();
  return skillsIn(CORPUS).map(({ manifest: { name = "", description = "", body } }) => ({ name, description, body }));
}

/** Texts as long as real skills', one in ten Chinese, whose words are as unevenly common as those of a language. */
function madeUpSamples(): Sample[] {
  let state = 1;
  const rank = (): number => {
    state = (state * 48_271) % 2_147_483_647;
    return Math.floor(50_000 ** (state / 2_147_483_647));
  };
  const english = (): string => `${(rank() * 7919).toString(36)} `;
  const chinese = (): string => String.fromCodePoint(0x4e00 + (rank() % 3000)) + (state % 12 === 0 ? "，" : "");
  return Array.from({ length: 600 }, (_, at) => {
    const text = (words: number): string => Array.from({ length: words }, at % 10 === 0 ? chinese : english).join("");
    return { name: text(3), description: text(70), body: text(1800) };
  });
}

export const entryText = (id: string, { description, body }: Sample): string =>
  `---\nname: ${id}\ndescription: ${JSON.stringify(description)}\n---\n${body}`;

export const queryFor = (description: string): string => `Please help me with this: ${description.slice(0, 200)}`;

/** The same numbers on every run. */
export function randomFrom(seed: number): (below: number) => number {
  let state = seed;
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return (state >>> 8) % below;
  };
}

/** About as long as a real skill, with prose, links, code and one file to refer to. */
function madeUpSkill(name: string, seed: number): Record<string, string> {
  const random = randomFrom(seed);
  const words = (count: number): string =>
    Array.from({ length: count }, () => (random(9000) + 2000).toString(36)).join(" ");
  const section = (): string =>
    `## ${words(3)}\n\n${words(70)} \`${words(1)}\`.\n\n- ${words(12)}\n- See [${words(2)}](references/notes.md).\n\n\`\`\`sh\n${words(8)}\n\`\`\`\n`;
  const more = seed % 3 === 0 ? 'metadata:\n  version: "1.0"\n' : "";
  return {
    "SKILL.md": `---\nname: ${name}\ndescription: Use when ${words(60)}.\n${more}---\n${Array.from({ length: 20 }, section).join("\n")}`,
    "references/notes.md": words(100),
  };
}

/** Lays skills out as `skills/<name>/`, each with a name of its own, since gh passes over other layouts. */
export function writeSkills(folder: string, count: number): void {
  const real = CORPUS ? findSkillFolders(CORPUS) : [];
  for (let index = 0; index < count; index++) {
    const source = real[index % (real.length || 1)]?.path;
    const name = `${source ? basename(source).slice(0, 50) : "skill"}-${index}`;
    const place = join(folder, "skills", name);
    if (!source) writeTree(place, madeUpSkill(name, index));
    else {
      cpSync(source, place, { recursive: true });
      for (const entry of new Bun.Glob("{SKILL,skill}.md").scanSync({ cwd: place, absolute: true })) {
        writeFileSync(entry, readFileSync(entry, "utf8").replace(/^name:.*/m, `name: ${name}`));
      }
    }
  }
}
