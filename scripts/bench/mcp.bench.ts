// Round trips to the compiled server over its pipes. The client is bare, so that little of the time is its own.
import { join } from "node:path";
import { BARE_ENV, BINARY, type Figure, median, percentile95, probed, writeTree } from "./measure.ts";
import { entryText, queryFor, type Sample, sampleSkills } from "./samples.ts";
import { copyLargeStore, SKILLS, TARGETS } from "./store.bench.ts";

const CALLS = 300;
const FOLDER_SKILLS = 250;

interface Reply {
  readonly milliseconds: number;
  // biome-ignore lint/suspicious/noExplicitAny: each method has its own.
  readonly result: any;
}

async function start(args: readonly string[]) {
  const { command, timing } = probed([BINARY, "mcp", "--quiet", ...args]);
  const child = Bun.spawn(command, { env: BARE_ENV, stdin: "pipe", stderr: "inherit" });
  const reader = child.stdout.getReader();
  let id = 0;

  async function request(method: string, params: object): Promise<Reply> {
    const started = performance.now();
    child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: ++id, method, params })}\n`);
    child.stdin.flush();
    const chunks: Uint8Array[] = [];
    while (chunks.at(-1)?.at(-1) !== 0x0a) {
      const { value } = await reader.read();
      if (!value) throw new Error("The server ended.");
      chunks.push(value);
    }
    const milliseconds = performance.now() - started;
    const line = Buffer.concat(chunks).toString();
    const { result } = JSON.parse(line);
    if (!result || result.isError) throw new Error(line);
    return { milliseconds, result };
  }

  const clientInfo = { name: "bench", version: "1" };
  const hello = await request("initialize", { protocolVersion: "2025-11-25", capabilities: {}, clientInfo });
  return {
    startUp: hello.milliseconds,
    request,
    call: (tool: string, input: object) => request("tools/call", { name: `skill_${tool}`, arguments: input }),
    /** Gives the peak memory in MB. */
    async stop(): Promise<number> {
      child.stdin.end();
      await child.exited;
      return timing().peakMegabytes;
    },
  };
}

async function* storeFigures(path: string): AsyncIterable<Figure> {
  const { startUp, request, call, stop } = await start(["--store", path]);
  const first = await call("search", { query: "first" });
  const times: Record<keyof typeof TARGETS | "ping", number[]> = {
    ping: [],
    get: [],
    save: [],
    history: [],
    search: [],
  };
  for (let at = 0; at < CALLS; at++) {
    const id = `skill-${(at * 7919) % SKILLS}`;
    times.ping.push((await request("ping", {})).milliseconds);
    const got = await call("get", { id });
    const { files, description } = got.result.structuredContent;
    times.get.push(got.milliseconds);
    const content = `${files[0].content}\nOne more line.\n`;
    times.save.push((await call("save", { id, path: "SKILL.md", content })).milliseconds);
    times.history.push((await call("history", { id })).milliseconds);
    // It follows a save, so it pays for bringing the index up to date.
    times.search.push((await call("search", { query: queryFor(description) })).milliseconds);
  }
  const page = await request("skills/list", {});
  const peakMegabytes = await stop();

  yield { name: "mcp: start on 10,000 skills, 100,000 versions", value: startUp, unit: "ms", peakMegabytes };
  for (const [tool, target] of Object.entries(TARGETS)) {
    const all = times[tool as keyof typeof TARGETS];
    const slow = percentile95(all);
    const note = `median; 95th percentile ${slow.toFixed(1)} ms; a ping takes ${median(times.ping).toFixed(2)} ms`;
    yield { name: `mcp: skill_${tool}`, value: median(all), unit: "ms", target, note };
  }
  yield {
    name: "mcp: the first skill_search",
    value: first.milliseconds,
    unit: "ms",
    note: "sent at the start, so it waits for the index",
  };
  yield {
    name: "mcp: skills/list",
    value: page.milliseconds,
    unit: "ms",
    note: `a page of ${page.result.skills.length}`,
  };
}

async function folderFigure(root: string, samples: readonly Sample[]): Promise<Figure> {
  const some = samples.slice(0, FOLDER_SKILLS);
  writeTree(root, Object.fromEntries(some.map((sample, at) => [`s${at}/SKILL.md`, entryText(`s${at}`, sample)])));
  const { call, stop } = await start(["--root", root]);
  const times: number[] = [];
  for (const { description } of some) times.push((await call("search", { query: queryFor(description) })).milliseconds);
  const name = `mcp: skill_search in ${some.length} folders`;
  return {
    name,
    value: median(times),
    unit: "ms",
    peakMegabytes: await stop(),
    note: "median; each looks at the disk",
  };
}

export default async function* mcpBenchmark(folder: string): AsyncIterable<Figure> {
  const samples = sampleSkills();
  const path = join(folder, "large.db");
  copyLargeStore(path, samples);
  yield* storeFigures(path);
  yield await folderFigure(join(folder, "skills"), samples);
}
