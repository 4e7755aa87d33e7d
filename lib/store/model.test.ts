import { expect, test } from "bun:test";
import fc from "fast-check";
import { fileOf, filesOf } from "../core/files.ts";
import { openStore } from "../entries/store.ts";
import { freshPath, plain, query } from "./fixtures/stores.ts";

const IDS = ["a", "b-2"];
const id = fc.constantFrom(...IDS);
const path = fc.constantFrom("SKILL.md", "references/x.md", "数据/y z.bin");
// Latin-1 stands for bytes. Few values, so that identical saves and returns to an earlier content are common.
const bytes = fc.constantFrom("", "one", "one\r\n", "\xef\xbb\xbfone", "a\0b", "\xff\xfe\0", "42");
const word = fc.constantFrom("alpha", "beta", "gamma");
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined, freq: 2 });
const file = fc.tuple(fc.constantFrom("644", "755"), bytes).map((parts) => parts.join(" "));
const kind = fc.constant;

const operation = fc.oneof(
  {
    weight: 3,
    arbitrary: fc.record({
      kind: kind("save"),
      id,
      path,
      bytes,
      executable: maybe(fc.boolean()),
      description: maybe(word),
      age: maybe(fc.nat(1)),
    }),
  },
  {
    weight: 2,
    arbitrary: fc.record({
      kind: kind("saveWhole"),
      id,
      name: word,
      description: word,
      files: fc.dictionary(path, file, { noNullPrototype: true }),
    }),
  },
  fc.record({ kind: kind("delete"), id, path: maybe(path) }),
  fc.record({ kind: kind("revertFile"), pick: fc.nat() }),
  fc.record({ kind: kind("revertSkill"), id, pick: fc.nat() }),
  fc.record({ kind: kind("reopen") }),
);

/** The model keeps a whole copy of a skill for each revision. */
function createModel() {
  const revisions = new Map(IDS.map((id) => [id, [undefined]]));
  const versions = [];
  const now = (id) => revisions.get(id).at(-1);
  function commit(id, next) {
    const [past, old] = [revisions.get(id), now(id)];
    const changed = !Bun.deepEquals(old, next);
    if (changed) {
      for (const path of Object.keys(old?.files ?? {}).sort()) {
        if (old.files[path] !== next?.files[path]) versions.push({ id, path, file: old.files[path], skill: old });
      }
      past.push(next);
    }
    return { revision: past.length - 1, changed };
  }
  return { revisions, versions, now, commit };
}

async function apply(op, store, { revisions, versions, now, commit }) {
  const old = op.id && now(op.id);
  const latest = op.id && revisions.get(op.id).length - 1;
  const expectTo = async (actual, outcome) =>
    typeof outcome === "string"
      ? expect(actual).rejects.toMatchObject({ code: outcome })
      : expect(await actual).toMatchObject(outcome);
  switch (op.kind) {
    case "save": {
      const { id, path, executable, description } = op;
      const base_revision = op.age === undefined || op.age >= latest ? undefined : latest - op.age;
      const content = Buffer.from(op.bytes, "latin1").toString("base64");
      const actual = store.skillSave({
        id,
        path,
        content,
        encoding: "base64",
        executable,
        name: "n",
        description,
        base_revision,
      });
      // A change to other files is no conflict, unless the save sets the name or description too.
      const isApart =
        old?.name === "n" &&
        old.description === (description ?? old.description) &&
        revisions.get(id)[base_revision]?.files[path] === old.files[path];
      if (base_revision !== undefined && op.age > 0 && !isApart) return expectTo(actual, "stale_revision");
      if (!old && !description) return expectTo(actual, "invalid_input");
      const mode = (executable ?? old?.files[path]?.startsWith("755")) ? "755" : "644";
      const files = { ...old?.files, [path]: `${mode} ${op.bytes}` };
      return expectTo(actual, commit(id, { name: "n", description: description ?? old.description, files }));
    }
    case "saveWhole": {
      const { id, name, description } = op;
      const files = Object.entries<string>(op.files).map(([path, text]) => [
        path,
        fileOf(Buffer.from(text.slice(4), "latin1"), text.startsWith("755")),
      ]);
      const actual = store.shelf.update(id, () => ({ name, description, files: filesOf(files) }));
      return expectTo(actual, commit(id, { name, description, files: op.files }));
    }
    case "delete": {
      const actual = store.skillDelete({ id: op.id, path: op.path });
      if (!old || (op.path && !old.files[op.path])) return expectTo(actual, "not_found");
      const { [op.path]: _, ...files } = old.files;
      return expectTo(actual, commit(op.id, op.path ? { ...old, files } : undefined));
    }
    case "revertFile": {
      const index = op.pick % (versions.length + 1);
      const actual = store.skillRevert({ version_id: index + 1 });
      if (!versions[index]) return expectTo(actual, "not_found");
      const { id, path, file, skill } = versions[index];
      const base = revisions.get(id).findLast(Boolean);
      return expectTo(
        actual,
        commit(id, { ...(path === "SKILL.md" ? skill : base), files: { ...base.files, [path]: file } }),
      );
    }
    case "revertSkill": {
      const to = 1 + (op.pick % (latest + 1));
      const actual = store.skillRevert({ id: op.id, to });
      const wanted = revisions.get(op.id)[to];
      return expectTo(actual, wanted ? commit(op.id, wanted) : to > latest ? "not_found" : "invalid_input");
    }
    default:
      store.close();
  }
}

const valueOfSkill = (skill) =>
  skill && { name: skill.name, description: skill.description, files: plain(skill.files) };

test("random operations by two connections agree with a model that copies everything", async () => {
  const steps = fc.array(fc.tuple(operation, fc.nat(1)), { minLength: 10, maxLength: 40 });
  const property = fc.asyncProperty(steps, async (operations) => {
    const place = freshPath();
    const stores = [openStore(place), openStore(place)];
    const model = createModel();
    for (const [op, who] of operations) {
      await apply(op, stores[who], model);
      const other = stores[1 - who];
      for (const id of IDS) expect(valueOfSkill(other.shelf.open(id))).toEqual(model.now(id));
      const { results } = await other.skillSearch({ query: "GAMMA" });
      const matching = IDS.filter((id) => [model.now(id)?.name, model.now(id)?.description].includes("gamma"));
      expect(results.map(({ id }) => id).sort()).toEqual(matching);
    }
    const { history } = stores[0].shelf;
    for (const [id, past] of model.revisions) {
      expect(past.map((_, revision) => valueOfSkill(history.at(id, revision)))).toEqual(past);
      expect(history.changes(id).map(({ revision }) => revision)).toEqual([...past.keys()].slice(1).reverse());
    }
    for (const [index, { id, path, file }] of model.versions.entries()) {
      const version = history.version(index + 1);
      expect([version.id, plain(new Map([[version.path, version.file]]))]).toEqual([id, { [path]: file }]);
    }
    expect(history.version(model.versions.length + 1)).toBeUndefined();
    for (const store of stores) store.close();
    expect(query(place, "PRAGMA integrity_check")).toEqual([{ integrity_check: "ok" }]);
  });
  await fc.assert(property, { seed: 5, numRuns: 40 });
}, 120_000);
