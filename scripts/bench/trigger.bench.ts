// SKILLZ_BENCH_TRIGGERS may name a .jsonl.gz of real labelled sets, one `LabelledSet` a line.
import { readFileSync } from "node:fs";
import { posix } from "node:path";
import { stringify } from "yaml";
import { startMock } from "../../lib/model/fixtures/mock.ts";
import { BARE_ENV, BINARY, type Figure, probed, writeTree } from "./measure.ts";

const LATENCY_MS = 200;

interface LabelledSet {
  readonly repo: string;
  /** Of the author's file of prompts. */
  readonly path: string;
  readonly name: string;
  /** The SKILL.md. */
  readonly base64: string;
  readonly should_activate: readonly string[];
  readonly should_not_activate: readonly string[];
}

function labelledSets(file: string | undefined): LabelledSet[] {
  if (file) return Bun.JSONL.parse(Bun.gunzipSync(readFileSync(file))) as LabelledSet[];
  return Array.from({ length: 127 }, (_, index) => {
    const name = `skill-${index}`;
    const prompts = (kind: string, length: number): string[] =>
      Array.from({ length }, (_, n) => `${kind} ${n}, ${name}`);
    const base64 = btoa(`---\nname: ${name}\ndescription: ${`Does job ${index} when asked to. `.repeat(16)}\n---\n`);
    const path = `skills/${name}/evals/trigger-evals.json`;
    return {
      repo: "made-up",
      path,
      name,
      base64,
      should_activate: prompts("Do", 8),
      should_not_activate: prompts("Skip", 7),
    };
  });
}

/** Each file lies where its author keeps it, in the skill or in the repository's evals/, and some are shared. */
function treeOf(sets: readonly LabelledSet[]): Record<string, string | Uint8Array> {
  const tree: Record<string, string | Uint8Array> = {};
  const fileOf = ({ repo, path }: LabelledSet): string => `${repo}/${path}`;
  for (const path of new Set(sets.map(fileOf))) {
    const owners = sets.filter((set) => fileOf(set) === path);
    const entries = owners.flatMap(({ name, should_activate, should_not_activate }) => {
      const shared = owners.length > 1;
      const barred = shared && { expected_skill: "another", expected_not_skills: [name] };
      return [
        ...should_activate.map((query) => ({
          query,
          ...(shared ? { expected_skill: name } : { should_trigger: true }),
        })),
        ...should_not_activate.map((query) => ({ query, ...(barred || { should_trigger: false }) })),
      ];
    });
    tree[path] = path.endsWith(".json") ? JSON.stringify(entries, null, 2) : stringify({ trigger_evals: entries });
  }
  for (const { repo, path, name, base64 } of sets) {
    const alone = sets.filter((set) => set.repo === repo).length === 1;
    const inSkill = !/^(?:tests\/)?evals\//.test(path);
    const folder = inSkill ? posix.dirname(path).replace(/\/evals$/, "") : alone ? "." : `skills/${name}`;
    tree[posix.join(repo, folder, "SKILL.md")] = Buffer.from(base64, "base64");
  }
  return tree;
}

export default async function* (folder: string): AsyncIterable<Figure> {
  const sets = labelledSets(process.env.SKILLZ_BENCH_TRIGGERS);
  writeTree(folder, treeOf(sets));
  const wanted = new Map(sets.flatMap((set) => set.should_activate.map((prompt) => [prompt.trim(), set.name])));
  using mock = await startMock(async ({ prompt, history }) => {
    // Thousands of copies of the catalog would slow the mock down.
    mock.requests.length = 0;
    requests++;
    await Bun.sleep(LATENCY_MS);
    const name = history.length === 0 && wanted.get(prompt);
    return name ? { calls: [{ name: "load_skill", input: { name } }] } : { text: "I will start." };
  });
  let requests = 0;

  async function measure() {
    requests = 0;
    const { command, timing } = probed([BINARY, "trigger", "--json", "--quiet"]);
    const child = Bun.spawn(command, { cwd: folder, env: { ...BARE_ENV, ...mock.env } });
    const [output] = await Promise.all([child.stdout.text(), child.exited]);
    const skills: { trigger: { passed: number; failed: number } | null }[] = JSON.parse(output).skills ?? [];
    const judged = skills.reduce((sum, { trigger }) => sum + (trigger ? trigger.passed + trigger.failed : 0), 0);
    const prompts = sets.flatMap((set) => [...set.should_activate, ...set.should_not_activate]).length;
    if (judged !== prompts) throw new Error(`trigger judged ${judged} of ${prompts} prompts`);
    return { ...timing(), prompts };
  }

  const { milliseconds, prompts, peakMegabytes } = await measure();
  yield {
    name: `trigger, ${sets.length} skills and ${prompts} prompts`,
    value: milliseconds / ((requests * LATENCY_MS) / mock.peak),
    unit: "× requests × latency ÷ concurrency",
    target: 1.2,
    peakMegabytes,
    note: `${requests} requests, ${LATENCY_MS} ms each, ${mock.peak} at once, which is the default`,
  };
  const again = await measure();
  const note = `${Math.round(again.milliseconds)} ms`;
  yield {
    name: "trigger, the same again",
    value: requests,
    unit: "requests",
    target: 0,
    peakMegabytes: again.peakMegabytes,
    note,
  };
}
