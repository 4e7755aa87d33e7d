// Runs every benchmark in this folder, or those named: `npm run bench -- build lint`.
import { join } from "node:path";
import { columns } from "../../lib/report/columns.ts";
import { type Benchmark, type Figure, scratchFolder } from "./measure.ts";

const wanted = process.argv.slice(2);
const files = [...new Bun.Glob("*.bench.ts").scanSync(import.meta.dir)]
  .filter((file) => wanted.length === 0 || wanted.includes(file.replace(".bench.ts", "")))
  .sort();

function rowOf({ name, value, unit, target, peakMegabytes, peakTarget, note }: Figure): string[] {
  const met = value <= (target ?? Infinity) && (peakMegabytes ?? 0) <= (peakTarget ?? Infinity);
  const peak = peakMegabytes ? `${Math.round(peakMegabytes)} MB${peakTarget ? ` (≤ ${peakTarget})` : ""}` : "";
  const verdict = target === undefined && peakTarget === undefined ? "" : met ? "met" : "MISSED";
  return [
    name,
    `${Number(value.toPrecision(3))} ${unit}`,
    target === undefined ? "" : `≤ ${target}`,
    peak,
    verdict,
    note ?? "",
  ];
}

const rows = [["Job", "Measured", "Goal", "Peak memory", "", ""]];
for (const file of files) {
  console.error(`Running ${file}…`);
  const benchmark: Benchmark = (await import(join(import.meta.dir, file))).default;
  for await (const figure of benchmark(scratchFolder())) rows.push(rowOf(figure));
}
console.log(columns(rows));
