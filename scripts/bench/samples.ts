// The skills that the benchmarks draw from: those under SKILLZ_BENCH_CORPUS, or else made-up ones.
import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import type { SearchDocument } from "../../lib/search/search.ts";
import { type Manifest, parseManifest } from "../../lib/skill/manifest.ts";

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
