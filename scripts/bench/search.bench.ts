// Each size is measured in a process of its own, which is this file run as a script, so that its peak memory is known.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createSearchIndex, type SearchDocument } from "../../lib/catalog/search.ts";
import { parseManifest } from "../../lib/skill/manifest.ts";
import { BARE_ENV, type Figure, median, probed } from "./measure.ts";

export type Sample = Required<Omit<SearchDocument, "id">> & { readonly body: string };

/** Times are in milliseconds. */
interface Measures {
  readonly peakMegabytes: number;
  readonly build: number;
  readonly split: number;
  readonly search: number;
  readonly slowSearch: number;
  readonly replace: number;
}

export function corpusSamples(corpus: string): Sample[] {
  const paths = [...new Bun.Glob("**/SKILL.md").scanSync({ cwd: corpus, dot: true, absolute: true })].sort();
  if (paths.length === 0) throw new Error(`SKILLZ_BENCH_CORPUS: no SKILL.md in ${corpus}`);
  return paths.slice(0, 1000).map((path) => {
    const { name = "", description = "", body } = parseManifest(readFileSync(path));
    return { name, description, body };
  });
}

/** Texts as long as real skills', one in ten Chinese, whose words are as unevenly common as those of a language. */
export function madeUpSamples(): Sample[] {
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

export function timed(job: () => unknown): number {
  const started = performance.now();
  job();
  return performance.now() - started;
}

function measure(samples: readonly Sample[], count: number): Measures {
  const documents = Array.from({ length: count }, (_, at) => ({
    ...(samples[at % samples.length] as Sample),
    id: `skill-${at}`,
  }));
  const index = createSearchIndex();
  const build = timed(() => {
    for (const document of documents) index.set(document);
  });
  const some = documents.slice(0, 200);
  const searches = some
    .filter(({ description }) => description !== "")
    .map(({ description }) =>
      timed(() => {
        const request = `Please help me with this: ${description.slice(0, 200)}`;
        if (index.find(request, { limit: 10 }).length === 0) throw new Error(`Nothing found for: ${request}`);
      }),
    )
    .sort((a, b) => a - b);
  const replace = median(some.map((document) => timed(() => index.set(document))));
  const slowSearch = searches[Math.floor(0.95 * searches.length)] ?? Number.NaN;
  // Read before the yardstick runs, whose garbage is no part of the index.
  const peakMegabytes = process.resourceUsage().maxRSS / 1024;
  const split = timed(() => documents.reduce((words, { body }) => words + body.split(/\s+/).length, 0));
  return { peakMegabytes, build, split, search: median(searches), slowSearch, replace };
}

export default function* searchBenchmark(folder: string): Iterable<Figure> {
  const corpus = process.env.SKILLZ_BENCH_CORPUS;
  const samples = corpus ? corpusSamples(corpus) : madeUpSamples();
  const file = join(folder, "samples.json");
  writeFileSync(file, JSON.stringify(samples));
  for (const count of [100, 1000, 10_000]) {
    const run = Bun.spawnSync(probed([process.execPath, import.meta.path, file, String(count)]).command, {
      env: BARE_ENV,
    });
    if (run.exitCode !== 0) throw new Error(run.stderr.toString());
    const { build, split, search, slowSearch, replace, peakMegabytes }: Measures = JSON.parse(run.stdout.toString());
    const skills = `${count.toLocaleString("en")} skills`;
    yield {
      name: `search: index ${skills}`,
      value: build / split,
      unit: "× splitting them at spaces",
      peakMegabytes,
      note: `${Math.round(build)} ms; drawn from ${samples.length} ${corpus ? "real" : "made-up"} skills`,
    };
    if (count < 10_000) continue;
    const note = `median; 95th percentile ${slowSearch.toFixed(1)} ms`;
    yield { name: `search: a request over ${skills}`, value: search, unit: "ms", target: 20, note };
    yield { name: `search: replace one of ${skills}`, value: replace, unit: "ms" };
  }
}

if (import.meta.main) {
  const [file = "", count] = process.argv.slice(2);
  console.log(JSON.stringify(measure(JSON.parse(readFileSync(file, "utf8")), Number(count))));
}
