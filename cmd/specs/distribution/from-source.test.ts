import { beforeAll, describe, expect, test } from "bun:test";
import { cpSync, existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { version } from "../../../package.json";
import { PROJECT, Scratch } from "../harness.ts";
import { expectFirstSkill, expectLibrary, NPM_ENV, run, SLOW_TESTS_OFF } from "./journey.ts";

const clone = new Scratch();
const GIT_URL = `git+${pathToFileURL(clone.path("skillz"))}`;
const TARBALL = clone.path(`agent-skillz-${version}.tgz`);
const INSTALLED = "prefix/lib/node_modules/agent-skillz";

async function install(...args: string[]): Promise<Scratch> {
  const scratch = new Scratch({ "package.json": "{}" });
  await run(scratch, ["npm", "install", "--prefer-offline", "--no-audit", ...args], { env: NPM_ENV });
  return scratch;
}

const installGlobally = (...args: string[]): Promise<Scratch> => install("--global", "--prefix=prefix", ...args);

describe.skipIf(SLOW_TESTS_OFF)("installed from source", () => {
  // As a fresh clone would be, were the changes in this checkout committed.
  beforeAll(async () => {
    const listed = await run(clone, [
      "git",
      "-C",
      PROJECT,
      "ls-files",
      "-z",
      "--cached",
      "--others",
      "--exclude-standard",
    ]);
    for (const path of listed.stdout.split("\0").filter((path) => path && existsSync(join(PROJECT, path)))) {
      cpSync(join(PROJECT, path), clone.path("skillz", path));
    }
    const git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.invalid"];
    for (const args of [["init"], ["add", "."], ["commit", "-m", "Sources"]]) {
      await run(clone, [...git, ...args], { cwd: "skillz" });
    }
    await run(clone, ["npm", "pack", "--offline", "--pack-destination=.."], { cwd: "skillz" });
  }, 120_000);

  test("by a git URL", async () => {
    const scratch = await installGlobally(GIT_URL);
    await expectFirstSkill(scratch, [scratch.path("prefix/bin/skillz")]);
  });

  test("by a git URL with scripts off, where two first runs race", async () => {
    const scratch = await installGlobally("--ignore-scripts", GIT_URL);
    const skillz = scratch.path("prefix/bin/skillz");
    const runs = await Promise.all([run(scratch, [skillz, "--version"]), run(scratch, [skillz, "--version"])]);
    expect(runs.map(({ output }) => output)).toEqual([`${version}\n`, `${version}\n`]);
    expect(readdirSync(scratch.path(INSTALLED, "dist")).sort()).toEqual(["library", "skillz"]);
    await expectFirstSkill(scratch, [skillz]);
  });

  test.skipIf(!Bun.which("bwrap"))("by a tarball with scripts off, in a folder that is read-only", async () => {
    const scratch = await installGlobally("--ignore-scripts", TARBALL);
    const prefix = scratch.path("prefix");
    const readOnly = ["bwrap", "--dev-bind", "/", "/", "--ro-bind", prefix, prefix];
    await expectFirstSkill(scratch, [...readOnly, join(prefix, "bin/skillz")]);
    expect(scratch.list(join(scratch.home, ".cache/skillz/compiled"))).toContainEqual(expect.stringMatching(/skillz$/));
  });

  test("by a tarball in a project, where the first run also makes the library", async () => {
    const scratch = await install(TARBALL);
    await expectFirstSkill(scratch, [scratch.path("node_modules/.bin/skillz")]);
    await expectLibrary(scratch);
  });
});
