// Runs a command where an agent can do no harm: with loopback as its only network, and nothing of the user's.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";

export interface Jail {
  readonly cwd: string;
  /** Shown read-only, beside the system's own folders. */
  readonly visible: readonly string[];
  readonly writable?: readonly string[];
  /** They lead the PATH. */
  readonly programFolders: readonly string[];
  readonly env: Readonly<Record<string, string>>;
}

/** Copilot CLI does not start without root certificates, even for plain HTTP. */
const SYSTEM_FOLDERS = ["/usr", "/bin", "/lib", "/lib64", "/etc/alternatives", "/etc/ssl/certs"];
const AGENT_CLIENT = /^(?:claude|codex|gemini|copilot|opencode|pi|openclaw|cursor|agent|code)(?:-|$)/;
const HOME = "/home/tester";

/** Stands in for /usr/bin on the PATH, so that no test can start an agent that this computer has of its own. */
function linkSystemPrograms(folder: string): void {
  mkdirSync(folder);
  for (const name of readdirSync("/usr/bin")) {
    if (!AGENT_CLIENT.test(name)) symlinkSync(join("/usr/bin", name), join(folder, name));
  }
}

/** Gives the command's exit code. */
export function runInJail(command: readonly string[], jail: Jail): number {
  const { cwd, visible, writable = [], programFolders, env } = jail;
  const setup = mkdtempSync(join(tmpdir(), "skillz-jail-"));
  try {
    const { uid, gid } = userInfo();
    linkSystemPrograms(join(setup, "bin"));
    writeFileSync(join(setup, "passwd"), `tester:x:${uid}:${gid}::${HOME}:/bin/bash\n`);
    writeFileSync(join(setup, "hosts"), "127.0.0.1 localhost\n");
    const variables = { ...env, HOME, PATH: [...programFolders, "/system"].join(":"), LANG: "C.UTF-8" };
    const args = [
      ["--unshare-all", "--die-with-parent", "--new-session", "--clearenv"],
      ["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--dir", HOME],
      ...SYSTEM_FOLDERS.map((path) => ["--ro-bind-try", path, path]),
      ...visible.map((path) => ["--ro-bind", path, path]),
      ...writable.map((path) => ["--bind", path, path]),
      ...["passwd", "hosts"].map((name) => ["--ro-bind", join(setup, name), join("/etc", name)]),
      ["--ro-bind", join(setup, "bin"), "/system", "--chdir", cwd],
      ...Object.entries(variables).map(([name, value]) => ["--setenv", name, value]),
    ];
    return spawnSync("bwrap", [...args.flat(), ...command], { stdio: ["ignore", "inherit", "inherit"] }).status ?? 1;
  } finally {
    rmSync(setup, { recursive: true });
  }
}
