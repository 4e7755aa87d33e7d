import { beforeAll, describe, expect, test } from "bun:test";
import { linkSync, readdirSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../../lib/core/files.ts";
import { version } from "../../../package.json";
import { RELEASES } from "../../../scripts/release/address.ts";
import { PROJECT, type Running, Scratch, waitFor } from "../harness.ts";
import { expectFirstSkill, expectLibrary, NPM_ENV, run, SKILL, SLOW_TESTS_OFF } from "./journey.ts";

const HOST = `${process.platform}-${process.arch}`;
const release = new Scratch();
const file = (name: string): string => release.path("out", name);

const makeRelease = (scratch: Scratch, targets: string[], env = {}) =>
  run(
    scratch,
    [process.execPath, join(PROJECT, "scripts/release/main.ts"), "--out=out", ...targets.map((id) => `--target=${id}`)],
    { env: { ...NPM_ENV, ...env } },
  );

const mapsOf = ({ child }: Running): string => readFileSync(`/proc/${child.pid}/maps`, "utf8");

async function expectRebuild(scratch: Scratch, dev: Running): Promise<void> {
  await waitFor(dev.output, () => dev.output().includes("Watching"), 100_000);
  // Without its addon, dev would go on with fs.watch.
  expect(mapsOf(dev)).toContain(".node");
  scratch.write({ [`${SKILL}/src/main.ts`]: 'console.log("rebuilt on change");\n' });
  const script = `${SKILL}/dist/daily-report/scripts/main.mjs`;
  await waitFor(dev.output, () => scratch.read(script).includes("rebuilt on change"), 100_000);
  expect((await dev.stop()).code).toBe(0);
}

describe.skipIf(SLOW_TESTS_OFF || process.platform !== "linux")("a release", () => {
  beforeAll(() => makeRelease(release, [...new Set([HOST, "linux-arm64"])]), 300_000);

  test("SHA256SUMS lists every other file", async () => {
    const { stdout } = await run(release, ["sha256sum", "--check", "SHA256SUMS"], { cwd: "out" });
    const others = release.list("out").filter((name) => name !== "SHA256SUMS");
    expect(stdout).toBe(others.map((name) => `${name}: OK\n`).join(""));
  });

  test("comes out the same in another folder and time zone", async () => {
    const again = new Scratch();
    await makeRelease(again, [HOST], { TZ: "Asia/Shanghai" });
    const archives = again.list("out").filter((name) => /(?:gz|vsix)$/.test(name));
    expect(archives).toHaveLength(5);
    const sums = (scratch: Scratch) => archives.map((name) => [name, sha256(scratch.bytes(`out/${name}`))]);
    expect(sums(again)).toEqual(sums(release));
  });

  test("the notices name what the binary holds, and not the tools that made it", () => {
    const names = release.read("out/THIRD_PARTY_NOTICES.txt").match(/(?<=^={80}\n)\S+/gm);
    const held = ["Bun", "@types/node", "undici-types", "@parcel/watcher", "yaml", "openai", "zod"];
    expect(names).toEqual(expect.arrayContaining(held));
    expect(names).not.toContain("typescript");
  });

  test.skipIf(!Bun.which("ruby"))("the formula is Ruby, with each archive's address and checksum", async () => {
    await run(release, ["ruby", "-c", file("skillz.rb")]);
    const archive = "skillz-linux-arm64.tar.gz";
    expect(release.read(file("skillz.rb"))).toContain(
      `url "${RELEASES}/download/v${version}/${archive}"\n      sha256 "${sha256(release.bytes(file(archive)))}"`,
    );
  });

  test("its install script installs a binary that builds and watches", async () => {
    const fetch = ({ url }: Request) => new Response(Bun.file(file(url.split("/").at(-1))));
    await using server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch });
    const scratch = new Scratch();
    expect(release.read(file("install.sh"))).toContain(`default_base_url='${RELEASES}'`);
    const skillz = (await run(scratch, ["sh", file("install.sh"), "--base-url", server.url.href])).stdout.trim();
    await expectFirstSkill(scratch, [skillz]);
    await expectRebuild(scratch, scratch.start(["dev"], { cwd: "demo" }, skillz));
  });

  test.skipIf(!Bun.which("qemu-aarch64"))(
    "the arm64 binary builds and watches under qemu",
    async () => {
      const scratch = new Scratch();
      await run(scratch, ["tar", "-xzf", file("skillz-linux-arm64.tar.gz"), "--strip-components=1"]);
      const qemu = ["qemu-aarch64", "-L", "/usr/aarch64-linux-gnu"];
      await expectFirstSkill(scratch, [...qemu, scratch.path("skillz")]);
      // dev runs its own file again, which this kernel cannot. So once it is loaded, a script takes the file's place.
      const self = scratch.path("self");
      linkSync(scratch.path("skillz"), self);
      scratch.write({ again: { executable: `#!/bin/sh\nexec ${qemu.join(" ")} "${scratch.path("skillz")}" "$@"` } });
      const dev = scratch.start([...qemu.slice(1), self, "dev"], { cwd: "demo" }, qemu[0]);
      await waitFor("qemu to load the binary", () => mapsOf(dev).includes(self));
      renameSync(scratch.path("again"), self);
      await expectRebuild(scratch, dev);
    },
    300_000,
  );

  test.each([
    ["on", "--ignore-scripts=false", "\x7fELF"],
    ["off", "--ignore-scripts", "#!/u"],
  ])("the npm packages work with scripts %s", async (_, flag, start) => {
    const scratch = new Scratch({ "package.json": "{}" });
    const tarballs = [`agent-skillz-${version}.tgz`, `agent-skillz-${HOST}-${version}.tgz`].map(file);
    // Offline and with an empty cache: they need nothing but each other.
    await run(scratch, ["npm", "install", "--offline", flag, ...tarballs]);
    const packages = readdirSync(scratch.path("node_modules")).filter((name) => !name.startsWith("."));
    expect(packages.sort()).toEqual(["agent-skillz", `agent-skillz-${HOST}`]);
    expect(scratch.bytes("node_modules/.bin/skillz").toString("latin1", 0, 4)).toBe(start);
    await expectFirstSkill(scratch, [scratch.path("node_modules/.bin/skillz")]);
    await expectLibrary(scratch);
  });

  test("the library alone installs as one package of under 5 MB", async () => {
    const scratch = new Scratch({ "package.json": "{}" });
    await run(scratch, [
      "npm",
      "install",
      "--offline",
      `agent-skillz@file:${file(`agent-skillz-library-${version}.tgz`)}`,
    ]);
    expect(readdirSync(scratch.path("node_modules")).filter((name) => !name.startsWith("."))).toEqual(["agent-skillz"]);
    expect(Number.parseInt((await run(scratch, ["du", "-sk", "node_modules"])).stdout, 10)).toBeLessThan(4800);
    await expectLibrary(scratch);
  });
});

test.skipIf(!Bun.which("actionlint"))("the workflows pass actionlint", async () => {
  const workflows = ["ci.yml", "release.yml"].map((name) => join(PROJECT, ".github/workflows", name));
  expect((await run(release, ["actionlint", ...workflows])).output).toBe("");
});
