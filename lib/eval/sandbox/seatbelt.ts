import { resolveRealPath } from "../../core/disk.ts";
import { isWithin } from "../../core/paths.ts";
import type { Confinement, SandboxPolicy } from "./confinement.ts";

const PROGRAM_FOLDERS = [
  ...["/usr", "/bin", "/sbin", "/opt/homebrew", "/opt/local", "/nix/store", "/Applications/Xcode.app"],
  // Not /System itself: /System/Volumes/Data is another way to the users' files.
  ...["/System/Library", "/System/Cryptexes", "/System/Volumes/Preboot/Cryptexes"],
  ...["/Library/Apple", "/Library/Developer", "/Library/Frameworks", "/Library/Fonts"],
  ...["/private/etc/ssl", "/private/var/db/dyld", "/private/var/db/timezone", "/private/var/select"],
];

/** All is denied that is not listed, the network and every socket included. Of two rules, the later wins. */
const BASE = `(version 1)
(deny default)
(allow process-fork process-exec sysctl-read file-read-metadata ipc-posix-sem)
(allow signal process-info* (target same-sandbox))
(allow mach-lookup (global-name "com.apple.system.opendirectoryd.libinfo"))
(allow file-read* (literal "/") (literal "/dev/random") (literal "/dev/urandom") (literal "/dev/zero"))
(allow file-read* file-write-data (literal "/dev/null") (subpath "/dev/fd"))`;

function seatbeltArguments({ hidden, readable, writable, port }: SandboxPolicy): string[] {
  // Seatbelt matches real paths, and Xcode.app is often a link to one of several versions.
  const programs = [...new Set(PROGRAM_FOLDERS.flatMap((path) => [path, resolveRealPath(path)]))];
  const masked = hidden.filter((folder) => !programs.some((system) => isWithin(folder, system)));
  const rules = [
    ...programs.map((path) => ["allow file-read* file-map-executable", path]),
    ...masked.map((path) => ["deny file-read-data", path]),
    ...readable.map((path) => ["allow file-read-data file-read* file-map-executable", path]),
    ...writable.map((path) => ["allow file-read-data file-read* file-map-executable file-write*", path]),
  ];
  const network = port ? [`(allow network-outbound (remote ip "localhost:${port}"))`] : [];
  // Paths go in as parameters, so that no folder's name is read as part of the profile.
  const profile = [BASE, ...network, ...rules.map(([rule], index) => `(${rule} (subpath (param "P${index}")))`)].join(
    "\n",
  );
  return ["-p", profile, ...rules.map(([, path], index) => `-DP${index}=${path}`), "--"];
}

/** Given no template, the mktemp of macOS ignores TMPDIR for the user's own temporary folder, which is denied. */
const MKTEMP = `#!/bin/sh
flags= prefix=tmp
while getopts :dqut: flag; do
  case $flag in
    t) prefix=$OPTARG ;;
    [dqu]) flags="$flags -$flag" ;;
    *) exec /usr/bin/mktemp "$@" ;;
  esac
done
[ "$OPTIND" -gt $# ] || exec /usr/bin/mktemp "$@"
exec /usr/bin/mktemp $flags "$TMPDIR/$prefix.XXXXXXXXXX"
`;

export const SEATBELT: Confinement = {
  program: "sandbox-exec",
  ownLoopback: false,
  standIns: { mktemp: MKTEMP },
  arguments: seatbeltArguments,
  install: { en: "It comes with macOS: put /usr/bin on the PATH.", zh: "它随 macOS 提供：请把 /usr/bin 加入 PATH。" },
  repair: {
    en: "It cannot start inside another sandbox, such as an agent's: use a plain terminal.",
    zh: "它无法在另一个沙箱（例如智能体的沙箱）中启动：请改用普通终端。",
  },
};
