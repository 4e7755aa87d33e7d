// The library as its users run it: on plain Node, from the start of the process.
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { PROJECT } from "../project.ts";
import { type Figure, installPeer, type Job, median, NODE, race, timeOnce, writeTree } from "./measure.ts";
import { CORPUS, KIND, skillsIn } from "./samples.ts";

const PEER = { name: "@johannes.latzel/llm-chat-skill", version: "0.2.7" };
const entry = (name: string): string =>
  JSON.stringify(pathToFileURL(join(PROJECT, `dist/library/lib/entries/${name}.js`)).href);

// Each script fails unless it has nearly all the skills. A few real ones opt out of the catalog, or defeat the peer.
const SCRIPTS = {
  "ours.mjs": `import { createAgentSkills, setWarnSink } from ${entry("index")};
import { renderSkillCatalog } from ${entry("catalog")};
setWarnSink(() => {});
const text = renderSkillCatalog(createAgentSkills({ roots: [process.argv[2]] }).listSkills());
if (text.split("\\n").length < 0.9 * process.argv[3]) throw new Error("Skills are missing.");`,
  "peer.mjs": `import { SkillRegistry, SkillRegistryConfiguration } from "${PEER.name}";
const registry = new SkillRegistry(new SkillRegistryConfiguration(process.argv[2]));
await registry.initialize();
const text = await registry.listing();
if (text.split("- description:").length < 0.9 * process.argv[3]) throw new Error("Skills are missing.");`,
  "search.mjs": `import { writeFileSync } from "node:fs";
import { createAgentSkills, setWarnSink } from ${entry("index")};
setWarnSink(() => {});
const skills = createAgentSkills({ roots: [process.argv[2]] });
const times = skills.listSkills().filter((_, at) => at % 50 === 0).map(({ description }) => {
  const started = performance.now();
  if (!skills.searchSkills("Please help me with this: " + description.slice(0, 200))[0]) throw new Error("No match.");
  return performance.now() - started;
});
writeFileSync("times.json", JSON.stringify(times));`,
};

interface Sample {
  readonly text: string;
  /** The folder with its other files. */
  readonly folder: string;
}

function corpusSamples(folder: string): Sample[] {
  const named = skillsIn(folder).filter(({ manifest }) => manifest.name && manifest.description);
  return named.map(({ manifest, folder }) => ({ text: manifest.text, folder }));
}

/** About 10 kB each. Every other one has frontmatter that takes a full YAML parser. */
function madeUpSamples(folder: string): Sample[] {
  writeTree(folder, { "references/api.md": "", "references/faq.md": "", "scripts/run.py": "" });
  return Array.from({ length: 500 }, (_, at) => {
    const words = (count: number): string =>
      Array.from({ length: count }, (_, n) => `w${(((at + 1) * (n + 7) ** 2) % 9973).toString(36)}`).join(" ");
    const more = at % 2 === 0 ? "" : "allowed-tools:\n  - Read\nmetadata:\n  version: 1.0.0\n";
    return { text: `---\nname: skill\ndescription: ${words(70)}\n${more}---\n${words(2000)}\n`, folder };
  });
}

function writeRoot(root: string, samples: readonly Sample[], count: number, withFiles: boolean): void {
  for (let at = 0; at < count; at++) {
    const { text, folder } = samples[at % samples.length] as Sample;
    if (withFiles) cpSync(folder, join(root, `skill-${at}`), { recursive: true });
    writeTree(root, { [`skill-${at}/SKILL.md`]: text.replace(/^name:.*/m, `name: skill-${at}`) });
  }
}

export default function* discoveryBenchmark(folder: string): Iterable<Figure> {
  const samples = CORPUS ? corpusSamples(CORPUS) : madeUpSamples(join(folder, "sample"));
  const job = (script: keyof typeof SCRIPTS, count: number): Job => ({
    command: [NODE, script, join(folder, `root-${count}`), String(count)],
    cwd: folder,
  });
  writeTree(folder, SCRIPTS);
  writeRoot(join(folder, "root-1000"), samples, 1000, true);
  writeRoot(join(folder, "root-10000"), samples, 10_000, false);
  installPeer(folder, PEER);

  const { ours, peer, large } = race({
    ours: job("ours.mjs", 1000),
    peer: job("peer.mjs", 1000),
    large: job("ours.mjs", 10_000),
  });
  const times = `${Math.round(ours.milliseconds)} ms against ${Math.round(peer.milliseconds)} ms and ${Math.round(peer.peakMegabytes)} MB`;
  yield {
    name: "discovery: find and render 1,000 skills on Node",
    value: ours.milliseconds / peer.milliseconds,
    unit: "× llm-chat-skill",
    target: 0.5,
    peakMegabytes: ours.peakMegabytes,
    note: `${times}; drawn from ${samples.length} ${KIND} skills`,
  };
  yield {
    name: "discovery: the same for 10,000",
    value: large.milliseconds / ours.milliseconds,
    unit: "× 1,000",
    target: 10,
    peakMegabytes: large.peakMegabytes,
  };

  const { peakMegabytes } = timeOnce(job("search.mjs", 10_000));
  const [first = 0, ...warm]: number[] = JSON.parse(readFileSync(join(folder, "times.json"), "utf8"));
  yield {
    name: "discovery: a warm searchSkills over 10,000 on Node",
    value: median(warm),
    unit: "ms",
    target: 20,
    peakMegabytes,
    note: `median; the first builds the index, in ${Math.round(first)} ms`,
  };
}
