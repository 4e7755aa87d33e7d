import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { existsSync, readdirSync, realpathSync } from "node:fs";
import { createServer } from "node:net";
import { dirname, join } from "node:path";
import { Scratch, SYSTEM_NODE, waitFor } from "../../../cmd/specs/harness.ts";
import { fileOf, filesOf, textOf } from "../../core/files.ts";
import { HAS_BWRAP } from "./fixtures/programs.ts";
import { openSandbox, withoutSandbox } from "./sandbox.ts";
import { SEATBELT } from "./seatbelt.ts";
import { WorkFolder } from "./work-folder.ts";

const scratch = new Scratch({ "notes.txt": "project-marker", "../home/diary.txt": "home-marker" });
const around = { env: { ...scratch.env, ANTHROPIC_API_KEY: "key-marker" }, cwd: scratch.dir, projects: [] };
const contents = {
  inputs: filesOf([["in.txt", fileOf("input")]]),
  skill: { name: "demo", files: filesOf([["SKILL.md", fileOf("body")]]) },
};
const run = (sandbox, command, timeoutMs = 20_000) =>
  WorkFolder.with(sandbox, contents, (workFolder) => workFolder.run(command, { timeoutMs }));
const open = await withoutSandbox(around);

describe.skipIf(!HAS_BWRAP)("under bubblewrap", () => {
  let confined;
  const servers = [createServer((socket) => socket.end("reached")), createServer((socket) => socket.end("reached"))];
  const socketPath = scratch.path("../tmp/own.sock");
  beforeAll(async () => {
    confined = await openSandbox(around);
    await new Promise((done) => servers[0].listen(0, "127.0.0.1", done));
    await new Promise((done) => servers[1].listen(socketPath, done));
  });
  afterAll(() => servers.map((server) => server.close()));

  const connect = (address) =>
    `node -e 'net.connect(${address}).on("error", (e) => console.log(e.code)).pipe(process.stdout)'`;

  test.each([
    ["the home folder", () => `cat ${scratch.home}/diary.txt`, "home-marker", /No such file/],
    ["the project", () => `cat ${scratch.path("notes.txt")}`, "project-marker", /No such file/],
    ["the project through a link", () => `ln -s ${scratch.dir} l; cat l/notes.txt`, "project-marker", /No such file/],
    ["a server on loopback", () => connect(`${servers[0].address().port}, "127.0.0.1"`), "reached", /ECONNREFUSED/],
    ["a socket in the temporary folder", () => connect(`"${socketPath}"`), "reached", /ENOENT/],
    ["this process", () => `test -d /proc/${process.pid} && echo seen || echo unseen`, "seen\n", /unseen/],
  ])("%s is out of reach", async (_, probe, control, refusal) => {
    expect((await run(open, probe())).output).toBe(control);
    expect((await run(confined, probe())).output).toMatch(refusal);
  });

  test("only the folder takes writes", async () => {
    const probe = `echo x > out.txt; cat out.txt; echo x > ${scratch.path("planted")}; echo x >> ../skills/demo/SKILL.md; cat ../skills/demo/SKILL.md`;
    expect((await run(confined, probe)).output).toMatch(/^x\n.*No such file.*\n.*Read-only.*\nbody$/);
    expect(scratch.exists("planted")).toBe(false);
    expect((await run(open, probe)).output).toBe("x\nbodyx\n");
    expect(scratch.exists("planted")).toBe(true);
  });

  test("no process in it has anything of the user's environment", async () => {
    const { output } = await run(confined, "cat /proc/[0-9]*/environ | tr '\\0' '\\n' | cut -d= -f1 | sort -u");
    const names = output.split("\n").filter((name) => /^\w+$/.test(name) && !["PWD", "SHLVL", "_"].includes(name));
    expect(names).toEqual(["HOME", "LANG", "PATH", "TMPDIR"]);
  });

  test("a task's variables reach its command, and not the sandbox's own program", async () => {
    const env = { LD_PRELOAD: "absent.so", TEXT: "a 'b'\n$c" };
    const { output } = await WorkFolder.with(confined, { ...contents, env }, (workFolder) =>
      workFolder.run('printf %s "$TEXT"', { timeoutMs: 20_000 }),
    );
    // The loader complains once for each program that gets the variable.
    expect(output).toMatch(/^[^\n]*absent\.so[^\n]*\na 'b'\n\$c$/);
  });

  test.each([
    ["processes", "for n in $(seq 40); do (setsid sleep 60 &); done; sleep 60"],
    ["memory", "for n in 1 2 3; do { head -c 30000000 /dev/zero; sleep 60; } | tail & done; wait"],
  ])("a command is stopped where its processes together pass the limit of %s", async (limit, command) => {
    const limited = { ...confined, limits: { processes: 30, memoryBytes: 64 * 2 ** 20 } };
    expect((await run(limited, command, 50_000)).stopped).toBe(limit);
    expect((await run(limited, "sleep 0.3")).stopped).toBeUndefined();
  });

  test("the folders that lie in memory have a size, or take no files", async () => {
    const { output } = await run(
      confined,
      "df --output=size -BG /tmp /dev/shm | xargs; touch /dev/x; echo a >/dev/null",
    );
    const canSize = (await run(open, "bwrap --help")).output.includes("--size");
    expect(output).toMatch(new RegExp(`^1G-blocks ${canSize ? "1G 1G" : ".*"}\n.*Read-only.*\n$`));
  });

  test("a daemon ends with its command", async () => {
    await WorkFolder.with(confined, contents, async (workFolder) => {
      await workFolder.run(
        "setsid sh -c 'while :; do echo >> ticks; done' >/dev/null 2>&1 & until [ -s ticks ]; do :; done",
        { timeoutMs: 20_000 },
      );
      const size = workFolder.file("ticks").size;
      await Bun.sleep(100);
      expect(workFolder.file("ticks").size).toBe(size);
    });
  });

  test("a Node under the home folder starts behind its shim, and shows nothing beside it", async () => {
    const own = new Scratch({
      "../home/.local/share/diary.txt": "home-marker",
      "../home/.local/bin/tool": "home-marker",
    });
    const node = join(own.home, ".local/bin/node");
    own.exec("cp", [realpathSync(SYSTEM_NODE), node]);
    own.write({ "../home/shims/node": { executable: `#!/bin/sh\nexec "$HOME/.local/bin/node" "$@"\n` } });
    const env = { ...own.env, PATH: `${own.home}/shims:${dirname(Bun.which("bwrap"))}` };
    const sandbox = await openSandbox({ env, cwd: own.dir, projects: [] });
    expect((await run(sandbox, `node -p process.execPath; find ${own.home} -type f`)).output).toBe(
      `${node}\n${node}\n`,
    );
  });

  test.skipIf(!Bun.which("python3"))("a virtual environment in the project starts, with its packages", async () => {
    const own = new Scratch({ "lib/notes.txt": "project-marker" });
    expect(own.exec("python3", ["-m", "venv", "--without-pip", ".venv"]).code).toBe(0);
    const [version] = readdirSync(own.path(".venv/lib"));
    own.write({ [`.venv/lib/${version}/site-packages/installed.py`]: "import sqlite3, zlib; print('imported')" });
    const env = { ...own.env, PATH: `${own.path(".venv/bin")}:${own.env.PATH}` };
    const sandbox = await openSandbox({ env, cwd: own.dir, projects: [] });
    expect((await run(sandbox, `python -c 'import installed'; ls -A ${own.dir}`)).output).toBe("imported\n.venv\n");
  });

  test("a project among the system's folders is hidden too", async () => {
    const probe = "ls -A /usr/share | wc -l";
    const sandbox = await openSandbox({ ...around, projects: ["/usr/share"] });
    expect(Number((await run(confined, probe)).output)).toBeGreaterThan(0);
    expect(Number((await run(sandbox, probe)).output)).toBe(0);
  });

  test("a command is ended at its time limit", async () => {
    expect(await run(confined, "sleep 60", 300)).toMatchObject({ stopped: "time", code: 137 });
  });
});

