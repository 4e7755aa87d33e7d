import { describe, expect, test } from "bun:test";
import { toJsonSchema } from "@valibot/to-json-schema";
import fc from "fast-check";
import { fileOf, filesOf } from "../core/files.ts";
import { memoryShelf } from "../shelf/memory.ts";
import { freshPath } from "../store/fixtures/stores.ts";
import { storeAt } from "../store/store.ts";
import { agentOn, BREAD, failure, pages, put } from "./fixtures/agent.ts";
import { toolsFor } from "./skill-tools.ts";

test("a shelf is offered the tools that can work on it, with schemas that JSON Schema can express", () => {
  const store = storeAt(freshPath());
  const names = (...args) =>
    toolsFor(...args)
      .map(({ name }) => name.replace("skill_", ""))
      .join(" ");
  expect(names(store)).toBe("list search load get edit save move delete history diff revert");
  expect(names(store, { readOnly: true })).toBe("list search load get history diff");
  expect(names(memoryShelf())).toBe("list search load get edit save move delete");
  for (const { input, output } of toolsFor(store)) {
    expect([toJsonSchema(input).type, toJsonSchema(output).type]).toEqual(["object", "object"]);
  }
});

describe.each([
  ["memory", memoryShelf],
  ["the store", () => storeAt(freshPath())],
])("on %s", (_, createShelf) => {
  test("a skill is saved, listed, found, read and deleted", () => {
    const call = agentOn(createShelf());
    expect(call("save", BREAD)).toMatchObject({ id: "bread", revision: 1, changed: true });
    expect(call("save", BREAD)).toMatchObject({ revision: 1, changed: false });
    call("save", { id: "bread", path: "README.md", content: "", name: null });
    expect(call("list").skills).toMatchObject([{ id: "bread", name: "Bread", files: ["README.md", "SKILL.md"] }]);
    expect(call("search", { query: "AKES BR" }).results).toMatchObject([
      { id: "bread", title: "Bread", summary: "Bakes bread." },
    ]);
    expect(call("get", { id: "bread" }).files).toEqual([
      { path: "SKILL.md", content: "# Bread\n" },
      { path: "README.md", content: "" },
    ]);
    expect(call("delete", { id: "bread" }).revision).toBe(3);
    expect(call("search", { query: "" }).results).toEqual([]);
    expect(call("save", { ...BREAD, base_revision: 0 }).revision).toBe(4);
  });

  test("of two writers who read one revision, the second is refused, and can then add to the first's work", () => {
    const call = agentOn(createShelf());
    call("save", BREAD);
    const append = ({ revision, files }, line) =>
      call("save", { id: "bread", path: "SKILL.md", content: files[0].content + line, base_revision: revision });
    const read = call("get", { id: "bread" });
    append(read, "Add salt.\n");
    expect(failure(() => append(read, "Add yeast.\n"))).toMatch(
      /^stale_revision: .* is at revision 2.*Get the skill again/,
    );
    expect(failure(() => call("delete", { id: "bread", base_revision: 1 }))).toStartWith("stale_revision");
    append(call("get", { id: "bread" }), "Add yeast.\n");
    expect(call("get", { id: "bread" }).files[0].content).toBe("# Bread\nAdd salt.\nAdd yeast.\n");
  });

  test("any bytes come back, and any text is a safe query", () => {
    const call = agentOn(createShelf());
    call("save", BREAD);
    const roundTrip = fc.property(fc.uint8Array(), fc.string({ unit: "binary" }), (bytes, text) => {
      const saved = (input) => {
        call("save", { id: "bread", path: "data", ...input });
        return call("get", { id: "bread", path: "data" }).files[0];
      };
      const { content, encoding } = saved({ content: Buffer.from(bytes).toString("base64"), encoding: "base64" });
      expect(Buffer.from(content, encoding)).toEqual(Buffer.from(bytes));
      expect(saved({ content: `\ufeff${text}\0\r\n` })).toEqual({ path: "data", content: `\ufeff${text}\0\r\n` });
      call("search", { query: `${text}' OR "a-b"* %` });
    });
    fc.assert(roundTrip, { seed: 1, numRuns: 40 });
  });
});

test("the frontmatter gives the name and description, and overrides them only when it changes", () => {
  const call = agentOn(memoryShelf());
  const save = (description, body, more = {}) => {
    call("save", {
      id: "a",
      path: "SKILL.md",
      content: `\ufeff---\r\nname: a\r\ndescription: ${description}\r\n---\r\n${body}`,
      ...more,
    });
    return call("get", { id: "a" }).description;
  };
  expect(save("One.", "x")).toBe("One.");
  expect(save("One.", "x", { description: "Own." })).toBe("Own.");
  expect(save("One.", "y")).toBe("Own.");
  expect(save("Two.", "y")).toBe("Two.");
});

