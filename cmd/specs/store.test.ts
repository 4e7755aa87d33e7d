import { expect, test } from "bun:test";
import { chmodSync, statSync } from "node:fs";
import { openStore } from "../../lib/entries/store.ts";
import { BINARY, Scratch, skillText } from "./harness.ts";

const BREAD = {
  "bread/SKILL.md": skillText("bread"),
  "bread/scripts/weigh.sh": { executable: "#!/bin/sh\necho 250g\n" },
  "bread/assets/logo.bin": new Uint8Array([0, 255, 128]),
};

function withStore(tree = {}) {
  const scratch = new Scratch({ ...BREAD, ...tree });
  scratch.env.SKILLZ_STORE = scratch.path("store.db");
  return { scratch, store: (...args) => scratch.run(["store", ...args]) };
}

const snapshot = (scratch, folder) =>
  scratch
    .list(folder)
    .map((path) => [path, scratch.isExecutable(`${folder}/${path}`), scratch.bytes(`${folder}/${path}`)]);

test("a whole skill is one change, which can be read, diffed and reverted as a whole", () => {
  const { scratch, store } = withStore();
  const first = snapshot(scratch, "bread");
  expect(store("save", "bread", "-m", "Start").stdout).toStartWith("Saved bread as change 1.");
  expect(store("save", "bread").stdout).toStartWith("bread is unchanged since change 1.");
  scratch.remove("bread/assets");
  scratch.write({
    "bread/SKILL.md": skillText("bread", "Add salt.\n").replace("Converts", "Scales"),
    "bread/notes.md": "n",
  });
  expect(store("save", "bread", "-m", "Salt \x1b[31m", "--json").json.skills).toMatchObject([
    { path: "bread", id: "bread", revision: 2 },
  ]);

  const history = store("history", "bread").stdout;
  expect(history).toMatch(
    /^change 2 .* edited: Salt \\u001b\[31m\n +modified +\(description\)\n +modified +SKILL.md +was version 1\n/,
  );
  expect(history).toMatch(/change 1 .* created: Start/);
  expect(store("history", "bread", "notes.md", "--json").json).toMatchObject({
    versions: [],
    changes: [{ revision: 2 }],
  });
  const diff = store("diff", "bread").stdout;
  expect(diff).toContain("-Weigh the flour.\n+Add salt.\n");
  expect(diff).toContain("GIT binary patch");
  expect(store("diff", "bread", "1", "--json").json.files.map(({ kind }) => kind)).toEqual(["added", "added", "added"]);
  expect(store("get", "bread", "--at", "1").stdout).toBe(skillText("bread"));

  expect(store("revert", "bread", "--to", "1", "--json").json).toMatchObject({ revision: 3, changed: true });
  expect(store("list", "--json").json.skills[0].description).toStartWith("Converts");
  store("export", "bread", "out");
  expect(snapshot(scratch, "out")).toEqual(first);
});

test("an executable bit survives build, pack, the store, both kinds of revert and an install", () => {
  const { scratch, store } = withStore();
  for (const verb of ["build", "pack"]) expect(scratch.run([verb, "bread", "--out", "packed"]).code).toBe(0);
  expect(store("save", "packed/bread.zip").code).toBe(0);
  for (const revert of [["1"], ["bread", "--to", "1"]]) {
    chmodSync(scratch.path("bread/scripts/weigh.sh"), 0o644);
    store("save", "bread");
    expect(store("diff", "bread").stdout).toContain("old mode 100755\nnew mode 100644");
    store("revert", ...revert);
    store("export", "bread", "out");
    expect(scratch.exec(scratch.path("out/scripts/weigh.sh"), []).stdout).toBe("250g\n");
  }
  expect(scratch.run(["install", "store:bread", "--host", "claude-code"]).code).toBe(0);
  expect(scratch.exec(scratch.path(".claude/skills/bread/scripts/weigh.sh"), []).stdout).toBe("250g\n");
});

test("a deletion says how to undo it, and that works", () => {
  const { scratch, store } = withStore();
  store("save", "bread");
  const [, undo] = /To undo: skillz store (.*)/.exec(store("delete", "bread").stdout);
  expect(store("list", "--json").json.skills).toEqual([]);
  expect(store("list", "--deleted").stdout).toStartWith("bread ");
  expect(store("get", "bread", "--json")).toMatchObject({ code: 1, json: { error: { code: "not_found" } } });
  expect(store(...undo.split(" "), "--quiet")).toMatchObject({ code: 0, output: "" });
  scratch.exec("sh", ["-c", '"$0" store get bread assets/logo.bin > logo', BINARY]);
  expect([...scratch.bytes("logo")]).toEqual([0, 255, 128]);
});

test("--store outranks SKILLZ_STORE, which outranks the data folder, and reading creates none of them", () => {
  const scratch = new Scratch(BREAD);
  const env = { XDG_DATA_HOME: scratch.path("data") };
  for (const args of [["list"], ["search", "bread"]])
    expect(scratch.run(["store", ...args], { env })).toMatchObject({ code: 0, stdout: "" });
  expect(scratch.exists("data")).toBe(false);
  const stores = () => scratch.list().filter((path) => path.includes(".db"));
  scratch.run(["store", "save", "bread", "--store", "a.db"], { env: { ...env, SKILLZ_STORE: "b.db" } });
  expect(stores()).toEqual(["a.db"]);
  scratch.run(["store", "save", "bread"], { env: { ...env, SKILLZ_STORE: "b.db" } });
  scratch.run(["store", "save", "bread"], { env });
  expect(stores()).toEqual(["a.db", "b.db", "data/skillz/store.db"]);
});

test("a skill with lint errors is saved with advice, and one that cannot be saved stops no other", () => {
  const { store } = withStore({
    "bare/SKILL.md": "# No frontmatter\n",
    "bread/.env": "KEY=1",
    "loud/SKILL.md": skillText("My Loud/Skill"),
    "日报/SKILL.md": skillText("日报"),
  });
  const { code, stdout, stderr } = store("save", ".");
  expect(code).toBe(1);
  expect(stdout).toContain("[frontmatter-fence]");
  expect(stdout).toContain("left out: .env (may hold secrets)");
  expect(stdout).toContain("4 skills: 3 saved, 0 unchanged, 1 failed.");
  expect(stderr).toContain("--id");
  expect(store("save", "日报", "--id", "daily", "--locale", "zh-CN").stdout).toStartWith("已保存 daily");
  expect(store("list", "--json").json.skills.map(({ id }) => id)).toEqual(["bare", "bread", "daily", "my-loud-skill"]);
  expect(store("search", "日报").stdout).toStartWith("daily ");
  expect(store("save", ".", "--id", "one").code).toBe(2);
});

test("of two skills with one id, the first stays in the history, with a warning", () => {
  const { store } = withStore({ "copy/bread/SKILL.md": skillText("bread", "Other.\n") });
  expect(store("save", ".").stderr).toContain('bread and copy/bread are both "bread"');
  expect(store("get", "bread", "--at", "1").stdout).toBe(skillText("bread"));
});

test("a skill with sources is saved as it ships, and one that does not bundle is not saved", () => {
  const { scratch, store } = withStore({ "bread/src/main.ts": "const grams: number = 250;\nconsole.log(grams);\n" });
  expect(store("save", "bread").stdout).toContain("left out: src/");
  store("export", "bread", "out");
  expect(scratch.exists("out/src")).toBe(false);
  expect(scratch.exec("node", ["out/scripts/main.mjs"]).stdout).toBe("250\n");
  scratch.write({ "bread/src/main.ts": 'import "./absent.ts";' });
  expect(store("save", "bread", "--json")).toMatchObject({ code: 1, json: { skills: [{ saved: false }] } });
  expect(store("list", "--json").json.skills[0].revision).toBe(1);
});

test("lint errors are advice for a skill with sources too", () => {
  const entry = `---\nname: a/b\ndescription: ${"Long. ".repeat(200)}\n---\nText.\n`;
  const { store } = withStore({ "bread/SKILL.md": entry, "bread/src/main.ts": "console.log(250);\n" });
  expect(store("save", "bread")).toMatchObject({ code: 0, stdout: expect.stringContaining("[description-too-long]") });
  expect(store("get", "a-b", "scripts/main.mjs").stdout).toContain("250");
});

test("export adds missing frontmatter, fills an empty folder in place, and replaces only its own untouched work", async () => {
  const { scratch, store } = withStore({ "mine/SKILL.md": "mine", "all/rye/notes.md": "mine", file: "mine" });
  const library = openStore(scratch.path("store.db"));
  const save = (content) =>
    library.skillSave({ id: "rye", path: "SKILL.md", content, name: "Rye", description: "Bakes: rye." });
  await save("# One\n");
  scratch.exec("mkdir", ["rye"]);
  const { ino } = statSync(scratch.path("rye"));
  expect(store("export", "rye", ".", "--cwd", "rye").code).toBe(0);
  expect(statSync(scratch.path("rye")).ino).toBe(ino);
  expect(scratch.read("rye/SKILL.md")).toBe('---\nname: rye\ndescription: "Bakes: rye."\n---\n# One\n');
  await save("# Two\n");
  expect(store("export", "rye", "rye").code).toBe(0);
  expect(scratch.read("rye/SKILL.md")).toEndWith("# Two\n");
  library.close();

  scratch.write({ "rye/SKILL.md": "edited" });
  const before = snapshot(scratch, ".");
  const refusals = ["rye", "mine", "file", "all"].map((dir) => store("export", "rye", dir, "--json").json.error.code);
  expect(refusals).toEqual(["destination_edited", ...Array(3).fill("destination_foreign")]);
  expect(snapshot(scratch, ".")).toEqual(before);
});

test("export puts a skill below a folder that is for many, and never over another skill", () => {
  const { scratch, store } = withStore({ "soup/SKILL.md": skillText("soup"), "mine/notes.md": "mine" });
  store("save", ".");
  for (const dir of ["mine", ".agents/skills"]) {
    for (const id of ["bread", "soup"]) expect(store("export", id, dir, "--json").json.path).toBe(`${dir}/${id}`);
    expect(snapshot(scratch, `${dir}/bread`)).toEqual(snapshot(scratch, "bread"));
  }
  expect(store("export", "bread", "out").stderr).toContain("expect it to be called bread");
  expect(store("export", "soup", "out")).toMatchObject({ code: 1, stderr: expect.stringContaining("another skill") });
  expect(snapshot(scratch, "out")).toEqual(snapshot(scratch, "bread"));
});

test.skipIf(!Bun.which("git"))("git can apply a piped diff, of a rewritten long file too", () => {
  const long = (word) => Array.from({ length: 1500 }, (_, index) => `${word} ${index}`).join("\n");
  const { scratch, store } = withStore({
    "bread/long.md": long("old"),
    "bread/gone.md": "x\n",
    "bread/crlf.md": "a\r\nb\r\n",
  });
  store("save", "bread");
  store("export", "bread", "out");
  scratch.remove("bread/gone.md");
  scratch.write({
    "bread/long.md": long("new"),
    "bread/crlf.md": "a\r\nc",
    "bread/面 包.md": "\ufeff新\n",
    "bread/empty": "",
  });
  store("save", "bread");
  expect(scratch.exec("git", ["apply"], { cwd: "out", input: store("diff", "bread").stdout }).code).toBe(0);
  expect(snapshot(scratch, "out")).toEqual(snapshot(scratch, "bread"));
});

test("a word where a number belongs is bad usage", () => {
  const { store } = withStore();
  expect(store("revert", "bread")).toMatchObject({ code: 2, stderr: expect.stringContaining("--to CHANGE") });
  expect(store("diff", "bread", "last").code).toBe(2);
});
