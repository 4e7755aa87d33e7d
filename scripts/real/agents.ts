// Installs the real agents, at the versions that lib/hosts describes.
import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join, resolve } from "node:path";
import { runInJail } from "./jail.ts";

export const AGENTS_FOLDER = resolve(process.env.HOSTS || join(homedir(), ".cache/skillz-hosts"));

const PACKAGES: Readonly<Record<string, string>> = {
  "@anthropic-ai/claude-code": "2.1.328",
  "@openai/codex": "0.177.3",
  "@google/gemini-cli": "0.72.0",
  "@github/copilot": "1.0.102",
  "opencode-ai": "1.19.5",
  "@earendil-works/pi-coding-agent": "1.10.0",
  openclaw: "2026.9.6",
};

/** Another installer of skills, whose results the tests compare. */
export const INSTALLER = { name: "skills", version: "1.7.4" };

/** OpenClaw and that installer refuse Node 20. */
export const NODE_PACKAGE = { name: `node-linux-${process.arch}`, version: "24.16.0" };

/** The launchers that install scripts would set up, and the ripgrep that OpenCode needs and Codex ships. */
const LAUNCHERS: Readonly<Record<string, string>> = {
  claude: `@anthropic-ai/claude-code-linux-${process.arch}/claude`,
  opencode: `opencode-linux-${process.arch}/bin/opencode`,
  rg: `@openai/codex-linux-${process.arch}/vendor/*/codex-path/rg`,
};

/** The folders of an installation that belong on the PATH. */
export function programFolders(folder: string): string[] {
  const nodes = ["node/bin", `node/node_modules/node-linux-${process.arch}/bin`];
  return [...nodes, "bin", "node_modules/.bin", "installer/node_modules/.bin"].map((path) => join(folder, path));
}

function installedVersion(folder: string, name: string): string | undefined {
  const manifest = join(folder, "node_modules", name, "package.json");
  return existsSync(manifest) ? JSON.parse(readFileSync(manifest, "utf8")).version : undefined;
}

function npmInstall(prefix: string, packages: readonly string[], PATH = process.env.PATH): void {
  console.error(`Installing ${packages.join(", ")} in ${prefix}`);
  const args = ["install", "--prefix", prefix, "--save-exact", "--ignore-scripts", "--no-audit", "--no-fund"];
  const { status } = spawnSync("npm", [...args, ...packages], { stdio: "inherit", env: { ...process.env, PATH } });
  if (status !== 0) throw new Error(`npm could not install ${packages.join(", ")}.`);
}

/** OpenClaw runs its own install scripts when it is first started, and the jail is the place for those. */
function setUpOpenClaw(folder: string): void {
  const writable = [join(folder, "node_modules/openclaw")];
  const jail = { cwd: folder, visible: [folder], writable, programFolders: programFolders(folder), env: {} };
  if (runInJail(["openclaw", "--version"], jail) !== 0) throw new Error("OpenClaw could not finish its installation.");
}

/** Adds only what the folder lacks. All of it comes to about 2 GB. */
export function installAgents(folder: string): void {
  mkdirSync(join(folder, "bin"), { recursive: true });
  const programs = programFolders(folder);
  if (!programs.some((path) => existsSync(join(path, "node")))) {
    npmInstall(join(folder, "node"), [`${NODE_PACKAGE.name}@${NODE_PACKAGE.version}`]);
  }
  const missing = Object.entries(PACKAGES)
    .filter(([name, version]) => installedVersion(folder, name) !== version)
    .map(([name, version]) => `${name}@${version}`);
  if (missing.length > 0) npmInstall(folder, missing, [...programs, process.env.PATH].join(delimiter));
  if (missing.some((name) => name.startsWith("openclaw@"))) setUpOpenClaw(folder);
  if (installedVersion(join(folder, "installer"), INSTALLER.name) !== INSTALLER.version) {
    npmInstall(join(folder, "installer"), [`${INSTALLER.name}@${INSTALLER.version}`]);
  }
  for (const [name, pattern] of Object.entries(LAUNCHERS)) {
    const link = join(folder, "bin", name);
    if (existsSync(link)) continue;
    const [program] = new Bun.Glob(pattern).scanSync({ cwd: join(folder, "node_modules") });
    if (!program) throw new Error(`No installed package holds ${pattern}.`);
    rmSync(link, { force: true });
    symlinkSync(join("..", "node_modules", program), link);
  }
}
