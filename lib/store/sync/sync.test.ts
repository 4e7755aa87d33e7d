import { describe, expect, test } from "bun:test";
import { renameSync } from "node:fs";
import { Scratch, skillText } from "../../../cmd/specs/harness.ts";
import { fileOf, filesOf, textOf } from "../../core/files.ts";
import { moveOnShelf } from "../../shelf/move.ts";
import { revert } from "../../shelf/revert.ts";
import { withFile, withoutFile } from "../../shelf/shelf.ts";
import { query } from "../fixtures/stores.ts";
import { importSkills } from "../import.ts";
import { storeAt } from "../store.ts";
import { syncFolder } from "./sync.ts";

const TEA = skillText("tea", "Boil.\n\nSteep.\n\nPour.\n");
const ENTRY = "skills/tea/SKILL.md";

class Team extends Scratch {
  store = storeAt(this.path("store.db"), { env: { USER: "ann" } });
  bundler = () => ({ script: fileOf(`// ${this.read("skills/tea/src/main.ts")}`), diagnostics: [], inputs: [] });

  async sync(options = {}) {
    const request = { folder: this.path("skills"), keepIn: this.path("kept"), bundler: this.bundler, ...options };
    return Object.fromEntries((await syncFolder(this.store, request)).skills.map((skill) => [skill.id, skill]));
  }

  async save(word, id) {
    return (await importSkills(this.store, { words: [word], cwd: this.dir, id })).skills[0];
  }

  stored = (path = "SKILL.md", id = "tea") => textOf(this.store.open(id).files.get(path));
  ids = () => this.store.list().map(({ id }) => id);
  asAgent = (edit, id = "tea", options = {}) => this.store.update(id, edit, undefined, { author: "agent", ...options });
  agentWrites = (path, text) => this.asAgent((old) => ({ ...old, files: withFile(old.files, path, fileOf(text)) }));
  agentEdits = (from, to) => this.agentWrites("SKILL.md", this.stored().replace(from, to));
  userEdits = (from, to) => this.write({ [ENTRY]: this.read(ENTRY).replace(from, to) });
}

async function synced(tree = {}) {
  const team = new Team({ [ENTRY]: TEA, "skills/tea/notes.md": "Green.\n", "skills/tea/tests/a.sh": "Mine.", ...tree });
  await team.sync();
  return team;
}

const QUIET = { toStore: [], toFolder: [], conflicts: [] };

test("a checkout with CRLF is no edit, and keeps its line ends through an agent's", async () => {
  const team = await synced();
  team.userEdits(/\n/g, "\r\n");
  expect((await team.sync()).tea).toMatchObject(QUIET);
  team.agentEdits("Boil", "Heat");
  team.userEdits("Pour", "Serve");
  await team.sync();
  expect(team.stored()).toBe(TEA.replace("Boil", "Heat").replace("Pour", "Serve"));
  expect(team.read(ENTRY)).toBe(team.stored().replaceAll("\n", "\r\n"));
});

test("the markers of an unfinished merge in Git do not reach the store", async () => {
  const team = await synced();
  team.userEdits(
    "Boil.",
    ["<".repeat(7).concat(" HEAD"), "Boil.", "=======", "Heat.", `${">".repeat(7)} main`].join("\n"),
  );
  expect((await team.sync()).tea.error.message).toContain("SKILL.md:5");
  expect(team.stored()).toBe(TEA);
});

test.each([
  ["folder", "Warm"],
  ["store", "Heat"],
])("a preferred %s wins the conflict alone", async (prefer, winner) => {
  const team = await synced();
  team.agentEdits(/Boil(.*)Pour/s, "Heat$1Serve");
  team.userEdits(/Boil(.*)Steep/s, "Warm$1Wait");
  const mine = team.read(ENTRY);
  const { savedTo } = (await team.sync({ prefer })).tea;
  const expected = skillText("tea", `${winner}.\n\nWait.\n\nServe.\n`);
  expect([team.stored(), team.read(ENTRY)]).toEqual([expected, expected]);
  if (prefer === "store") expect(team.read(`${savedTo}/SKILL.md`)).toBe(mine);
});

