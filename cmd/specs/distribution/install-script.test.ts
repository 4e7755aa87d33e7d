import { afterAll, describe, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { fileOf, filesOf, sha256 } from "../../../lib/core/files.ts";
import { writeTarball } from "../../../scripts/release/tar.ts";
import { archiveOf, TARGETS } from "../../../scripts/release/targets.ts";
import { PROJECT, Scratch, type Tree } from "../harness.ts";

const served = new Map<string, string | Uint8Array>();
const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch({ url }) {
    const { pathname } = new URL(url);
    if (pathname.startsWith("/latest/"))
      return Response.redirect(pathname.replace("latest/download", "download/v2.0.0"));
    return new Response(served.get(pathname) ?? "Not Found", { status: served.has(pathname) ? 200 : 404 });
  },
});
afterAll(() => server.stop());

async function serve(version: string, { script = `echo ${version} $target`, sums = (text: string) => text } = {}) {
  let listed = "";
  for (const target of TARGETS) {
    const binary = fileOf(`#!/bin/sh\ntarget=${target.id}\n${script}\n`, true);
    const archive = await writeTarball(`skillz-${target.id}`, filesOf([[`skillz${target.suffix}`, binary]]));
    served.set(`/download/v${version}/${archiveOf(target)}`, archive);
    listed += `${sha256(archive)}  ${archiveOf(target)}\n`;
  }
  served.set(`/download/v${version}/SHA256SUMS`, sums(listed));
}

await serve("1.0.0");
await serve("2.0.0");
await serve("3.0.0", { sums: (text) => text.replace(/^\w+/gm, sha256("another file")) });
await serve("4.0.0", { sums: () => "" });
await serve("5.0.0", { script: "exit 126" });
await serve("6.0.0", { sums: (text) => text.replaceAll("\n", "\r\n").trim() });

const BASICS = ["sh", "tar", "gzip", "mktemp", "mkdir", "cp", "chmod", "mv", "rm", "cat", "grep"];
const firstOf = (...programs: string[]): string => programs.find((program) => Bun.which(program)) ?? "";
const [FETCHER, HASHER] = [firstOf("curl", "wget"), firstOf("sha256sum", "shasum")];

/** A machine whose PATH holds only these programs. */
function machine({ system = "Linux", cpu = "x86_64", programs = [FETCHER, HASHER], tree = {} as Tree } = {}) {
  const links = [...BASICS, ...programs].map((name) => [`tools/${name}`, { link: Bun.which(name) }]);
  const uname = { executable: `#!/bin/sh\n[ "$1" = -s ] && echo ${system} || echo ${cpu}\n` };
  const scratch = new Scratch({ ...Object.fromEntries(links), "tools/uname": uname, ...tree });
  const install = (args: string[], env = {}) =>
    scratch.start(
      [join(PROJECT, "install.sh"), ...args],
      { env: { PATH: scratch.path("tools"), SKILLZ_BASE_URL: server.url.href, ...env } },
      "/bin/sh",
    ).done;
  return { scratch, install };
}

describe.skipIf(process.platform === "win32" || !FETCHER || !HASHER)("install.sh", () => {
  test("installs the latest release in the home folder, and leaves nothing else", async () => {
    const { scratch, install } = machine();
    const binary = join(scratch.home, ".local/bin/skillz");
    expect(await install([])).toMatchObject({
      code: 0,
      stdout: `${binary}\n`,
      stderr: expect.stringContaining("PATH"),
    });
    expect(scratch.exec(binary, []).stdout).toBe("2.0.0 linux-x64\n");
    expect(scratch.list(scratch.home)).toEqual([".local/bin/skillz"]);
    expect(readdirSync(scratch.env.TMPDIR)).toEqual([]);
  });

  test("takes variables, and flags over them", async () => {
    const { scratch, install } = machine();
    const env = { SKILLZ_VERSION: "1.0.0", SKILLZ_INSTALL_DIR: "my tools" };
    await install([], env);
    expect(scratch.exec(scratch.path("my tools/skillz"), []).stdout).toStartWith("1.0.0");
    await install(["--version=v6.0.0", "--dir", "other"], env);
    expect(scratch.exec(scratch.path("other/skillz"), []).stdout).toStartWith("6.0.0");
  });

  test.skipIf(!Bun.which("wget") || !Bun.which("shasum"))("does with wget and shasum", async () => {
    const { install } = machine({ programs: ["wget", "shasum"] });
    expect([(await install([])).code, (await install(["--version", "3.0.0"])).code]).toEqual([0, 1]);
  });

  test.each([
    ["Linux", "aarch64", "linux-arm64"],
    ["Darwin", "arm64", "darwin-arm64"],
    ["Darwin", "x86_64", "darwin-x64"],
    ["MINGW64_NT-10.0", "x86_64", "windows-x64"],
  ])("picks the archive for %s on %s", async (system, cpu, id) => {
    expect((await machine({ system, cpu }).install([])).stderr).toContain(`2.0.0 ${id}`);
  });

  test.each([
    ["a wrong checksum", ["--version", "3.0.0"], 1, "checksum"],
    ["no checksum", ["--version", "4.0.0"], 1, "checksum"],
    ["a binary that does not run", ["--version", "5.0.0"], 1, "does not run"],
    ["an unknown version", ["--version", "9.0.0"], 1, "Could not download"],
    ["a path for a version", ["--version", "../v1.0.0"], 2, "not a version"],
    ["a flag with no value", ["--version"], 2, "needs a value"],
    ["an unknown flag", ["--prefix", "x"], 2, "Unknown argument --prefix"],
  ])("%s installs nothing", async (_, args, code, message) => {
    const { scratch, install } = machine({ tree: { "bin/skillz": "the old one" } });
    expect(await install(["--dir=bin", ...args])).toMatchObject({ code, stderr: expect.stringContaining(message) });
    expect([scratch.list("bin"), scratch.read("bin/skillz")]).toEqual([["skillz"], "the old one"]);
  });

  test("names what it lacks", async () => {
    const musl = { "tools/ldd": { executable: "#!/bin/sh\necho musl libc >&2; exit 1" } };
    expect((await machine({ tree: musl }).install([])).stderr).toContain("no skillz binary for linux-musl-x64");
    expect((await machine({ programs: [FETCHER] }).install([])).stderr).toContain("sha256sum or shasum");
    expect((await machine({ programs: [] }).install([], { LANG: "zh_CN.UTF-8" })).stderr).toContain("需要 curl");
    expect((await machine().install([], { SKILLZ_BASE_URL: "" })).stderr).toContain("--base-url");
  });
});
