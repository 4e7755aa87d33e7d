import { rmSync } from "node:fs";
import { join } from "node:path";
import { type Benchmark, BINARY, NODE, race, timeOnce } from "./measure.ts";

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
    [50, 12],
  ] as const) {
    const cwd = join(folder, `with-${count}`);
    const names = Array.from({ length: count }, (_, index) => `skill-${index}`);
    timeOnce({ command: [BINARY, "init", cwd] });
    for (const name of names) timeOnce({ command: [BINARY, "new", name], cwd });
    const prepare = (): void => {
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
  }
};

export default benchmark;