describe.each([
  ["case", "API.md", "api.md"],
  ["kind", "ref", "ref/a.md"],
  ["kind", "ref/a.md", "Ref"],
])("a conflict of %s between %s and %s", (kind, mine, theirs) => {
  test.each(["folder", "store"])("is won by a preferred %s", async (prefer) => {
    const team = await synced();
    team.write({ [`skills/tea/${mine}`]: "Mine." });
    team.agentWrites(theirs, "Theirs.");
    expect((await team.sync()).tea).toMatchObject({ error: { code: "merge_conflict" }, conflicts: [{ kind }] });
    const { savedTo } = (await team.sync({ prefer })).tea;
    const paths = ["SKILL.md", "notes.md", prefer === "folder" ? mine : theirs].sort();
    expect([[...team.store.open("tea").files.keys()], team.list("skills/tea")]).toEqual([
      paths,
      [...paths, "tests/a.sh"],
    ]);
    if (prefer === "store") expect(team.read(`${savedTo}/${mine}`)).toBe("Mine.");
  });
});

test.each([
  ["folder", "MIT"],
  ["store", "ISC"],
])("one key that both sides add is a conflict, which a preferred %s wins", async (prefer, license) => {
  const team = await synced();
  team.userEdits("name:", "license: MIT\nname:");
  team.agentEdits("\n---\n", "\nlicense: ISC\n---\n");
  expect((await team.sync()).tea).toMatchObject({ conflicts: [{ kind: "unloadable" }], toStore: [], toFolder: [] });
  const { savedTo } = (await team.sync({ prefer })).tea;
  expect([team.stored().match(/license.*/g), team.read(ENTRY)]).toEqual([[`license: ${license}`], team.stored()]);
  if (prefer === "store") expect(team.read(`${savedTo}/SKILL.md`)).toContain("MIT");
});

test("a folder that goes back names those whose changes that undoes", async () => {
  const team = await synced();
  team.userEdits("Pour", "Serve");
  await team.sync();
  team.write({ [ENTRY]: TEA });
  expect((await team.sync()).tea.undoneAuthors).toEqual([]);
  team.agentEdits("Boil", "Heat");
  await team.sync();
  team.write({ [ENTRY]: TEA });
  expect((await team.sync()).tea).toMatchObject({ undoneAuthors: ["agent"], revision: 5 });
  query(team.store.path, "UPDATE skill_versions SET content = 'x'");
  team.userEdits("Pour", "Sip");
  expect((await team.sync()).tea).toMatchObject({ undoneAuthors: [], revision: 6 });
});

describe("deleting", () => {
  test("a skill in the store leaves its tests, and Git can bring it back", async () => {
    const team = await synced();
    team.asAgent(() => undefined);
    await team.sync();
    expect(team.list("skills")).toEqual(["tea/tests/a.sh"]);
    expect(await team.sync()).toEqual({});
    team.write({ [ENTRY]: TEA });
    await team.sync();
    expect(team.stored()).toBe(TEA);
  });

  test("is not what a link means that leads nowhere", async () => {
    const team = await synced();
    team.remove("skills/tea");
    team.write({ "skills/tea": { link: "../unmounted" } });
    expect([(await team.sync()).tea.error.code, team.ids()]).toEqual(["invalid_skill", ["tea"]]);
  });

  test.each(["new.md", "tests/new.md"])("a folder conflicts with an agent's %s", async (path) => {
    const team = await synced();
    team.agentWrites(path, "New.");
    team.remove("skills/tea");
    expect((await team.sync()).tea.conflicts).toMatchObject([{ path, kind: "removed-by-me" }]);
    expect(team.ids()).toEqual(["tea"]);
  });

  test("only SKILL.md, on either side, is refused", async () => {
    const team = await synced();
    team.remove(ENTRY);
    expect((await team.sync()).tea.error.message).toContain("still has notes.md");
    team.write({ [ENTRY]: TEA });
    team.asAgent((old) => ({ ...old, files: withoutFile(old.files, "SKILL.md") }));
    expect((await team.sync()).tea.error.message).toContain("no SKILL.md in the store");
    expect(team.read(ENTRY)).toBe(TEA);
  });

  test("the whole synced folder fills it afresh", async () => {
    const team = await synced();
    team.remove("skills");
    await team.sync();
    expect([team.ids(), team.list("skills")]).toEqual([["tea"], ["tea/SKILL.md", "tea/notes.md"]]);
  });

  test("is not what a skill gets that Git now ignores", async () => {
    const team = await synced({ ".git/HEAD": "" });
    team.write({ "skills/.gitignore": "tea/\n" });
    expect((await team.sync()).tea).toMatchObject({ ...QUIET, isDeleted: false });
  });
});

