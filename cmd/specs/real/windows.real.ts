// The journey of an author and of a team on Windows, with the released form of skillz under Wine. The steps of each
// group build on one another.
import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { shell, skillFolderOf } from "../../../lib/eval/run/fixtures/agent.ts";
import { LOCK_AUDIT } from "../../../lib/eval/run/fixtures/realistic.ts";
import { startMock } from "../../../lib/model/fixtures/mock.ts";
import { wineFolders } from "../../../scripts/real/wine.ts";
import { type Result, Scratch, skillText, waitFor } from "../harness.ts";
import { Upstream } from "../upstream.ts";
import { EXE, USER, Windows } from "./wine.ts";

const windows = new Windows();
const WORK = `${USER}/my projects`;

function passed(result: Result): Result {
  if (result.code !== 0) throw new Error(`Exit code ${result.code}:\n${result.output}`);
  return result;
}

/** Runs lines of cmd.exe in a folder of WORK, and fails unless they pass. */
const inFolder = (folder: string) => async (line: string) =>
  passed(await windows.cmd(line, { cwd: `${WORK}/${folder}` }));
const skillz = `"${EXE}"`;

const text = (first: string, last: string) => skillText("tea", `${first}\n\nWait.\n\n${last}\n`);
const upstream = new Upstream({
  "skills/tea/SKILL.md": text("Boil.", "Pour."),
  "skills/tea/scripts/brew.sh": { executable: "#!/bin/sh\necho brewed\n" },
});

/** Commits a folder on Linux, and clones it into WORK with the line ends that Git for Windows gives by default. */
async function cloneOnWindows(folder: string, name: string): Promise<void> {
  for (const args of [["init"], ["add", "--all"], ["commit", "--message=Add"]]) upstream.git("-C", folder, ...args);
  upstream.git("clone", "--bare", folder, upstream.path(`${name}.git`));
  await inFolder(".")(`git clone -c core.autocrlf=true git://127.0.0.1/${name}.git`);
}

beforeAll(async () => {
  const serve = ["daemon", "--listen=127.0.0.1", "--export-all", "--verbose", `--base-path=${upstream.dir}`];
  const daemon = upstream.start(serve, {}, "git");
  await waitFor("git daemon", () => daemon.output().includes("Ready"));
  await windows.write({ [`${WORK}/.keep`]: "" }).boot();
});
afterAll(() => windows.shutDown());

test("the current folder and TEMP have 8.3 names", async () => {
  const { stdout } = await inFolder(".")("cd & echo %TEMP%");
  expect(stdout).toMatch(/^C:\\\w+~\w+\\\w+~\w+ *\r\nC:\\\w+~\w+\\Temp\r\n$/);
});

test("npm makes a skillz.cmd that passes on arguments and the exit code", async () => {
  await inFolder(".")('call npm rebuild --global --prefix "C:\\npm global" --offline');
  expect(await windows.cmd('call skillz lint "no such & skill"')).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('"no such & skill"'),
  });
});

test("skillz.cmd serves an editor, under the URIs that VS Code sends", async () => {
  const { outputs } = await Bun.build({ entrypoints: [join(import.meta.dir, "open-in-editor.ts")], target: "node" });
  windows.write({
    "editor.mjs": await outputs[0].text(),
    [`${WORK}/edited/.skillkitrc.json`]: "{}",
    [`${WORK}/edited/skills/tea/SKILL.md`]: skillText("tea"),
    "skill.txt": skillText("tea", "See [it](gone.md).\n").replaceAll("\n", "\r\n"),
    "config.txt": "{",
  });
  for (const [file, text, code] of [
    ["skills\\tea\\SKILL.md", "skill.txt", "ref-missing"],
    [".skillkitrc.json", "config.txt", "bad_config"],
  ]) {
    const { sent, published } = (await inFolder("edited")(`node C:\\editor.mjs ${file} C:\\${text}`)).json;
    expect(published).toMatchObject({ uri: sent, diagnostics: [{ code }] });
  }
});

test("a Chinese system gets Chinese", async () => {
  expect((await windows.cmd(`${skillz} list`, { language: "zh_CN" })).output).toMatch(/\p{Script=Han}/u);
});