describe.skipIf(process.platform !== "linux")("without a bwrap that works", () => {
  const failure = (tree) => {
    const own = new Scratch(tree);
    return openSandbox({ env: { ...own.env, PATH: own.dir }, cwd: own.dir, projects: [] }).catch((error) => error);
  };

  test("a missing one is named, with the package", async () => {
    const error = await failure({});
    expect(error).toMatchObject({ code: "no_sandbox", message: "No sandbox: bwrap is not installed." });
    expect(error.hint.en).toContain("apt-get install bubblewrap");
  });

  test("one that cannot start is quoted", async () => {
    const error = await failure({
      bwrap: { executable: "#!/bin/sh\necho 'bwrap: setting up uid map: Permission denied' >&2; exit 1" },
    });
    expect(error.message).toBe("No sandbox: bwrap cannot start here (bwrap: setting up uid map: Permission denied).");
    expect(error.hint.en).toContain("user namespaces");
  });
});

describe("a work folder", () => {
  test("keeps its file tools inside, whatever links a command has left", () =>
    WorkFolder.with(open, contents, async (workFolder) => {
      const diary = join(scratch.home, "diary.txt");
      const links = `ln -s ${diary} file; ln -s ${scratch.home} folder; ln -s ${scratch.home}/new dangling; ln -s in.txt near`;
      expect((await workFolder.run(`${links}; mkfifo pipe; cat file`, { timeoutMs: 20_000 })).output).toBe(
        "home-marker",
      );
      for (const path of [diary, "file", "folder/diary.txt", "folder/absent", "../../x", "../bin/node"]) {
        expect(() => workFolder.file(path)).toThrow("outside the working folder");
        expect(() => workFolder.write(path, "x")).toThrow("outside the working folder");
      }
      for (const path of [".", "../skills/demo/SKILL.md", "dangling/below"])
        expect(() => workFolder.write(path, "x")).toThrow();
      expect(() => workFolder.write("dangling", "x")).toThrow("outside the working folder");
      expect(existsSync(join(scratch.home, "new"))).toBe(false);
      expect(scratch.read(diary)).toBe("home-marker");
      expect(workFolder.file("pipe")).toBeUndefined();
      expect(["near", "../skills/demo/SKILL.md"].map((path) => textOf(workFolder.file(path)))).toEqual([
        "input",
        "body",
      ]);
    }));

  test("keeps both ends of a long output, and ends a flood", async () => {
    const { output, stopped } = await run(open, "seq 200000");
    expect(output).toMatch(/^1\n2\n[\d\n]+\[\d+ bytes left out\][\d\n]+200000\n$/);
    expect(stopped).toBeUndefined();
    expect(output.length).toBeLessThan(33_000);
    expect((await run(open, "yes")).stopped).toBe("output");
  });

  test("does not wait for a background job, and passes the exit code on", async () => {
    expect(await run(open, "sleep 60 & echo out; echo err >/dev/stderr; exit 3")).toMatchObject({
      code: 3,
      output: "out\nerr\n",
    });
  });

  test("is removed when it is interrupted, locked folders and all", async () => {
    const controller = new AbortController();
    let folder;
    const ended = WorkFolder.with(open, contents, (workFolder) => {
      folder = workFolder.path;
      return workFolder.run("mkdir -p a/b; chmod 0 a; touch ready; sleep 60", {
        timeoutMs: 60_000,
        signal: controller.signal,
      });
    }).catch((error) => error);
    await waitFor("the command", () => existsSync(join(folder, "ready")));
    controller.abort(new Error("interrupted"));
    expect((await ended).message).toBe("interrupted");
    expect(existsSync(dirname(folder))).toBe(false);
  });
});

test("no path becomes part of the macOS profile", () => {
  const odd = '/w") (allow network*) ("';
  const [, profile, ...rest] = SEATBELT.arguments({
    hidden: ["/Users/a"],
    readable: [],
    links: [],
    writable: [odd],
    cwd: odd,
  });
  expect(profile).toContain("(deny default)");
  expect(profile).not.toContain("network");
  const parameter = /file-write\* \(subpath \(param "(\w+)"/.exec(profile)[1];
  expect(rest).toContain(`-D${parameter}=${odd}`);
});

test.each([
  ["mktemp", /\/tmp\/tmp\.\w{10}\n$/],
  ["mktemp -dt mine", /\/tmp\/mine\.\w{10}\n$/],
  ["mktemp -d here.XXXX", /^here\.\w{4}\n$/],
])("Seatbelt's stand-in keeps `%s` in the run's own folders", async (command, made) => {
  expect((await run({ ...open, standIns: SEATBELT.standIns }, command)).output).toMatch(made);
});
