// Needs the agents that `npm run test:real` installs. SKILLZ_BENCH_AGENTS may name some, with commas.
import { existsSync, readFileSync, realpathSync } from "node:fs";
import { join } from "node:path";
import { DRIVERS } from "../../lib/agent/cli/drivers.ts";
import { PROJECT } from "../project.ts";
import { AGENTS_FOLDER, programFolders } from "../real/agents.ts";
import { runInJail } from "../real/jail.ts";
import type { Figure } from "./measure.ts";

export default function* (folder: string): Iterable<Figure> {
  if (!existsSync(AGENTS_FOLDER)) return console.error("Skipped: npm run test:real has not installed the agents.");
  for (const host of process.env.SKILLZ_BENCH_AGENTS?.split(",") ?? DRIVERS.map((driver) => driver.host)) {
    const file = join(folder, `${host}.json`);
    const code = runInJail([process.execPath, join(import.meta.dir, "agent-race.ts"), host, file], {
      cwd: PROJECT,
      visible: [PROJECT, realpathSync(join(PROJECT, "node_modules")), process.execPath, AGENTS_FOLDER],
      writable: [folder],
      programFolders: programFolders(AGENTS_FOLDER),
      env: { SKILLZ_TEST_JAIL: "1" },
    });
    if (code !== 0) throw new Error(`${host} could not be measured.`);
    yield* JSON.parse(readFileSync(file, "utf8")) as Figure[];
  }
}
