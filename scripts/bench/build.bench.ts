import { randomBytes } from "node:crypto";
import { appendFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "../../lib/core/limits.ts";
import {
  type Benchmark,
  BINARY,
  clearCache,
  type Figure,
  type Job,
  NODE,
  race,
  timeOnce,
  writeTree,
} from "./measure.ts";

const UNIT = "× node -e 0";

const benchmark: Benchmark = function* (folder) {
  const node = { command: [NODE, "-e", "0"] };
  const start = race({ node, version: { command: [BINARY, "--version"] } }, 21);
  yield {
    name: "skillz --version",
    value: start.version.milliseconds / start.node.milliseconds,
    unit: UNIT,
    target: 0.5,
    peakMegabytes: start.version.peakMegabytes,
  };

  for (const [count, target] of [
    [1, 2.5],
    [50, 14],
  ] as const) {
    const cwd = join(folder, `with-${count}`);
    const names = Array.from({ length: count }, (_, index) => `skill-${index}`);
    timeOnce({ command: [BINARY, "init", cwd] });
    for (const name of names) timeOnce({ command: [BINARY, "new", name], cwd });
    const prepare = (): void => {
      clearCache();
      for (const name of names) rmSync(join(cwd, "packages/skills", name, "dist"), { recursive: true, force: true });
    };
    const timings = race({ node, build: { command: [BINARY, "build"], cwd, prepare } }, 11);
    yield {
      name: `build ${count} new ${count === 1 ? "skill" : "skills"}, from a clean dist`,
      value: timings.build.milliseconds / timings.node.milliseconds,
      unit: UNIT,
      target,
      peakMegabytes: timings.build.peakMegabytes,
      peakTarget: 300,
      note: `${Math.round(timings.build.milliseconds)} ms`,
    };
    if (count > 1) yield rebuildAfterEdit(cwd, node);
  }
  yield* largestSkill(join(folder, "largest"));
  yield namedTargets(join(folder, "many"));
};

function rebuildAfterEdit(cwd: string, node: Job): Figure {
  const prepare = (): void =>
    appendFileSync(join(cwd, "packages/skills/skill-0/src/main.ts"), 'console.log("stir");\n');
  const timings = race({ node, build: { command: [BINARY, "build"], cwd, prepare } }, 11);
  const { milliseconds, peakMegabytes } = timings.build;
  const note = `${Math.round(milliseconds)} ms`;
  return {
    name: "build them again, after one edit",
    value: milliseconds / timings.node.milliseconds,
    unit: UNIT,
    target: 5,
    peakMegabytes,
    note,
  };
}

const skillFile = (name: string): string => `---\nname: ${name}\ndescription: Weighs flour.\n---\nWeigh it.\n`;

/** Random bytes, which no zip makes smaller. */
function* largestSkill(cwd: string): Generator<Figure> {
  const bytes = LIMITS.skillBytes - 2 ** 20;
  writeTree(cwd, { "SKILL.md": skillFile("largest"), "assets/data.bin": randomBytes(bytes) });
  for (const name of ["build", "rebuild"]) {
    const { milliseconds, peakMegabytes } = timeOnce({ command: [BINARY, "build", "--no-lint", "--no-cache"], cwd });
    yield {
      name: `${name} a skill at the size limit: peak memory`,
      value: (peakMegabytes * 2 ** 20) / bytes,
      unit: "× its size",
      target: 2,
      peakMegabytes,
      note: `${Math.round(milliseconds)} ms`,
    };
  }
}

function namedTargets(cwd: string): Figure {
  const names = Array.from({ length: 1000 }, (_, index) => `skill-${index}`);
  const skills = names.map((name) => [`packages/skills/${name}/SKILL.md`, skillFile(name)]);
  writeTree(cwd, { "package.json": "{}", ...Object.fromEntries(skills) });
  const command = [BINARY, "build", "--no-lint", "--no-pack", "--no-cache", "--out", "out"];
  const { named, unnamed } = race({ unnamed: { command, cwd }, named: { command: [...command, ...names], cwd } }, 3);
  return {
    name: "build 1,000 skills by name",
    value: named.milliseconds / unnamed.milliseconds,
    unit: "× naming none",
    target: 1.5,
    note: `${Math.round(named.milliseconds)} ms`,
  };
}

export default benchmark;