test("a task runs in cmd.exe, which the model is told, and reaches its canned replies", async () => {
  using mock = await startMock((request) => {
    const script = `node "${skillFolderOf(request)}/scripts/audit.mjs" left-pad`;
    // Node under Wine cannot write to a pipe.
    return request.history[0] ? { text: request.history[0].result } : shell(`${script} > out.txt 2>&1 & type out.txt`);
  });
  windows.write(Object.fromEntries(Object.entries(LOCK_AUDIT).map(([path, text]) => [`${WORK}/${path}`, text])));
  const variables = Object.entries(mock.env).map(([name, value]) => `set ${name}=${value}`);
  await inFolder("lock-audit")([...variables, `${skillz} run --no-sandbox`].join("\r\n"));
  expect(mock.requests[0]?.system).toContain("Commands run in cmd.exe.");
});

describe("an author", () => {
  const [inKit, kit] = [inFolder("kit"), `${WORK}/kit`];
  const [tea, zip] = ["packages/skills/tea", "packages/skills/tea/dist/tea.zip"];
  const linux = new Scratch();
  const onLinux = (...args: string[]) => passed(linux.run(args, { cwd: "kit" }));

  test("gets the same zip as on Linux from init, new, lint, build and pack", async () => {
    passed(linux.run(["init", "kit"]));
    onLinux("new", "tea");
    onLinux("build");
    await inFolder(".")(`${skillz} init kit`);
    for (const command of ["new tea", "lint --strict", "build"]) await inKit(`${skillz} ${command}`);
    expect(windows.bytes(`${kit}/${zip}`)).toEqual(linux.bytes(`kit/${zip}`));
    windows.remove(`${kit}/${zip}`);
    await inKit(`${skillz} pack`);
    expect(windows.bytes(`${kit}/${zip}`)).toEqual(linux.bytes(`kit/${zip}`));
  });

  test("gets that zip from a checkout too", async () => {
    await cloneOnWindows(linux.path("kit"), "checkout");
    await inFolder("checkout")(`${skillz} build`);
    expect(windows.bytes(`${WORK}/checkout/${zip}`)).toEqual(linux.bytes(`kit/${zip}`));
  });

  test("runs the tests on Node, also behind a node.cmd, and without one", async () => {
    windows.write({ "shims/node.cmd": '@"C:\\Program Files\\nodejs\\node.exe" %*\r\n' });
    for (const path of ["%PATH%", "C:\\shims"])
      expect((await inKit(`set "PATH=" & set "Path=${path}" & ${skillz} test --no-color`)).output).toContain(" pass 1");
    expect((await inKit(`set "PATH=C:\\windows" & ${skillz} test`)).output).toContain("1 pass");
  });

  test("installs the skill, whose script runs, and which is not stale", async () => {
    await inKit(`${skillz} install tea`);
    const { json } = await inKit('node .claude\\skills\\tea\\scripts\\main.mjs hello --message "a b"');
    expect(json).toEqual({ ok: true, echo: "a b" });
    expect((await inKit(`${skillz} status`)).output).toContain("Nothing is edited, missing or stale");
  });

  test("publishes what Linux calls current", async () => {
    await inKit(`${skillz} publish`);
    cpSync(windows.path(kit), linux.path("kit"), { recursive: true, filter: (path) => !path.endsWith("dist") });
    onLinux("publish", "--check");
  });

  test("keeps versions in the store, which an MCP client edits through skillz.cmd", async () => {
    await inKit(`${skillz} store save tea --store "C:\\my store.db"`);
    const { outputs } = await Bun.build({ entrypoints: [join(import.meta.dir, "call-tool.ts")], target: "node" });
    const edit = { id: "tea", path: "SKILL.md", old_text: "# tea", new_text: "# 茶" };
    windows.write({
      "client.mjs": await outputs[0].text(),
      "call.json": JSON.stringify({ name: "skill_edit", arguments: edit }),
    });
    await inKit('node C:\\client.mjs C:\\call.json skillz mcp --store "C:\\my store.db"');
    await inKit(`${skillz} store export tea exported --store "C:\\my store.db"`);
    expect(windows.read(`${kit}/exported/SKILL.md`)).toContain("# 茶");
  });

  test("builds the same script from sources with CRLF", async () => {
    for (const path of windows.list(`${kit}/${tea}`).filter((file) => !file.startsWith("dist/"))) {
      const place = `${kit}/${tea}/${path}`;
      windows.write({ [place]: windows.read(place).replaceAll("\n", "\r\n") });
    }
    for (const command of ["lint --strict", "build", "publish --check"]) await inKit(`${skillz} ${command}`);
    const script = `${tea}/dist/tea/scripts/main.mjs`;
    expect(windows.read(`${kit}/${script}`)).toBe(linux.read(`kit/${script}`));
  });

  test("keeps a file whose name changes only in letter case", async () => {
    windows.write({ [`${kit}/${tea}/references/API.md`]: "Grams.\n" });
    await inKit(`${skillz} build`);
    windows.remove(`${kit}/${tea}/references/API.md`);
    windows.write({ [`${kit}/${tea}/references/api.md`]: "Grams.\n" });
    await inKit(`${skillz} build`);
    expect(windows.list(`${kit}/${tea}/dist/tea/references`)).toContain("api.md");
  });
});