test("quoted numbers are numbers, an empty path is none in a read only, and details have a limit", () => {
  const call = agentOn(storeAt(freshPath()));
  call("save", BREAD);
  call("save", { ...BREAD, content: "7", base_revision: "1", executable: "true" });
  expect(call("get", { id: "bread", path: "" }).files).toEqual([{ path: "SKILL.md", content: "7", executable: true }]);
  expect(call("history", { id: "bread", path: "", limit: "5" }).versions).toHaveLength(1);
  expect(call("revert", { version_id: "1" }).revision).toBe(3);
  expect(failure(() => call("delete", { id: "bread", path: "" }))).toStartWith("not_found");
  expect(failure(() => call("delete", { id: "bread", base_revision: "" }))).toStartWith("invalid_input");
  expect(failure(() => call("save", { ...BREAD, description: "a".repeat(70_000) }))).toContain("over the limit");
});

test("advice judges the skill as exported, at the lines of the file as saved", () => {
  const { diagnostics } = agentOn(memoryShelf())("save", { ...BREAD, content: "# Bread\n\n[Flour](/flour.md)\n" });
  expect(diagnostics.map(({ rule }) => rule)).not.toContain("frontmatter-fence");
  expect(diagnostics[0]).toMatchObject({ severity: "error", file: "SKILL.md", line: 3 });
});

const EDIT = { id: "bread", path: "SKILL.md", old_text: "Bread", new_text: "Rye" };

test.each([
  ["save", { ...BREAD, id: "My Bread" }, /^invalid_id: .*such as my-bread/],
  [
    "save",
    { id: "rye", path: "SKILL.md", content: "x", name: "Rye", description: " " },
    /needs a name and a description/,
  ],
  ["save", { ...BREAD, path: "../x" }, /^invalid_path/],
  ["save", { ...BREAD, path: "SKILL.md/x" }, /^invalid_path: "SKILL.md" is a file/],
  ["save", { ...BREAD, path: "skill.md" }, /Save to "SKILL.md"/],
  ["save", { ...BREAD, path: ".git/config" }, /^invalid_path: ".git"/],
  ["save", { ...BREAD, content: "not base64!", encoding: "base64" }, /not valid base64/],
  ["save", { ...BREAD, content: "\ud800" }, /surrogate/],
  ["save", { ...BREAD, content: "x".repeat(2 ** 21 + 1) }, /^limit_exceeded: .*2 MiB/],
  ["save", { ...BREAD, baseRevision: 1 }, /Did you mean "base_revision"/],
  ["save", { ...BREAD, content: 7 }, /"content" is not valid: expected string/],
  ["delete", { id: "bread", file: "x.md" }, /There is no input "file"/],
  ["delete", { id: "bread", path: "" }, /^not_found: .*Its files: SKILL.md/],
  ["get", "bread", /must be an object/],
  ["get", {}, /"id" is required/],
  ["get", { id: "braed" }, /Did you mean "bread"/],
  ["get", { id: "bread", path: "SKILL.md", offset: 99 }, /next_offset/],
  ["load", { id: "Bread" }, /Did you mean "bread"/],
  ["get", { id: "bread", revision: 7 }, /ends at change 1/],
  ["edit", { ...EDIT, old_text: "Rye" }, /^not_found: old_text does not occur.*Read the file again/],
  ["edit", { ...EDIT, old_text: "#  Bread" }, /other spaces/],
  ["edit", { ...EDIT, old_text: "" }, /old_text is empty/],
  ["edit", { ...EDIT, path: "skill.md" }, /Did you mean "SKILL.md"/],
  ["edit", { ...EDIT, new_text: "\ud800" }, /surrogate/],
  ["edit", { ...EDIT, new_text: "x".repeat(2 ** 21) }, /^limit_exceeded/],
  ["edit", { ...EDIT, base_revision: 0 }, /^stale_revision/],
  ["edit", { ...EDIT, author: "someone else" }, /no input "author"/],
  ["move", { id: "bread", path: "SKILL.md", new_path: "old.md" }, /cannot be moved/],
  ["move", { id: "bread", new_path: "old.md" }, /Give either/],
  ["move", { id: "bread", path: "SKILL.md", new_id: "rye" }, /Give either/],
  ["move", { id: "bread", new_id: "Rye Bread" }, /^invalid_id/],
  ["move", { id: "bread", new_id: "rye", base_revision: 2 }, /^stale_revision/],
  ["diff", { id: "bread", from: 5 }, /ends at change 1/],
  ["diff", { id: "bread", path: "x.md" }, /has no file/],
  ["history", { id: "rye" }, /List or search/],
  ["revert", { version_id: 9 }, /no version 9/],
  ["revert", { id: "bread" }, /either "version_id"/],
  ["revert", { id: "bread", to: 2 }, /ends at change 1/],
])("a bad %s says what to do and writes nothing (%#)", (name, input, expected) => {
  const store = storeAt(freshPath());
  const call = agentOn(store);
  call("save", BREAD);
  expect(failure(() => call(name, input))).toMatch(expected);
  expect(store.list()).toMatchObject([{ id: "bread", revision: 1 }]);
});

