import { existsSync, readdirSync } from "node:fs";
import { realPath } from "../../core/disk.ts";
import { isWithin } from "../../core/paths.ts";
import { runProcess } from "../../core/process.ts";
import type { Confinement, SandboxPolicy } from "./confinement.ts";

const PROGRAM_FOLDERS = [
  ...["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/var/cache/fontconfig"],
  ...["/nix/store", "/run/current-system/sw", "/gnu/store", "/home/linuxbrew/.linuxbrew"],
];
// The rest of /etc holds credentials: proxies, registries, host keys.
const HARMLESS_SETTINGS =
  /^(?:alternatives|ld[.-].*|passwd|group|nsswitch\.conf|localtime|os-release|mime\.types|magic|fonts|papersize|texmf|libreoffice|ImageMagick.*|java.*|perl|python.*|matplotlibrc)$/;

/** The root starts empty and gets only what is listed, so no folder or socket of the host shows by oversight. */
function bubblewrapArguments({ hidden, readable, links, writable, cwd, memoryFolderBytes }: SandboxPolicy): string[] {
  const size = memoryFolderBytes ? ["--size", String(memoryFolderBytes)] : [];
  const settings = readdirSync("/etc").filter((name) => HARMLESS_SETTINGS.test(name));
  const system = [...PROGRAM_FOLDERS, ...settings.map((name) => `/etc/${name}`)].filter((path) => existsSync(path));
  const below = (folders: readonly string[], path: string): boolean => folders.some((folder) => isWithin(folder, path));
  const masked = outermost(hidden.filter((folder) => below(system, folder) && !system.includes(folder)));
  const isAbsent = (path: string): boolean => !below(system, path) || below(masked, path);
  const added = outermost(readable.filter(isAbsent));
  return [
    // The command is process 1, so the kernel kills every other process when it ends.
    ...["--unshare-all", "--as-pid-1", "--die-with-parent", "--new-session", "--cap-drop", "ALL"],
    ...["--proc", "/proc", "--dev", "/dev"],
    ...["/tmp", "/dev/shm"].flatMap((path) => [...size, "--tmpfs", path]),
    ...system.flatMap((path) => ["--ro-bind", path, path]),
    ...masked.flatMap((path) => ["--tmpfs", path]),
    ...added.flatMap((path) => ["--ro-bind", path, path]),
    ...links
      .filter((link) => isAbsent(link) && !below(added, link))
      .flatMap((link) => ["--symlink", realPath(link), link]),
    ...writable.flatMap((path) => ["--bind", path, path]),
    ...[...masked, "/dev", "/"].flatMap((path) => ["--remount-ro", path]),
    ...["--chdir", cwd, "--"],
  ];
}

function outermost(paths: readonly string[]): string[] {
  return [...new Set(paths)].filter((path) => !paths.some((other) => other !== path && isWithin(other, path)));
}

export const BUBBLEWRAP: Confinement = {
  program: "bwrap",
  ownLoopback: true,
  arguments: bubblewrapArguments,
  // Ubuntu 22.04 has a bubblewrap from before --size.
  async limitsFolders(program) {
    const { output } = await runProcess({ program, env: {} }, ["--help"], { cwd: "/", capture: true });
    return output.includes("--size");
  },
  install: {
    en: "Install bubblewrap, for example with: sudo apt-get install bubblewrap.",
    zh: "请安装 bubblewrap，例如运行：sudo apt-get install bubblewrap。",
  },
  repair: {
    en: "It needs user namespaces. Ubuntu 24.04 allows them after: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0. A container has to be started with them allowed.",
    zh: "它需要用户命名空间。在 Ubuntu 24.04 上可运行 sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0 来开启；容器则需要在启动时允许。",
  },
};
