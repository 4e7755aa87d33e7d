// Builds the example workspace with the compiled binary, and runs the result on plain Node.
import { join } from "node:path";
import { PROJECT } from "./project.ts";

const SCRIPT = "packages/skills/csv-profile/dist/csv-profile/scripts/main.mjs";
const PROGRAMS = { skillz: join(PROJECT, "dist/skillz"), node: "node" };

function run(program: keyof typeof PROGRAMS, ...args: string[]): void {
  console.log(`\n$ ${program} ${args.join(" ")}`);
  const { exitCode } = Bun.spawnSync([PROGRAMS[program], ...args], {
    cwd: join(PROJECT, "examples"),
    stdio: ["ignore", "inherit", "inherit"],
  });
  if (exitCode !== 0) process.exit(1);
}

run("skillz", "build");
run("skillz", "hosts");
run("node", SCRIPT, "profile", "--file", "orders.csv");
