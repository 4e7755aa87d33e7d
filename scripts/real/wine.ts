// Installs Wine 10, with Windows builds of Node and Git. Nothing goes into the system: Debian's packages are unpacked
// into a folder, which bubblewrap then shows as the root. Debian 12's own Wine 8 cannot run Bun.
import { execFileSync } from "node:child_process";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";

const SUITE = "trixie";
const WINE_PACKAGES = ["wine", "wine64", "dash", "coreutils", "base-files", "libc-bin"];
const COMPILER_PACKAGES = ["gcc-mingw-w64-x86-64-win32", "libz-mingw-w64-dev", "make", "sed", "grep", "findutils"];
const NODE_VERSION = "22.22.2";
const TARGET = "x86_64-w64-mingw32";

export function wineFolders(hosts: string): Readonly<Record<"root" | "node" | "git", string>> {
  return { root: join(hosts, "wine/root"), node: join(hosts, "wine/node"), git: join(hosts, "wine/git") };
}

function run(program: string, args: readonly string[], cwd?: string): void {
  execFileSync(program, args, { cwd, stdio: ["ignore", "ignore", "inherit"] });
}

/** A folder gets its name only once it is whole. */
function makeOnce(folder: string, make: (draft: string, work: string) => void): void {
  if (existsSync(folder)) return;
  console.error(`Installing ${folder}`);
  const work = `${folder}.work`;
  rmSync(work, { recursive: true, force: true });
  mkdirSync(work, { recursive: true });
  make(join(work, "draft"), work);
  renameSync(join(work, "draft"), folder);
  rmSync(work, { recursive: true });
}

/** Gives an apt-get with lists of its own in `work`, which takes no package for installed. */
function privateApt(work: string): (...args: string[]) => void {
  const query = ["indextargets", "--format", "$(REPO_URI)", "Origin: Debian", "Label: Debian"];
  const [mirror] = execFileSync("apt-get", query, { encoding: "utf8" }).split("\n");
  if (!mirror) throw new Error("Wine comes from this computer's Debian mirror. On Debian, run apt-get update first.");
  for (const folder of ["lists/partial", "archives/partial"]) mkdirSync(join(work, folder), { recursive: true });
  const entry = `[signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] ${mirror} ${SUITE} main`;
  writeFileSync(join(work, "sources.list"), `deb ${entry}\ndeb-src ${entry}\n`);
  writeFileSync(join(work, "status"), "");
  const settings = [
    ...[`Dir::Etc::SourceList=${work}/sources.list`, "Dir::Etc::SourceParts=-"],
    ...[`Dir::State=${work}`, `Dir::State::status=${work}/status`, `Dir::Cache=${work}`],
  ];
  const apt = (...args: string[]): void =>
    run("apt-get", [...settings.flatMap((setting) => ["-o", setting]), "--quiet", "--yes", ...args], work);
  apt("update");
  return apt;
}

function unpackRoot(root: string, work: string): void {
  privateApt(work)("install", "--download-only", "--no-install-recommends", ...WINE_PACKAGES, ...COMPILER_PACKAGES);
  for (const name of readdirSync(join(work, "archives")).filter((file) => file.endsWith(".deb")))
    run("dpkg-deb", ["--extract", join(work, "archives", name), root]);
  // What the install script of libwine does: it marks MinGW's zlib as a library of Wine's own.
  const zlib = readFileSync(join(root, "usr", TARGET, "lib/zlib1.dll"));
  zlib.fill(0, 64, 96).write("Wine builtin DLL", 64);
  writeFileSync(join(root, "usr/lib/x86_64-linux-gnu/wine/x86_64-windows/zlib1.dll"), zlib);
  // Wine takes the language of Windows from a locale's name, if that locale exists.
  symlinkSync("C.utf8", join(root, "usr/lib/locale/zh_CN.utf8"));
}

/** Debian has no Git for Windows, so its source is compiled. Without curl and a shell, that Git speaks only git://. */
function compileGit(root: string, out: string, work: string): void {
  privateApt(work)("source", "--download-only", "git");
  const tarball = readdirSync(work).find((name) => /^git_.*\.orig\.tar\.\w+$/.test(name)) ?? "";
  run("tar", ["--extract", "--strip-components=1", "--file", tarball], work);
  const jail = ["--unshare-all", "--ro-bind", root, "/", "--dev", "/dev", "--tmpfs", "/tmp", "--bind", work, "/home"];
  const settings = [
    ...[
      "uname_S=MINGW",
      "MSYSTEM=MINGW64",
      "CFLAGS=-O0 -w -std=gnu11",
      "LDFLAGS=-static",
      "USE_LIBPCRE=",
      "USE_GETTEXT_SCHEME=",
    ],
    ...[`CC=${TARGET}-gcc-win32`, `AR=${TARGET}-ar`, `RC=${TARGET}-windres -O coff --preprocessor=${TARGET}-cpp-win32`],
    ...["CURL", "OPENSSL", "GETTEXT", "ICONV", "EXPAT"].map((library) => `NO_${library}=1`),
  ];
  const make = ["/usr/bin/make", "--silent", "--directory=/home", `--jobs=${availableParallelism()}`, "git.exe"];
  run("bwrap", [...jail, "--clearenv", "--setenv", "PATH", "/usr/bin", ...make, ...settings]);
  cpSync(join(work, "git.exe"), join(out, "git.exe"));
}

/** Adds only what the folder lacks. All of it comes to about 1.5 GB. */
export function installWine(hosts: string): void {
  if (process.arch !== "x64" || !Bun.which("apt-get") || !Bun.which("micromamba"))
    throw new Error("The Windows tests need Debian on x64, and micromamba to get Node for Windows.");
  const { root, node, git } = wineFolders(hosts);
  makeOnce(root, unpackRoot);
  makeOnce(node, (draft) => {
    const source = ["--channel", "conda-forge", "--platform", "win-64"];
    run("env", [
      "CONDA_OVERRIDE_WIN=10",
      "micromamba",
      "create",
      "--yes",
      "--prefix",
      draft,
      ...source,
      `nodejs=${NODE_VERSION}`,
    ]);
  });
  makeOnce(git, (draft, work) => compileGit(root, draft, work));
}
