import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { setImmediate as nextTurn } from "node:timers/promises";
import { fileOf, filesOf } from "../core/files.ts";
import { searchShelf } from "../shelf/search.ts";
import { freshPath } from "../store/fixtures/stores.ts";
import { storeAt } from "../store/store.ts";
import { indexInBackground } from "./indexing.ts";

const SKILLS = 300;
const put = (store, id, body) =>
  store.update(id, () => ({ name: id, description: "Cooks.", files: filesOf([["SKILL.md", fileOf(body)]]) }));

/** A store whose indexing has had one turn, which is too short for all its skills. */
async function partlyIndexed() {
  const store = storeAt(freshPath());
  store.together(() => Array.from({ length: SKILLS }, (_, at) => put(store, `s${at}`, "Stir the soup.")));
  const indexing = indexInBackground(store);
  await nextTurn();
  expect(indexing.underWay).toBeDefined();
  return { store, indexing };
}

test("a search finds what was saved, and not what was deleted, while the index was built", async () => {
  const { store, indexing } = await partlyIndexed();
  put(store, "s0", "Knead the dough.");
  store.update("s99", () => undefined);
  await indexing.underWay;
  expect(searchShelf(store, "dough").map(({ id }) => id)).toEqual(["s0"]);
  expect(searchShelf(store, "soup")).toHaveLength(SKILLS - 2);
});

test("once stopped it leaves a closed store closed, and a search still finds every skill", async () => {
  const { store, indexing } = await partlyIndexed();
  indexing.stop();
  store.close();
  await indexing.underWay;
  expect(existsSync(`${store.path}-wal`)).toBe(false);
  expect(searchShelf(store, "soup")).toHaveLength(SKILLS);
});
