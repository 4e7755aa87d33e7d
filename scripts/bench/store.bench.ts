// The calls are timed in a process of its own, which is this file run as a script, so that its peak memory is known.
import { copyFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileOf, filesOf } from "../../lib/core/files.ts";
import { withFile } from "../../lib/shelf/shelf.ts";
import { storeAt } from "../../lib/store/store.ts";
import { toolsFor } from "../../lib/tools/skill-tools.ts";
import { runTool } from "../../lib/tools/tool.ts";
import {
  BARE_ENV,
  BINARY,
  type Figure,
  median,
  percentile95,
  probed,
  race,
  scratchFolder,
  timed,
  writeTree,
} from "./measure.ts";
import { CORPUS, entryText, KIND, queryFor, type Sample, sampleSkills } from "./samples.ts";

export const SKILLS = 10_000;
const VERSIONS_EACH = 10;
const CALLS = 300;
export const TARGETS = { load: 5, edit: 5, get: 5, save: 5, history: 5, search: 20 } as const;

export const FIRST_SEARCH_TARGET = 1000;
export const MEMORY_TARGET = 350;

/** The input of a skill_edit that adds a line to the frontmatter. */
export const smallEdit = (id: string, note = "edited"): object => ({
  id,
  path: "SKILL.md",
  old_text: `name: ${id}\n`,
  new_text: `name: ${id}\n# ${note}\n`,
});

/** In milliseconds. */
interface Call {
  readonly elapsed: number;
  readonly cpu: number;
}

interface Measures {
  readonly times: Record<keyof typeof TARGETS, Call[]>;
  readonly firstSearch: Call;
  readonly peakBeforeSearch: number;
  readonly peakMegabytes: number;
}

/** Each skill has a whole SKILL.md, and a file of notes that was replaced again and again. Gives the bytes saved. */
function fill(path: string, samples: readonly Sample[]): number {
  const store = storeAt(path);
  let bytes = 0;
  for (let round = 0; round <= VERSIONS_EACH; round++) {
    store.together(() => {
      for (let at = 0; at < SKILLS; at++) {
        const [id, sample] = [`skill-${at}`, samples[at % samples.length] as Sample];
        store.update(id, (old) => {
          const files = old?.files ?? filesOf([["SKILL.md", fileOf(entryText(id, sample))]]);
          const notes = fileOf(`${round} ${sample.body.slice(0, 1000)}`);
          bytes += notes.size + (old ? 0 : (files.get("SKILL.md")?.size ?? 0));
          return { name: id, description: sample.description, files: withFile(files, "notes.md", notes) };
        });
      }
    });
  }
  store.close();
  return bytes;
}

let large: { readonly path: string; readonly saved: number } | undefined;

/** Copies the large store to `path`, and gives the bytes saved in it. It is filled once for all benchmarks. */
export function copyLargeStore(path: string, samples: readonly Sample[]): number {
  if (!large) {
    const original = join(scratchFolder(), "large.db");
    large = { path: original, saved: fill(original, samples) };
  }
  copyFileSync(large.path, path);
  return large.saved;
}

async function measure(path: string): Promise<Measures> {
  const store = storeAt(path);
  const tools = new Map(toolsFor(store).map((tool) => [tool.name, tool]));
  function call(name: string, input: object): Call {
    const tool = tools.get(`skill_${name}`);
    if (!tool) throw new Error(`No tool skill_${name}`);
    const before = process.cpuUsage();
    const elapsed = timed(() => JSON.stringify(runTool(tool, { shelf: store, locale: "en" }, input)));
    const { user, system } = process.cpuUsage(before);
    return { elapsed, cpu: (user + system) / 1000 };
  }
  const ids = Array.from({ length: CALLS }, (_, at) => `skill-${(at * 7919) % SKILLS}`);
  function save(id: string): Call {
    const content = `${Buffer.from(store.open(id)?.files.get("SKILL.md")?.read() ?? [])}\nOne more line.\n`;
    return call("save", { id, path: "SKILL.md", content });
  }
  const peak = (): number => process.resourceUsage().maxRSS / 1024;
  const times = {
    load: ids.map((id) => call("load", { id })),
    edit: ids.map((id) => call("edit", smallEdit(id))),
    get: ids.map((id) => call("get", { id })),
    history: ids.map((id) => call("history", { id })),
    save: ids.map(save),
  };
  const peakBeforeSearch = peak();
  const firstSearch = call("search", { query: "first" });
  // Each search follows a save, so it pays for bringing the index up to date.
  const search: Call[] = [];
  for (const id of ids) {
    save(id);
    search.push(call("search", { query: queryFor(store.open(id)?.description ?? "") }));
    // A program waits for its model between calls. Without that, Bun puts off collecting garbage.
    await Bun.sleep(1);
  }
  store.close();
  return { times: { ...times, search }, firstSearch, peakBeforeSearch, peakMegabytes: peak() };
}

