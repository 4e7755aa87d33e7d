// agent-race.ts HOST FILE, in the jail: times `trigger --agent` against the same runs of the agent alone.
// Every prompt is a miss, so that stopping early gains skillz nothing.
import { readFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { type Agent, logIn } from "../../cmd/specs/real/agents.ts";
import { startScriptedModel } from "../../cmd/specs/real/model.ts";
import type { Driver } from "../../lib/agent/cli/driver.ts";
import { DRIVERS } from "../../lib/agent/cli/drivers.ts";
import { mapConcurrently } from "../../lib/core/pool.ts";
import { BARE_ENV, BINARY, type Figure, scratchFolder, writeTree } from "./measure.ts";

const [PROMPTS, RUNS, CONCURRENCY] = [10, 3, 4];
/** A whole number of rounds, so that the split adds none. */
const FIRST_HALF = 4 * CONCURRENCY;
const SKILL = "---\nname: socks\ndescription: Sorts socks.\n---\nPair them.\n";

const [host, file = ""] = process.argv.slice(2);
const driver = DRIVERS.find((known) => known.host === host) as Driver;
const [folder, home] = [scratchFolder(), BARE_ENV.HOME ?? ""];
const prompts = Array.from({ length: PROMPTS }, (_, index) => `Write poem ${index}.`);
const log = join(folder, "starts");
writeTree(folder, {
  "socks/SKILL.md": SKILL,
  "socks/SKILL.test.yaml": JSON.stringify({ triggering: { should_not_activate: prompts, runs: RUNS } }),
});
// Both sides go through this launcher, which counts the starts.
const launcher = `#!/bin/sh\necho >> ${log}\nexec ${Bun.which(driver.program)} "$@"\n`;
writeFileSync(join(folder, driver.program), launcher, { mode: 0o755 });
const countStarts = (): number => readFileSync(log).length;

using model = startScriptedModel();
const login = logIn(host as Agent, { home, dir: folder, write: (files) => writeTree("/", files) }, model.url);
const env = { ...BARE_ENV, ...login, PATH: [folder, BARE_ENV.PATH].join(delimiter) };

/** Gives the CPU seconds of the command and its children. */
async function run(command: readonly string[], cwd: string, own = {}, input = ""): Promise<number> {
  const options = { cwd, env: { ...env, ...own, PWD: cwd }, stdin: Buffer.from(input), stderr: "pipe" } as const;
  // skillz gives each agent a session of its own, and Linux shares a busy processor out by sessions.
  const child = Bun.spawn([...command], { ...options, detached: true });
  const [output, errors, code] = await Promise.all([child.stdout.text(), child.stderr.text(), child.exited]);
  if (code !== 0) throw new Error(`${command.join(" ")} exited ${code}\n${output}${errors}`);
  return Number(child.resourceUsage()?.cpuTime.total) / 1e6;
}

/** Its repository is made beforehand, and so is not timed. */
function bareRun(prompt: string): () => Promise<number> {
  const [repository, scratch] = [scratchFolder(), scratchFolder()];
  const launch = driver.launch({
    access: "read",
    repository,
    scratch,
    env,
    model: undefined,
    variables: {},
    twins: [],
  });
  writeTree(repository, { [`${driver.skillsDirectory}/socks/SKILL.md`]: SKILL });
  writeTree(scratch, launch.scratchFiles ?? {});
  Bun.spawnSync(["git", "init", "--quiet"], { cwd: repository });
  return () => run([join(folder, driver.program), ...launch.args], repository, launch.env, prompt);
}

async function timeRuns(jobs: readonly (() => Promise<number>)[]) {
  const started = performance.now();
  const cpu = await mapConcurrently(jobs, (job) => job(), { concurrency: CONCURRENCY });
  return { seconds: (performance.now() - started) / 1000, cpu: cpu.reduce((sum, one) => sum + one) };
}

process.setMaxListeners(0);
const trigger = () => run([BINARY, "trigger", "socks", "--agent", driver.host, "--quiet"], folder);
// An agent sets up its home folder on its first run.
await bareRun("Hello.")();
// Half of its own runs go before skillz's and half after, since an agent's state and the machine's load both drift.
const jobs = Array.from({ length: RUNS }, () => prompts.map(bareRun)).flat();
const before = await timeRuns(jobs.slice(0, FIRST_HALF));
const through = await timeRuns([trigger]);
const after = await timeRuns(jobs.slice(FIRST_HALF));
const alone = { seconds: before.seconds + after.seconds, cpu: before.cpu + after.cpu };
const starts = countStarts();
await trigger();

const figures: Figure[] = [
  {
    name: `trigger --agent ${host}, ${PROMPTS * RUNS} runs`,
    value: through.seconds / alone.seconds,
    unit: "× the agent alone",
    target: 1.1,
    note: `${alone.seconds.toFixed(1)} s alone; CPU time ${(through.cpu / alone.cpu).toFixed(2)}×`,
  },
  { name: `trigger --agent ${host}, the same again`, value: countStarts() - starts, unit: "starts", target: 0 },
];
writeFileSync(file, JSON.stringify(figures));
