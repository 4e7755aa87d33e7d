import { describe, expect, test } from "bun:test";
import { generateKeyPairSync } from "node:crypto";
import { existsSync, readFileSync, renameSync } from "node:fs";
import { Scratch, skillText, waitFor } from "./harness.ts";
import { BUILT, DEMO, dependency, SCRIPT, scriptSkill, workspace } from "./workspace.ts";

async function start(s, args, options = {}) {
  const running = s.start(args, options);
  const explained = (what) => () => `${what}\n${running.output()}`;
  const session = {
    ...running,
    sees: (text, times = 1) => waitFor(explained(text), () => running.output().split(text).length > times),
    holds: (path, text) =>
      waitFor(explained(`${text} in ${path}`), () => s.exists(path) && s.read(path).includes(text)),
    drops: (path) => waitFor(explained(`the end of ${path}`), () => !s.exists(path)),
  };
  await session.sees("Watching");
  return session;
}

function saveAtomically(s, path, text) {
  s.write({ [`${path}.tmp1`]: text });
  renameSync(s.path(`${path}.tmp1`), s.path(path));
}

/** A zombie has ended, though it still takes a signal. In a container, nothing may ever collect it. */
function isRunning(pid) {
  try {
    process.kill(Number(pid), 0);
    return !(existsSync("/proc/self") && readFileSync(`/proc/${pid}/stat`, "utf8").includes(") Z "));
  } catch {
    return false;
  }
}

// With nowhere to unpack its addon, the binary falls back to fs.watch.
describe.each([
  ["@parcel/watcher", {}],
  ["fs.watch", { TMPDIR: "/dev/null/none", BUN_TMPDIR: "/dev/null/none" }],
])("with %s", (name, env) => {
  test("dev follows every kind of change, and removes only what it wrote", async () => {
    const s = workspace(
      'import { unit } from "@skills/shared"; console.log(unit);',
      { "references/linked.md": { link: "../../../../guide.md" } },
      { "guide.md": "first", "out/demo/notes.md": "mine" },
    );
    const dev = await start(s, ["dev", "demo", "--out", "out"], { env });
    if (process.platform === "linux") {
      expect(/\.node\b/.test(await Bun.file(`/proc/${dev.child.pid}/maps`).text())).toBe(name === "@parcel/watcher");
    }
    const script = "out/demo/scripts/main.mjs";
    for (const unit of ["kg", "oz"]) {
      saveAtomically(s, "packages/shared/src/index.ts", `export const unit = "${unit}";`);
      await dev.holds(script, `"${unit}"`);
    }
    saveAtomically(s, `${DEMO}/SKILL.md`, skillText("demo", "Sift it."));
    await dev.holds("out/demo/SKILL.md", "Sift it.");
    s.write({ "guide.md": "second" });
    await dev.holds("out/demo/references/linked.md", "second");
    for (const text of ["new", "changed"]) {
      s.write({ [`${DEMO}/assets/a/b/c.txt`]: text });
      await dev.holds("out/demo/assets/a/b/c.txt", text);
    }
    s.remove(`${DEMO}/assets`);
    await dev.drops("out/demo/assets");
    expect((await dev.stop()).code).toBe(0);
    expect(s.list("out/demo")).toEqual(["SKILL.md", "notes.md", "references/linked.md", "scripts/main.mjs"]);
  });
});

test("dev survives errors, names their lines, and sees a dependency once it is installed", async () => {
  const s = workspace();
  const dev = await start(s, ["dev"], { cwd: DEMO });
  s.write({ [`${DEMO}/src/main.ts`]: "\nconst = ;" });
  await dev.sees("src/main.ts:2:");
  s.write({ [`${DEMO}/src/main.ts`]: 'import g from "grams"; console.log(g);' });
  await dev.sees('Cannot find "grams"');
  expect(s.read(SCRIPT)).toContain('"one"');
  s.write(dependency("grams", { "index.js": 'module.exports = "250g";' }));
  await dev.holds(SCRIPT, "250g");
  s.write({ ".skillkitrc.json": "{ oops" });
  await dev.sees(".skillkitrc.json:1:");
  s.remove(".skillkitrc.json");
  s.remove(`${DEMO}/SKILL.md`);
  await dev.sees("SKILL.md");
  s.write({ [`${DEMO}/SKILL.md`]: skillText("demo", "Back again.") });
  await dev.holds(`${BUILT}/SKILL.md`, "Back again.");
  expect((await dev.stop("SIGTERM")).code).toBe(0);
  expect(s.exists(`${BUILT}.zip`)).toBe(false);
});

test("--run reruns a changed script through the shell, with traces that lead to the source", async () => {
  const main = (word) => `console.log("${word}", JSON.stringify(process.argv.slice(2)));\nthrow new Error("here");`;
  const s = new Scratch({
    "it's $HOME/demo/SKILL.md": skillText("demo"),
    "it's $HOME/demo/src/main.ts": main("first"),
  });
  const dev = await start(s, ["dev", "it's $HOME/demo", "--run", "--message 'a b'", "--out", "out"]);
  await dev.sees('first ["--message","a b"]');
  await dev.sees("it's $HOME/demo/src/main.ts:2");
  s.write({ "it's $HOME/demo/SKILL.md": skillText("demo", "Only words.") });
  await dev.holds("out/demo/SKILL.md", "Only words.");
  s.write({ "it's $HOME/demo/src/main.ts": main("second") });
  await dev.sees('second ["');
  expect((await dev.stop()).stdout.match(/^first/gm)).toHaveLength(1);
});

