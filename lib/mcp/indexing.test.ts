import { expect, spyOn, test } from "bun:test";
import { setImmediate as nextTurn } from "node:timers/promises";
import { fileOf, filesOf } from "../core/files.ts";
import { searchShelf } from "../shelf/search.ts";
import { freshPath } from "../store/fixtures/stores.ts";
import { storeAt } from "../store/store.ts";
import { indexInBackground } from "./indexing.ts";

const SKILLS = 300;
const put = (store, id, body) =>
  store.update(id, () => ({ name: id, description: "Cooks.", files: filesOf([["SKILL.md", fileOf(body)]]) }));

async function partlyIndexed() {
  const store = storeAt(freshPath());
  store.together(() => Array.from({ length: SKILLS }, (_, at) => put(store, `s${at}`, "Stir the soup.")));
  const open = spyOn(store, "open");
  const indexing = indexInBackground(store);
  while (open.mock.calls.length < 2) await nextTurn();
  expect(open.mock.calls.length).toBeLessThan(SKILLS);
  return { store, open, indexing };
}

test("the first search reads only the skills that were written while the index was built", async () => {
  const { store, open, indexing } = await partlyIndexed();
  put(store, "s0", "Knead the dough.");
  store.update("s99", () => undefined);
  await indexing.underWay;
  open.mockClear();
  expect(searchShelf(store, "dough").map(({ id }) => id)).toEqual(["s0"]);
  expect(searchShelf(store, "soup")).toHaveLength(SKILLS - 2);
  expect(open.mock.calls).toEqual([["s0"], ["s99"]]);
  expect(indexing.underWay).toBeUndefined();
});

test("once stopped it reads nothing, and a search does the rest", async () => {
  const { store, open, indexing } = await partlyIndexed();
  indexing.stop();
  open.mockClear();
  await indexing.underWay;
  expect(open).not.toHaveBeenCalled();
  expect(searchShelf(store, "soup")).toHaveLength(SKILLS);
});