test("a deleted skill comes back whole from any one version", () => {
  const call = agentOn(storeAt(freshPath()));
  call("save", BREAD);
  call("save", { id: "bread", path: "scripts/weigh.sh", content: "echo 250g", executable: true });
  const before = call("get", { id: "bread" });
  call("delete", { id: "bread" });
  expect(failure(() => call("get", { id: "bread" }))).toContain("It was deleted");
  const [{ version_id }] = call("history", { id: "bread" }).versions;
  expect(call("revert", { version_id })).toEqual({ id: "bread", path: "scripts/weigh.sh", revision: 4, changed: true });
  expect(call("get", { id: "bread" })).toEqual({ ...before, revision: 4 });
});

describe("what does not fit can be had in pages:", () => {
  test("skills and results", () => {
    const shelf = memoryShelf();
    const ids = Array.from({ length: 150 }, (_, index) => `s${100 + index}`);
    for (const id of ids) put(shelf, id, { "SKILL.md": "x" }, "烤面包 oven. ".repeat(id === "s100" ? 20_000 : 60));
    const call = agentOn(shelf);
    expect(pages(call, "list", {}).flatMap(({ skills }) => skills.map(({ id }) => id))).toEqual(ids);
    for (const query of ["", "oven"]) {
      expect(
        pages(call, "search", { query })
          .flatMap(({ results }) => results.map(({ id }) => id))
          .sort(),
      ).toEqual(ids);
    }
  });

  test.each([
    ["Chinese", Buffer.from(`x${"面包🍞".repeat(20_000)}`)],
    ["control characters", Buffer.alloc(50_000, 1)],
    ["binary", Buffer.alloc(200_000, "\xff\0a", "latin1")],
  ])("a long file of %s", (_, bytes) => {
    const shelf = memoryShelf();
    put(shelf, "big", { "SKILL.md": bytes, "small.md": "x" });
    const call = agentOn(shelf);
    const parts = pages(call, "get", { id: "big", path: "SKILL.md" }).map(({ files }) => files[0]);
    expect(Buffer.from(parts.map(({ content }) => content).join(""), parts[0].encoding).equals(bytes)).toBe(true);
    const whole = call("get", { id: "big" });
    expect(whole).toMatchObject({ files: [{ partial: { offset: 0 } }], omitted: [{ path: "small.md", size: 1 }] });
    expect(whole.note).toContain(`path "SKILL.md" and offset ${whole.files[0].partial.end}`);
    const loaded = pages(call, "load", { id: "big" }).map(({ content }) => content);
    expect(loaded.join("")).toBe(bytes.toString());
  });

  test("the names of thousands of files", () => {
    const shelf = memoryShelf();
    const paths = ["SKILL.md", ...Array.from({ length: 3000 }, (_, index) => `references/${1000 + index}.md`)];
    put(shelf, "many", Object.fromEntries(paths.map((path) => [path, "x".repeat(200)])));
    const call = agentOn(shelf);
    const named = pages(call, "get", { id: "many" }).flatMap(({ files, omitted = [] }) => [...files, ...omitted]);
    expect(named.map(({ path }) => path).sort()).toEqual(paths);
    const [{ files, more_files }] = call("list").skills;
    expect(files.length + more_files).toBe(paths.length);
  });

  test("a long diff, and texts that JSON makes six times as long", () => {
    const store = storeAt(freshPath());
    const odd = "\x01".repeat(5000);
    const files = Array.from({ length: 40 }, (_, at) => [`${"d".repeat(250)}/${at}.md`, fileOf(`${odd}\n`)]);
    const content = { name: odd, description: odd, files: filesOf([["SKILL.md", fileOf(odd.repeat(9))], ...files]) };
    store.update("odd", () => content, odd, { author: odd });
    const call = agentOn(store);
    for (const name of ["list", "search", "load", "get", "history"]) call(name, { id: "odd", query: "" });
    const patch = pages(call, "diff", { id: "odd" }).map((page) => page.patch);
    expect(patch.join("").match(/^diff --git/gm)).toHaveLength(41);
  });

  test("a long history", () => {
    const store = storeAt(freshPath());
    store.together(() => {
      for (let round = 1; round <= 120; round++) put(store, "busy", { "SKILL.md": `${round}` }, `${round}`.repeat(600));
    });
    const all = pages(agentOn(store), "history", { id: "busy", limit: 100 });
    const downFrom = (top) => Array.from({ length: top }, (_, index) => top - index);
    expect(all.flatMap(({ versions }) => versions.map(({ version_id }) => version_id))).toEqual(downFrom(119));
    expect(all.flatMap(({ changes }) => changes.map(({ revision }) => revision))).toEqual(downFrom(120));
  });
});