describe("a folder that was never synced", () => {
  test("takes the store's changes where it is only behind, and else conflicts", async () => {
    const team = await synced({ "clone/tea/SKILL.md": TEA, "other/tea/SKILL.md": TEA.replace("Pour", "Sip") });
    team.agentEdits("Boil", "Heat");
    await team.sync({ folder: team.path("clone") });
    expect(team.read("clone/tea/SKILL.md")).toBe(team.stored());
    expect((await team.sync({ folder: team.path("other") })).tea.error.code).toBe("merge_conflict");
  });

  test("but saved, merges from that save, also under another id", async () => {
    const team = new Team({ [ENTRY]: TEA });
    await team.save("skills/tea", "brew");
    team.asAgent((old) => ({ ...old, files: withFile(old.files, "new.md", fileOf("New.")) }), "brew");
    team.userEdits("Pour", "Serve");
    await team.sync();
    expect([team.ids(), team.stored("SKILL.md", "brew")]).toEqual([["brew"], team.read(ENTRY)]);
    expect(team.read("skills/tea/new.md")).toBe("New.");
  });
});

test("an agent's edit that came through Git is no conflict with its next one", async () => {
  const team = await synced();
  team.agentEdits("Boil", "Heat");
  team.userEdits("Boil", "Heat");
  team.agentEdits("Heat", "Warm");
  expect((await team.sync()).tea).toMatchObject({ toStore: [], toFolder: [{ path: "SKILL.md" }] });
});

test("a rename in the store moves the folder, with its tests and its edits", async () => {
  const team = await synced();
  const old = team.store.open("tea");
  const files = withFile(old.files, "SKILL.md", fileOf(TEA.replace('"tea"', "chai")));
  team.asAgent(() => ({ ...old, name: "chai", files }), "chai", { renamedFrom: "tea" });
  team.asAgent(() => undefined);
  team.userEdits("Pour", "Serve");
  await team.sync();
  expect(team.list("skills")).toEqual(["chai/SKILL.md", "chai/notes.md", "chai/tests/a.sh"]);
  expect(team.stored("SKILL.md", "chai")).toBe(TEA.replace('"tea"', "chai").replace("Pour", "Serve"));
  // Git undoes the rename.
  renameSync(team.path("skills/chai"), team.path("skills/tea"));
  team.write({ [ENTRY]: TEA });
  await team.sync();
  expect([team.ids(), team.stored()]).toEqual([["tea"], TEA]);
});

test("a rename that was undone by a revert and a deletion leaves the folder as it is", async () => {
  const team = await synced();
  moveOnShelf(team.store, { id: "tea", new_id: "chai" });
  revert(team.store, { id: "tea", to: 1 });
  team.asAgent(() => undefined, "chai");
  expect(Object.values(await team.sync())).toMatchObject([{ id: "tea", isDeleted: false, ...QUIET }]);
  expect(team.read(ENTRY)).toBe(TEA);
});

test("a moved folder is the same skill", async () => {
  const team = await synced({ "skills/hot/.keep": "" });
  team.agentEdits("Boil", "Heat");
  team.userEdits("Pour", "Serve");
  renameSync(team.path("skills/tea"), team.path("skills/hot/tea"));
  await team.sync();
  expect(team.read("skills/hot/tea/SKILL.md")).toMatch(/Heat.*Serve/s);
});