test("--run goes on to the commands after the script", async () => {
  const dev = await start(workspace('console.log("one");'), ["dev", "--run", "| tr a-z A-Z && echo two"]);
  await dev.sees("ONE\ntwo");
  expect((await dev.stop()).code).toBe(0);
});

test("--run ends the last run, even one that will not go", async () => {
  const s = workspace(
    'process.on("SIGTERM", () => console.log("staying")); console.log("pid", process.pid); setInterval(() => {}, 1000);',
  );
  const dev = await start(s, ["dev", "--run", "--no-sourcemap"]);
  await dev.sees("pid ");
  expect(s.read(SCRIPT)).not.toContain("sourceMappingURL");
  s.write({ [`${DEMO}/src/main.ts`]: 'console.log("pid", process.pid); setInterval(() => {}, 1000);' });
  await dev.sees("pid ", 2);
  const { code, stdout, stderr } = await dev.stop();
  expect([code, stdout.includes("staying")]).toEqual([0, true]);
  expect(stderr).not.toContain("Terminated");
  expect(stdout.match(/(?<=pid )\d+/g).map(isRunning)).toEqual([false, false]);
});

test("--host installs on each change, where uninstall finds it, and a new skill joins in", async () => {
  const s = workspace();
  const dev = await start(s, ["dev", "--host", "claude-code"]);
  s.write({ [`${DEMO}/src/main.ts`]: 'console.log("two");' });
  await dev.holds(".claude/skills/demo/scripts/main.mjs", '"two"');
  s.write(scriptSkill("later", 'console.log("three");'));
  await dev.holds(".claude/skills/later/scripts/main.mjs", '"three"');
  await dev.stop();
  expect(s.run(["uninstall", "demo", "later"]).code).toBe(0);
  expect([s.list(".claude"), s.exists(BUILT)]).toEqual([[], false]);
});

test.each([
  ["--out", ".claude/skills"],
  ["--host", "claude-code"],
])("dev %s stops at a skill that it did not write", (...flags) => {
  const s = workspace(undefined, {}, { ".claude/skills/demo/SKILL.md": "mine" });
  expect(s.run(["dev", ...flags])).toMatchObject({ code: 1, stderr: expect.stringContaining("--force") });
  expect(s.list(".claude").map((path) => s.read(`.claude/${path}`))).toEqual(["mine"]);
});

test("test --watch runs again for a changed source and a new test", async () => {
  const unitTest = (name) =>
    `import test from "node:test"; import { unit } from "@skills/shared"; test("${name} in " + unit, () => {});`;
  const s = workspace(undefined, { "src/a.test.ts": unitTest("first") });
  const watch = await start(s, ["test", "demo", "--watch"]);
  await watch.sees("first in g");
  saveAtomically(s, "packages/shared/src/index.ts", 'export const unit = "kg";');
  await watch.sees("first in kg");
  s.write({ [`${DEMO}/src/new/b.test.ts`]: unitTest("second") });
  await watch.sees("second in kg");
  expect((await watch.stop()).code).toBe(0);
});

test("a skill that is renamed or deleted leaves the output, but for the user's files", async () => {
  const s = workspace(undefined, {}, scriptSkill("soup", ""));
  const dev = await start(s, ["dev", "--out", "out"]);
  s.write({ "out/soup/notes.md": "mine", [`${DEMO}/SKILL.md`]: skillText("renamed") });
  await dev.drops("out/demo");
  s.remove("packages/skills/soup");
  await dev.drops("out/soup/SKILL.md");
  await dev.stop();
  expect(s.list("out")).toEqual([
    ".renamed.skillz.json",
    "renamed/SKILL.md",
    "renamed/scripts/main.mjs",
    "soup/notes.md",
  ]);
});

test("a plain skill that is deleted and restored is still watched", async () => {
  const s = new Scratch({ "demo/SKILL.md": skillText("demo") });
  const dev = await start(s, ["dev", "demo", "--out", "out"]);
  s.remove("demo");
  await dev.sees("There is no skill");
  for (const body of ["Restored.", "Edited."]) {
    s.write({ "demo/SKILL.md": skillText("demo", body) });
    await dev.holds("out/demo/SKILL.md", body);
  }
  expect((await dev.stop()).code).toBe(0);
});

test("dev puts no second SKILL.md in a host's folder, and no private key in its source map", async () => {
  const key = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
  const s = new Scratch({
    ".agents/skills/one/SKILL.md": skillText("one"),
    ".agents/skills/one/src/main.ts": `const unused = ${JSON.stringify(key)}; console.log(1);`,
  });
  const { json } = await (await start(s, ["dev", ".agents/skills/one", "--json"])).stop();
  expect(s.list(".agents/skills/one")).toEqual(["SKILL.md", "src/main.ts"]);
  const [, map] = s.read(`${json.folders[0]}/scripts/main.mjs`).split("base64,");
  expect(JSON.parse(atob(map))).toMatchObject({ sources: ["src/main.ts"], sourcesContent: [null] });
});
