import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import { findSkillFolders } from "../../lib/source/walk.ts";
import { BINARY, type Figure, type Job, race, writeTree } from "./measure.ts";
import { CORPUS, KIND } from "./samples.ts";

const SKILLS = 1000;

/** The same numbers on every run. */
function randomFrom(seed: number): (below: number) => number {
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
function writeSkills(folder: string, count: number): void {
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

const lintJob = (cwd: string): Job => ({ command: [BINARY, "lint"], cwd, exitCodes: [0, 1] });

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
  const gh = Bun.which("gh");
  if (gh && Bun.spawnSync([gh, "skill", "publish", "--help"]).success) {
    const peer = { command: [gh, "skill", "publish", "--dry-run"], cwd: small, exitCodes: [0, 1] };
    const times = race({ skillz: lintJob(small), gh: peer });
    const value = times.skillz.milliseconds / times.gh.milliseconds;
    yield { name: "lint 1,000 skills", value, unit: "× gh skill publish --dry-run", target: 1, note };
  }
  const sizes = race({ small: lintJob(small), large: lintJob(large) }, 3);
  const { milliseconds, peakMegabytes } = sizes.small;
  yield { name: "lint 1,000 skills", value: milliseconds, unit: "ms", peakMegabytes, note };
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