describe("a team", () => {
  const [inApp, app] = [inFolder("app"), `${WORK}/app`];
  const linux = upstream.project();
  const SOURCE = "git://127.0.0.1/acme/kit.git";
  const LOCK = "skillz.lock.json";

  test("installs from Git, and writes the lock that Linux does", async () => {
    windows.write({ [`${app}/.keep`]: "" });
    await inApp(`${skillz} install ${SOURCE}`);
    passed(linux.run(["install", SOURCE]));
    expect(windows.read(`${app}/${LOCK}`)).toBe(linux.read(LOCK));
  });

  test("restores with a secret beside the skill's files", async () => {
    windows.write({ [`${app}/.agents/skills/tea/.env`]: "KEY=1\n" });
    expect((await inApp(`${skillz} install`)).stdout).toContain("up to date");
  });

  test("takes a checkout with CRLF for no edit, and merges a real one", async () => {
    await cloneOnWindows(linux.dir, "clone");
    const [inClone, entry] = [inFolder("clone"), `${WORK}/clone/.claude/skills/tea/SKILL.md`];
    expect(windows.read(entry)).toContain("\r\n");
    await inClone(`${skillz} status`);

    windows.write({ [entry]: windows.read(entry).replace("Pour.", "Pour slowly.") });
    upstream.commit({ "skills/tea/SKILL.md": text("Boil water.", "Pour.") });
    await inClone(`${skillz} update`);
    for (const folder of [".agents", ".claude"]) {
      const merged = windows.read(`${WORK}/clone/${folder}/skills/tea/SKILL.md`);
      expect(merged.replaceAll("\r\n", "\n")).toBe(text("Boil water.", "Pour slowly."));
    }
  });

  test("installs from a site, with four runs at once", async () => {
    const site = new Scratch({ "skills/cup/SKILL.md": skillText("cup") });
    passed(site.run(["publish", "--site", "public"]));
    const fetch = ({ url }: Request) => new Response(Bun.file(site.path(`public${new URL(url).pathname}`)));
    using server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch });
    await Promise.all([1, 2, 3, 4].map(() => inApp(`${skillz} install ${server.url.origin}`)));
    expect(Object.keys(JSON.parse(windows.read(`${app}/${LOCK}`)).skills)).toEqual(["cup", "tea"]);
    expect(windows.list(app).filter((path) => path.includes("skillz-tmp"))).toEqual([]);
  });

  test("runs no git.exe that lies among the files it reads", async () => {
    const node = `${wineFolders(process.env.HOSTS ?? "").node}/node.exe`;
    windows.write({ [`${WORK}/stranger/skills/tea/SKILL.md`]: text("Boil.", "Pour.") });
    // Node stands in for it, and would refuse the arguments that are meant for git.
    cpSync(node, windows.path(`${WORK}/stranger/git.exe`));
    await inFolder(".")(
      "git init stranger && git -C stranger -c user.name=A -c user.email=a@b commit --allow-empty -m A",
    );
    await inFolder("stranger")(`${skillz} lint --since HEAD`);
  });
});
