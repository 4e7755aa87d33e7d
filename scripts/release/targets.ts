export interface Target {
  /** As in the names of archives, and in install.sh. */
  readonly id: string;
  /** As Node names them. */
  readonly os: "linux" | "darwin" | "win32";
  readonly cpu: "x64" | "arm64";
  readonly compileTarget: Bun.Build.CompileTarget;
  readonly bunPackage: string;
  readonly watcherPackage: string;
  /** What the name of an executable ends in. */
  readonly suffix: "" | ".exe";
}

function targetOf(os: Target["os"], cpu: Target["cpu"]): Target {
  const system = os === "win32" ? "windows" : os;
  return {
    id: `${system}-${cpu}`,
    os,
    cpu,
    compileTarget: `bun-${system}-${cpu}`,
    bunPackage: `@oven/bun-${system}-${cpu === "arm64" ? "aarch64" : cpu}`,
    watcherPackage: `@parcel/watcher-${os}-${cpu}${os === "linux" ? "-glibc" : ""}`,
    suffix: os === "win32" ? ".exe" : "",
  };
}

export const TARGETS: readonly Target[] = [
  targetOf("linux", "x64"),
  targetOf("linux", "arm64"),
  targetOf("darwin", "x64"),
  targetOf("darwin", "arm64"),
  targetOf("win32", "x64"),
];

export const archiveOf = ({ id }: Target): string => `skillz-${id}.tar.gz`;
