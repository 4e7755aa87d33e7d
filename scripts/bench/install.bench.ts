// Installs and restores a hundred skills from one Git remote, beside the installer that `npx skills` runs.
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { INSTALLER, NODE_PACKAGE } from "../real/agents.ts";
import { type Benchmark, BINARY, installPeer, type Job, race, type Timing, timeOnce, writeTree } from "./measure.ts";
import { entryText, KIND, type Sample, sampleSkills } from "./samples.ts";

const COUNT = 100;

/** Each skill has a SKILL.md, two references and a script. */
function makeRemote(cwd: string): string {
  // A made-up word may start with a digit, as no real description does.
  const samples = sampleSkills().map((sample) => ({ ...sample, description: sample.description.replace(/^\d*/, "") }));
  const sample = (at: number): Sample => samples[at % samples.length] as Sample;
  for (let at = 0; at < COUNT; at++) {
    writeTree(join(cwd, `skills/skill-${at}`), {
      "SKILL.md": entryText(`skill-${at}`, sample(at)),
      "references/api.md": sample(at + COUNT).body,
      "references/faq.md": sample(at + 2 * COUNT).body,
      "scripts/run.py": `print(${at})\n`,
    });
  }
  const author = ["-c", "user.name=A", "-c", "user.email=a@example.test"];
  for (const args of [["init"], ["add", "--all"], ["commit", "--message=Add skills"], ["gc"]])
    timeOnce({ command: ["git", ...author, ...args], cwd });
  return pathToFileURL(cwd).href;
}

const benchmark: Benchmark = function* (folder) {
  installPeer(folder, INSTALLER);
  installPeer(folder, NODE_PACKAGE);
  const url = makeRemote(join(folder, "kit.git"));
  const PATH = [join(folder, "node_modules", NODE_PACKAGE.name, "bin"), process.env.PATH].join(delimiter);
  // npx finds the installer in a folder above the project, and so asks no registry.
  const peer = ["npx", "--offline", "skills"];
  const add = ["add", url, "--yes", "--agent", "codex", "claude-code"];

  /** Every round has an empty project and an empty home, so nothing is cached. */
  function newMachine(name: string, command: readonly string[], lock?: readonly [from: Job, file: string]): Job {
    const [cwd, HOME] = [join(folder, name, "project"), join(folder, name, "home")];
    const prepare = (): void => {
      rmSync(join(folder, name), { recursive: true, force: true });
      for (const path of [cwd, HOME]) mkdirSync(path, { recursive: true });
      if (lock) cpSync(join(lock[0].cwd ?? "", lock[1]), join(cwd, lock[1]));
    };
    return { command, cwd, env: { HOME, PATH, npm_config_update_notifier: "false", DISABLE_TELEMETRY: "1" }, prepare };
  }

  const install = {
    ours: newMachine("install", [BINARY, "install", url]),
    theirs: newMachine("peer-install", [...peer, ...add]),
    bare: newMachine("bare-install", [join(folder, "node_modules/.bin/skills"), ...add]),
  };
  const restore = {
    ours: newMachine("restore", [BINARY, "install"], [install.ours, "skillz.lock.json"]),
    theirs: newMachine("peer-restore", [...peer, "experimental_install"], [install.theirs, "skills-lock.json"]),
  };
  for (const [verb, jobs] of Object.entries({ install, restore })) {
    const { ours, theirs, bare } = race<string>(jobs, 3) as Record<"ours" | "theirs", Timing> & { bare?: Timing };
    const withoutNpx = bare ? `, or ${Math.round(bare.milliseconds)} ms without npx` : "";
    for (const job of Object.values(jobs)) assertAllInstalled(job);
    yield {
      name: `${verb} ${COUNT} ${KIND} skills from Git`,
      value: ours.milliseconds / theirs.milliseconds,
      unit: "× npx skills",
      target: 0.5,
      peakMegabytes: ours.peakMegabytes,
      peakTarget: 200,
      note: `${Math.round(ours.milliseconds)} ms against ${Math.round(theirs.milliseconds)} ms${withoutNpx}`,
    };
  }
};

/** The peer exits 0 where it has installed nothing. */
function assertAllInstalled({ command, cwd = "" }: Job): void {
  const skills = join(cwd, ".agents/skills");
  const whole = readdirSync(skills).filter(
    (name) => !name.startsWith(".") && readFileSync(join(skills, name, "scripts/run.py")).length > 0,
  );
  if (whole.length !== COUNT) throw new Error(`${command.join(" ")} installed ${whole.length} skills.`);
}

export default benchmark;
