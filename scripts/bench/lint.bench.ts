import { appendFileSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { BARE_ENV, BINARY, clearCache, type Figure, type Job, race, writeTree } from "./measure.ts";
import { KIND, randomFrom, writeSkills } from "./samples.ts";

const SKILLS = 1000;

/** A first run, which also fills the cache. */
const lintJob = (cwd: string): Job => ({ command: [BINARY, "lint"], cwd, exitCodes: [0, 1], prepare: clearCache });

/** It has a cache of its own, which the first runs leave alone. */
function relintJob(cwd: string): Job {
  const entry = join(cwd, "skills", readdirSync(join(cwd, "skills")).sort()[0] ?? "", "SKILL.md");
  return { ...lintJob(cwd), env: { XDG_CACHE_HOME: `${cwd}-cache` }, prepare: () => appendFileSync(entry, "Stir.\n") };
}

/** The other linters that are on the PATH, each on the same skills. */
function findPeers(cwd: string): { gh?: Job; agnix?: Job } {
  const [gh, agnix] = [Bun.which("gh"), Bun.which("agnix")];
  const hasSkills = gh && Bun.spawnSync([gh, "skill", "publish", "--help"], { env: BARE_ENV }).success;
  return {
    ...(hasSkills && { gh: { command: [gh, "skill", "publish", "--dry-run"], cwd, exitCodes: [0, 1] } }),
    ...(agnix && { agnix: { command: [agnix, "."], cwd, exitCodes: [0, 1] } }),
  };
}

function hardCases(): Record<string, string | Uint8Array> {
  const head = "---\nname: demo\ndescription: Rescales recipes.\n";
  const random = randomFrom(1);
  const brackets = "[".repeat(20_000) + "]".repeat(20_000);
  return {
    "a 24 MB SKILL.md": `${head}---\n${"Weigh the flour.\n".repeat(1_500_000)}`,
    "a SKILL.md just under 2 MiB": `${head}---\n${"Weigh [the](flour.md) for $1.\n".repeat(69_000)}`,
    "20,000 nested brackets in the body": `${head}---\n${brackets}\n`,
    "20,000 nested brackets in the frontmatter": `${head}metadata: ${brackets}\n---\n`,
    "5,000 broken entries in the frontmatter": `${head}${Array.from({ length: 5000 }, (_, key) => `k${key}: a: b\n`).join("")}---\n`,
    "a 1 MB line of link openers": `${head}---\n${"[a](".repeat(250_000)}\n`,
    "1 MB of random bytes": Uint8Array.from({ length: 1_000_000 }, () => random(256)),
  };
}

export default function* (folder: string): Iterable<Figure> {
  const [small, large] = [join(folder, "small"), join(folder, "large")];
  writeSkills(small, SKILLS);
  writeSkills(large, 10 * SKILLS);
  const note = `${KIND} skills`;
  const peers = findPeers(small);
  const times = race<string>({ first: lintJob(small), again: relintJob(small), ...peers });
  for (const [run, name, target] of [
    ["first", "lint 1,000 skills", 2],
    ["again", "lint them again, after one edit", 0.7],
  ] as const) {
    const own = times[run]?.milliseconds ?? Number.NaN;
    const timed = `${note}, ${Math.round(own)} ms`;
    if (times.gh)
      yield { name, value: own / times.gh.milliseconds, unit: "× gh skill publish --dry-run", target, note: timed };
    if (times.agnix) yield { name, value: own / times.agnix.milliseconds, unit: "× agnix", note: timed };
    if (!times.gh)
      yield { name, value: own, unit: "ms", note: `${note}; its target of ${target}× gh needs gh on the PATH` };
  }
  const sizes = race({ small: lintJob(small), large: lintJob(large) }, 3);
  const { milliseconds } = sizes.small;
  yield {
    name: "lint 10,000 skills",
    value: sizes.large.milliseconds / milliseconds,
    unit: "× 1,000 skills",
    target: 11,
    peakMegabytes: sizes.large.peakMegabytes,
    peakTarget: 500,
    note,
  };
  for (const [name, content] of Object.entries(hardCases())) {
    writeTree(folder, { "hard/demo/SKILL.md": content });
    const { hard } = race({ hard: lintJob(join(folder, "hard")) }, 1);
    yield {
      name: `lint ${name}`,
      value: hard.milliseconds,
      unit: "ms",
      target: 3000,
      peakMegabytes: hard.peakMegabytes,
      peakTarget: 400,
    };
  }
}