test("an agent's new skill gets frontmatter, and a place beside the others", async () => {
  const team = await synced({ "skills/docs/plan.md": "Mine." });
  for (const id of ["rye", "docs"])
    team.asAgent(() => ({ name: "Rye", description: "Bakes.", files: filesOf([["SKILL.md", fileOf("# Rye\n")]]) }), id);
  expect((await team.sync({ folder: team.dir })).docs.error.code).toBe("destination_foreign");
  expect(team.read("skills/rye/SKILL.md")).toMatch(/^---\n.*description: Bakes\.\n.*# Rye\n$/s);
  expect((await team.sync()).rye).toMatchObject({ ...QUIET, revision: 1 });
});

test("one skill's folder is synced alone", async () => {
  const team = await synced({ "skills/rye/SKILL.md": skillText("rye") });
  const syncTea = async (parent) => Object.keys(await team.sync({ folder: team.path(parent, "tea") }));
  expect([await syncTea("skills"), await syncTea("new")]).toEqual([["tea"], ["tea"]]);
  expect(team.list("new")).toEqual(["tea/SKILL.md", "tea/notes.md"]);
  team.remove("skills/tea");
  expect([await syncTea("skills"), team.ids()]).toEqual([["tea"], ["rye"]]);
});

test("what a folder does not ship stays in the store, and out of the folder", async () => {
  const team = await synced({ "skills/tea/.env": "KEY=1" });
  const paths = [".skillkitrc.json", "src/main.ts", "tests/a.sh"];
  for (const path of paths) team.agentWrites(path, "{}");
  team.userEdits("Pour", "Serve");
  expect((await team.sync()).tea.storeOnly).toEqual(paths);
  expect(team.list("skills/tea")).toEqual([".env", "SKILL.md", "notes.md", "tests/a.sh"]);
  expect(team.read("skills/tea/tests/a.sh")).toBe("Mine.");
  expect([...team.store.open("tea").files.keys()]).toEqual([
    ".skillkitrc.json",
    "SKILL.md",
    "notes.md",
    ...paths.slice(1),
  ]);
});

test("a bundle is stored but never written, so an edit of it conflicts", async () => {
  const team = await synced({ "skills/tea/src/main.ts": "one" });
  team.agentEdits("Boil", "Heat");
  await team.sync();
  expect([team.stored("scripts/main.mjs"), team.exists("skills/tea/scripts")]).toEqual(["// one", false]);
  team.agentWrites("scripts/main.mjs", "// two");
  expect((await team.sync()).tea.error.message).toContain("builds it from src/main.ts");
  await team.sync({ prefer: "folder" });
  expect(team.stored("scripts/main.mjs")).toBe("// one");
});

describe("changes nothing of a skill", () => {
  test.each([
    ["with a private key", "invalid_skill", (team) => team.write({ "skills/tea/k.md": KEY })],
    ["in two folders", "duplicate_skill", (team) => team.write({ "skills/copy/SKILL.md": TEA })],
    [
      "whose changed file is a link",
      "destination_linked",
      (team) => {
        renameSync(team.path(ENTRY), team.path("skills/tea/real.md"));
        team.write({ [ENTRY]: { link: "real.md" } });
      },
    ],
    [
      "that is damaged in the store",
      "store_damaged",
      (team) => query(team.store.path, "UPDATE skill_files SET content = 'Gr' WHERE path = 'notes.md'"),
    ],
    [
      "that is edited while the sync runs",
      "destination_edited",
      (team) => {
        const { together } = team.store;
        team.store.together = (work) => team.userEdits("Pour", "Serve") && together(work);
      },
    ],
  ])("%s", async (_, code, disturb) => {
    const team = await synced();
    team.agentEdits("Boil", "Heat");
    team.write({ "skills/tea/new.md": "New." });
    disturb(team);
    expect((await team.sync()).tea).toMatchObject({ error: { code }, revision: 2 });
    expect(team.read(ENTRY)).toContain("Boil");
  });
});

const KEY = `-----BEGIN ${"PRIVATE"} KEY-----\n${`${"MIIEvQIBADANBgkqhkiG9w0BAQEFAASCBKcwggSjAgEAAoIBAQC7VJTUt9Us8cKj"}\n`.repeat(4)}-----END ${"PRIVATE"} KEY-----\n`;

test("a save warns where it undoes another's change, and only there", async () => {
  const team = await synced({ "other/tea/SKILL.md": TEA });
  team.userEdits("Pour", "Serve");
  expect((await team.save("skills/tea")).overwritten).toBeUndefined();
  team.agentEdits("Boil", "Heat");
  team.userEdits(/Boil(.*)Serve/s, "Heat$1Sip");
  expect((await team.save("skills/tea")).overwritten).toBeUndefined();
  team.agentEdits("Heat", "Warm");
  expect((await team.save("skills/tea")).overwritten).toMatchObject({ revision: 5, authors: ["agent"] });
  team.agentEdits("Heat", "Warm");
  expect((await team.save("other/tea")).overwritten).toMatchObject({ revision: 7, authors: ["agent"] });
  team.asAgent(() => undefined);
  expect((await team.save("skills/tea")).overwritten).toMatchObject({ isDeletion: true, authors: ["agent"] });
});
