import { expect, test } from "bun:test";
import { fileOf, filesOf, sha256 } from "../core/files.ts";
import { ANALYSIS_VERSION, analyzeSkill } from "../search/analysis.ts";
import { memoryShelf } from "../shelf/memory.ts";
import { searchShelf } from "../shelf/search.ts";
import { databaseOf, dumpOfFormat, freshPath, query } from "./fixtures/stores.ts";
import { storeAt } from "./store.ts";

const WORDS = ["soup", "dough", "salt", "面粉", "oven", "yeast", "knife"];
const IDS = Array.from({ length: 400 }, (_, at) => `s${at}`);

const put = (shelf, id, body, description = "Cooks.") =>
  shelf.update(id, () => ({ name: id, description, files: filesOf([["SKILL.md", fileOf(body)]]) }));

function fill(shelf) {
  for (const [at, id] of IDS.entries()) put(shelf, id, `${WORDS[at % 7]} ${WORDS[at % 5]} ${"stir ".repeat(at % 3)}`);
}

function filled() {
  const store = storeAt(freshPath());
  store.together(() => fill(store));
  return store;
}

const ranking = (shelf, request) => searchShelf(shelf, request).map(({ id, score }) => [id, score]);

test("a search from kept analyses ranks as one from the texts, in a new process and in one that follows edits", () => {
  const [store, memory] = [filled(), memoryShelf()];
  fill(memory);
  expect(store.analyzed(IDS)).toHaveLength(384);
  ranking(store, "soup");
  for (const shelf of [store, memory]) {
    put(shelf, "s0", "saffron");
    put(shelf, "s8", "dough 面粉 stir stir ", "Steams.");
    shelf.update("s1", () => undefined);
  }
  for (const request of ["stir the salt soup", "面粉", "saffron", "steam"]) {
    const expected = ranking(memory, request);
    expect(expected).not.toEqual([]);
    expect(ranking(storeAt(store.path), request)).toEqual(expected);
    expect(ranking(store, request)).toEqual(expected);
  }
});

test.each([
  "UPDATE skill_analyses SET analysis = substr(analysis, 1, 20)",
  "UPDATE skill_analyses SET analysis = 'text'",
  "UPDATE skills SET analysis_version = 0",
])("after %s, search goes back to the texts", (statement) => {
  const store = filled();
  const before = ranking(store, "salt soup");
  query(store.path, statement);
  expect(store.analyzed(IDS)).toEqual([]);
  expect(ranking(storeAt(store.path), "salt soup")).toEqual(before);
});

test("the write that migrates a large store analyses it", () => {
  const rows = IDS.map((id) => `('${id}', '${id}', 'Cooks.', '', '')`).join();
  const store = storeAt(databaseOf(`${dumpOfFormat(0)} INSERT INTO skills VALUES ${rows}`));
  put(store, "s0", "saffron");
  expect(store.analyzed(IDS)).toHaveLength(IDS.length);
});

test("a change to the analysis comes with a new ANALYSIS_VERSION", () => {
  const skill = {
    name: "pdfTools",
    description: "Merges the résumés in C#. Do not use for slides.",
    body: "Running tables, running ＰＤＦs. 生成周报 データベース 보고서 управляемых форм 𠮷野",
  };
  expect([ANALYSIS_VERSION, sha256(analyzeSkill(skill)).slice(0, 16)]).toMatchInlineSnapshot(`
    [
      1,
      "fa51cb069513ae2d",
    ]
  `);
});
