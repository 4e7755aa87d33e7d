// Round trips to the compiled server. Over its pipes the client is bare, so that little of the time is its own.
import { join } from "node:path";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { manifestOf } from "../../lib/shelf/entry.ts";
import { storeAt } from "../../lib/store/store.ts";
import { BARE_ENV, BINARY, type Figure, median, percentile95, probed, writeTree } from "./measure.ts";
import { entryText, queryFor, type Sample, sampleSkills } from "./samples.ts";
import { copyLargeStore, FIRST_SEARCH_TARGET, MEMORY_TARGET, SKILLS, smallEdit, TARGETS } from "./store.bench.ts";

const CALLS = 300;
const HTTP_CLIENTS = 20;
const HTTP_ROUNDS = 25;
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
    load: [],
    edit: [],
    get: [],
    save: [],
    history: [],
    search: [],
  };
  for (let at = 0; at < CALLS; at++) {
    const id = `skill-${(at * 7919) % SKILLS}`;
    times.ping.push((await request("ping", {})).milliseconds);
    times.load.push((await call("load", { id })).milliseconds);
    times.edit.push((await call("edit", smallEdit(id))).milliseconds);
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

  yield {
    name: "mcp: start on 10,000 skills, 100,000 versions",
    value: startUp,
    unit: "ms",
    peakMegabytes,
    peakTarget: MEMORY_TARGET,
  };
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
    target: FIRST_SEARCH_TARGET,
    note: "sent at the start, so it waits for the index",
  };
  yield {
    name: "mcp: skills/list",
    value: page.milliseconds,
    unit: "ms",
    note: `a page of ${page.result.skills.length}`,
  };
}

async function startOnHttp(path: string) {
  const { command, timing } = probed([BINARY, "mcp", "--store", path, "--http", "0"]);
  // In a group of its own, so that one signal reaches the server behind the probe.
  const child = Bun.spawn(command, { env: BARE_ENV, stderr: "pipe", detached: true });
  const reader = child.stderr.getReader();
  const said = Buffer.from((await reader.read()).value ?? "").toString();
  return {
    url: /http:\S+/.exec(said)?.[0] ?? said,
    /** Gives the peak memory in MB. */
    async stop(): Promise<number> {
      process.kill(-child.pid, "SIGINT");
      await child.exited;
      return timing().peakMegabytes;
    },
  };
}

/** Each official client searches, loads and edits. All edit the same skills, so a lost edit would show. */
async function httpFigure(path: string): Promise<Figure> {
  const { url, stop } = await startOnHttp(path);
  const ids = Array.from({ length: HTTP_ROUNDS }, (_, at) => `skill-${at + 1}`);
  const times: number[] = [];
  let errors = 0;
  async function work(number: number): Promise<void> {
    const client = new Client({ name: `client-${number}`, version: "1" });
    await client.connect(new StreamableHTTPClientTransport(new URL(url)));
    for (const id of ids) {
      const inputs = { search: { query: id }, load: { id }, edit: smallEdit(id, `by client ${number}`) };
      for (const [tool, input] of Object.entries(inputs)) {
        const started = performance.now();
        const result = await client.callTool({ name: `skill_${tool}`, arguments: { ...input } }).catch(() => undefined);
        times.push(performance.now() - started);
        if (!result || result.isError) errors++;
      }
    }
    await client.close();
  }
  const outcomes = await Promise.allSettled(Array.from({ length: HTTP_CLIENTS }, (_, number) => work(number)));
  const peakMegabytes = await stop();
  errors += outcomes.filter(({ status }) => status === "rejected").length;
  const store = storeAt(path);
  for (const id of ids) {
    const edits = manifestOf(store.open(id)?.files ?? new Map())?.text.match(/^# by client/gm);
    errors += Math.abs(HTTP_CLIENTS - (edits?.length ?? 0));
  }
  store.close();
  return {
    name: `mcp: ${HTTP_CLIENTS} HTTP clients at once`,
    value: errors,
    unit: "errors or lost edits",
    target: 0,
    peakMegabytes,
    peakTarget: MEMORY_TARGET,
    note: `${times.length} calls; median ${Math.round(median(times))} ms, with the wait behind the other clients`,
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
  yield await httpFigure(path);
  yield await folderFigure(join(folder, "skills"), samples);
}
