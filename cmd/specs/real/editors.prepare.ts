// Fetches the editors that editors.real.ts runs, about 700 MB.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { join } from "node:path";

const folder = join(process.env.HOSTS ?? "", "editors");
const PACKAGES = { nvim: "nvim=0.12.2", hx: "helix=25.07.1", "code-server": "code-server=4.114.0" };

function fail(message: string): never {
  console.error(message);
  process.exit(1);
}

if (!Bun.which("chromium")) fail("code-server is driven by Chromium. Install it: apt install chromium");
if (!Object.keys(PACKAGES).every((program) => existsSync(join(folder, "bin", program)))) {
  if (!Bun.which("micromamba")) fail("The editors come from conda-forge, which takes micromamba.");
  const args = ["create", "--yes", "--quiet", "--prefix", folder, "--channel", "conda-forge"];
  process.exit(spawnSync("micromamba", [...args, ...Object.values(PACKAGES)], { stdio: "inherit" }).status ?? 1);
}