function* toolFigures(folder: string, samples: readonly Sample[]): Iterable<Figure> {
  const path = join(folder, "large.db");
  const saved = copyLargeStore(path, samples);
  const note = `10,000 skills and 100,000 versions, which hold ${Math.round(saved / 2 ** 20)} MB`;
  yield { name: "store: size of the file", value: statSync(path).size / 2 ** 20, unit: "MB", note };
  const run = Bun.spawnSync(probed([process.execPath, import.meta.path, path]).command, { env: BARE_ENV });
  if (run.exitCode !== 0) throw new Error(run.stderr.toString());
  const { times, firstSearch, peakBeforeSearch, peakMegabytes }: Measures = JSON.parse(run.stdout.toString());
  for (const [name, calls] of Object.entries(times)) {
    const all = calls.map(({ elapsed }) => elapsed);
    const cpu = median(calls.map((call) => call.cpu));
    const slow = percentile95(all);
    yield {
      name: `store: skill_${name}`,
      value: median(all),
      unit: "ms",
      target: TARGETS[name as keyof typeof TARGETS],
      peakMegabytes: name === "search" ? peakMegabytes : peakBeforeSearch,
      peakTarget: MEMORY_TARGET,
      note: `median, without a transport; CPU ${cpu.toFixed(1)} ms; 95th percentile ${slow.toFixed(1)} ms`,
    };
  }
  yield {
    name: "store: the first skill_search",
    value: firstSearch.elapsed,
    unit: "ms",
    target: FIRST_SEARCH_TARGET,
    note: `loads the index; CPU ${Math.round(firstSearch.cpu)} ms`,
  };
}

/** Saves files to one new skill, one call each. Gives the CPU time in milliseconds, which a busy disk does not disturb. */
function saveOneByOne(path: string, count: number): number {
  const shelf = storeAt(path);
  const save = toolsFor(shelf).find(({ name }) => name === "skill_save");
  if (!save) throw new Error("No tool skill_save");
  const before = process.cpuUsage();
  for (let at = 0; at < count; at++) {
    const file = { path: at === 0 ? "SKILL.md" : `references/${at}.md`, content: `# Part ${at}\n\nWeigh the flour.\n` };
    runTool(save, { shelf, locale: "en" }, { id: "bread", name: "Bread", description: "Bakes bread.", ...file });
  }
  const { user, system } = process.cpuUsage(before);
  shelf.close();
  return (user + system) / 1000;
}

function growthFigure(folder: string): Figure {
  saveOneByOne(join(folder, "warm-up.db"), 200);
  const [few, many] = [saveOneByOne(join(folder, "few.db"), 200), saveOneByOne(join(folder, "many.db"), 2000)];
  const note = `CPU ${Math.round(many)} ms against ${Math.round(few)} ms`;
  return { name: "store: save 2,000 files one by one", value: many / few, unit: "× saving 200", target: 12, note };
}

export default function* storeBenchmark(folder: string): Iterable<Figure> {
  const samples = sampleSkills();
  const skills = CORPUS ?? join(folder, "skills");
  if (!CORPUS)
    writeTree(
      skills,
      Object.fromEntries(samples.map((sample, at) => [`s${at}/SKILL.md`, entryText(`s${at}`, sample)])),
    );
  const path = join(folder, "saved.db");
  const { save, lint } = race(
    {
      save: {
        command: [BINARY, "store", "save", skills, "--store", path],
        prepare: () => rmSync(path, { force: true }),
      },
      lint: { command: [BINARY, "lint", "--no-cache", skills], exitCodes: [0, 1] },
    },
    3,
  );
  yield {
    name: `store: save ${storeAt(path).list().length} ${KIND} skills`,
    value: save.milliseconds / lint.milliseconds,
    unit: "× linting them",
    target: 3,
    peakMegabytes: save.peakMegabytes,
    note: `${Math.round(save.milliseconds)} ms; the file has ${(statSync(path).size / 2 ** 20).toFixed(1)} MB`,
  };
  yield growthFigure(folder);
  yield* toolFigures(folder, samples);
}

if (import.meta.main) console.log(JSON.stringify(await measure(process.argv[2] ?? "")));
