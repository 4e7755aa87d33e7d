// Each size is measured in a process of its own, which is this file run as a script, so that its peak memory is known.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createSearchIndex } from "../../lib/search/search.ts";
import { BARE_ENV, type Figure, median, percentile95, probed, timed } from "./measure.ts";
import { KIND, queryFor, type Sample, sampleSkills } from "./samples.ts";

/** Times are in milliseconds. */
interface Measures {
  readonly peakMegabytes: number;
  readonly build: number;
  readonly split: number;
  readonly search: number;
  readonly slowSearch: number;
  readonly replace: number;
}

function measure(samples: readonly Sample[], count: number): Measures {
  const documents = Array.from({ length: count }, (_, at) => ({
    ...(samples[at % samples.length] as Sample),
    id: `skill-${at}`,
  }));
  const index = createSearchIndex();
  const build = timed(() => {
    for (const document of documents) index.set(document);
    index.search("first");
  });
  const some = documents.slice(0, 200);
  const searches = some
    .filter(({ description }) => description !== "")
    .map(({ description }) =>
      timed(() => {
        const request = queryFor(description);
        if (index.find(request, { limit: 10 }).length === 0) throw new Error(`Nothing found for: ${request}`);
      }),
    );
  const replace = median(some.map((document) => timed(() => index.set(document))));
  const slowSearch = percentile95(searches);
  // Read before the yardstick runs, whose garbage is no part of the index.
  const peakMegabytes = process.resourceUsage().maxRSS / 1024;
  const split = timed(() => documents.reduce((words, { body }) => words + body.split(/\s+/).length, 0));
  return { peakMegabytes, build, split, search: median(searches), slowSearch, replace };
}

export default function* searchBenchmark(folder: string): Iterable<Figure> {
  const samples = sampleSkills();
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
      note: `${Math.round(build)} ms; drawn from ${samples.length} ${KIND} skills`,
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
