// Fetches uv, and the packages that python.real.ts has it install.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

const folder = join(process.env.HOSTS ?? "", "python");

function pip(...args: string[]): void {
  const { status } = spawnSync("python3", ["-m", "pip", "--quiet", ...args], { stdio: "inherit" });
  if (status !== 0) process.exit(1);
}

if (!existsSync(join(folder, "bin/uv"))) pip("install", "--target", folder, "uv==0.14.0");
if (!existsSync(join(folder, "wheels"))) pip("download", "--dest", join(folder, "wheels"), "openpyxl==3.1.5");
