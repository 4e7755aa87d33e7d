import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { createSearchIndex } from "./search.ts";

const SEEDED = { seed: 4, numRuns: 200 };
const skill = (id, description, body) => ({ id, name: id, description, body });
const ids = (hits) => hits.map(({ id }) => id);

const SKILLS = [
  skill("pdf-tools", "Merges and splits documents.", "Call rotatePages to turn a scan."),
  skill("charts", "Draws charts from spreadsheets."),
  skill("dotnet", "Reviews C# code."),
  skill("native", "Reviews C++ code."),
  skill("kernel", "Reviews C code."),
  skill("cv", "Writes a résumé."),
  skill("weekly", "根据提交记录生成周报，支持Git仓库。"),
  skill("minutes", "会議の議事録を作成し、データベースに保存する。"),
  skill("library", "本を探す。"),
  skill("forms", "Создание управляемых форм и отчётов."),
  skill("korean", "보고서를 작성합니다."),
];
const index = createSearchIndex(SKILLS);

describe("search", () => {
  test.each([
    ["I have two PDFs; could you help with merging them?", "pdf-tools"],
    ["rotate the pages", "pdf-tools"],
    ["rotatepages", "pdf-tools"],
    ["pdfTools", "pdf-tools"],
    ["ＰＤＦ", "pdf-tools"],
    ["review my c# code", "dotnet"],
    ["review my C++17 code", "native"],
    ["review my C code", "kernel"],
    ["RESUME", "cv"],
    ["re\u0301sume\u0301", "cv"],
    ["帮我写一下这周的周报", "weekly"],
    ["git", "weekly"],
    ["昨日の議事録をまとめて", "minutes"],
    ["ﾃﾞｰﾀﾍﾞｰｽ", "minutes"],
    ["おすすめの本は？", "library"],
    ["сделай отчеты", "forms"],
    ["новая форма", "forms"],
    ["работа с формами", "forms"],
    ["보고서", "korean"],
  ])("%s finds %s first", (query, id) => {
    expect(ids(index.search(query, { limit: 1 }))).toEqual([id]);
  });

  test.each(["", "*", "quantum zebra", "what can you do for me", "のを", "constructor __proto__"])(
    "%p matches no word",
    (query) => expect(index.search(query)).toEqual([]),
  );

  const order = (query, ...skills) => ids(createSearchIndex(skills).search(query));

  test("a name counts for more than a description, and that for more than a body", () => {
    const skills = [skill("a", "x y", "invoice z"), skill("b", "invoice y", "x z"), skill("invoice", "x y", "x z")];
    const bodies = [skill("c", "x y", "invoice z"), skill("d", "x y", "invoice z")];
    expect(order("invoice", ...skills, ...bodies).slice(0, 3)).toEqual(["invoice", "b", "a"]);
  });

  test("a phrase beats the same words apart", () => {
    const skills = [skill("a", "pull data, request access"), skill("b", "pull request, data access")];
    expect(order("open a pull request", ...skills)).toEqual(["b", "a"]);
  });

  test.each([
    "Draws logos. Do NOT use for slides. Exports vectors.",
    "Draws logos, not for slides. Exports vectors.",
    "Draws logos. Don’t use when slides are wanted.\nExports vectors.",
    "Draws logos。不适用于 slides。Exports vectors",
    "Draws logos。slides には使わない。Exports vectors",
  ])("what a description rules out does not count: %s", (description) => {
    const found = ["logo", "slides", "vector"].map((query) => order(query, skill("a", description)));
    expect(found).toEqual([["a"], [], ["a"]]);
  });

  test("characters beyond 16 bits pair up like others", () => {
    const skills = [skill("pair", "𠮷野家"), skill("apart", "野𠮷"), skill("single", "𠮷")];
    expect(["去𠮷野", "𠮷"].map((query) => order(query, ...skills))).toEqual([["pair"], ["single"]]);
  });

  test("a body is ranked by its first 20,000 characters", () => {
    const long = skill("a", "x", `early ${"filler ".repeat(3000)} late`);
    expect(["early", "late"].map((query) => order(query, long))).toEqual([["a"], []]);
  });

  test("ties go by id, wherever the limit falls", () => {
    const tied = createSearchIndex(["c", "a", "d", "b"].map((id) => ({ id, name: "same", description: "text" })));
    const results = [0, 2, 9].map((limit) => ids(tied.search("text", { limit })).join(""));
    expect(results).toEqual(["", "ab", "abcd"]);
  });
});

describe("find", () => {
  test.each([
    "",
    " \n",
    "*",
    "all",
    "All Skills",
    "list skills",
    "What skills do I have?",
    "列出所有技能",
    "スキル一覧",
  ])("%p gives every skill", (query) => expect(ids(index.find(query))).toEqual(ids(SKILLS).sort()));

  test("a query with a topic is not broad", () => {
    expect(ids(index.find("list all skills for charts"))).toEqual(["charts"]);
    expect(index.find("quantum zebra")).toEqual([]);
  });

  test("the skill of that name comes first, then those that contain the query, then the ranking", () => {
    const skills = [
      skill("a", "Log, then read; log, then read.", "read log ".repeat(9)),
      skill("b", "Can proofread logs."),
      skill("read-log", "Shows a file."),
    ];
    expect(ids(createSearchIndex(skills).find("read log"))).toEqual(["read-log", "b", "a"]);
  });

  test("an id finds its skill first, whatever that is named", () => {
    const skills = [skill("a", "Runs ship-it."), { id: "ship-it", name: "Deploy", description: "Releases." }];
    expect(ids(createSearchIndex(skills).find(" ship-it "))).toEqual(["ship-it", "a"]);
  });

  test("any substring of a name or description is found, in any letter case", () => {
    const letters = fc.constantFrom(..."aB ßΣςİıЙёé\u0301中が한😀-_.%*\n");
    const text = fc.oneof(fc.string({ unit: letters }), fc.string());
    const property = fc.property(text, text, text, fc.boolean(), (before, part, after, inName) => {
      const whole = before + part + after;
      const one = createSearchIndex([{ id: "x", name: inName ? whole : "n", description: inName ? "" : whole }]);
      for (const query of [part, part.toUpperCase(), part.toLowerCase()]) expect(ids(one.find(query))).toEqual(["x"]);
    });
    fc.assert(property, { ...SEEDED, numRuns: 1000 });
  });

  test("any text is a safe query", () => {
    const property = fc.property(fc.string({ unit: "binary", maxLength: 200 }), (query) => {
      const scores = index.find(query).map(({ score }) => score);
      expect(scores.every(Number.isFinite)).toBe(true);
      expect(scores).toEqual([...scores].sort((a, b) => b - a));
    });
    fc.assert(property, SEEDED);
    expect(ids(index.find(`charts ${"(.*[\\".repeat(200_000)}`))).toEqual(["charts"]);
  });
});

test("after any updates, an index answers as one built afresh", () => {
  const word = fc.constantFrom("alpha", "beta", "gamma", "delta", "报告", "the", "often ".repeat(300));
  const words = fc.array(word).map((all) => all.join(" "));
  const id = fc.constantFrom("a", "b", "c", "d", "e");
  const step = fc.oneof(id, fc.record({ id, name: words, description: words, body: words }));
  const property = fc.property(fc.array(step, { maxLength: 30, size: "max" }), words, (steps, query) => {
    const updated = createSearchIndex();
    const model = new Map();
    for (const change of steps) {
      if (typeof change === "string") for (const target of [updated, model]) target.delete(change);
      else {
        updated.set(change);
        model.set(change.id, change);
      }
    }
    const fresh = createSearchIndex([...model.values()].reverse());
    expect(updated.search(query)).toEqual(fresh.search(query));
    expect(updated.find(query)).toEqual(fresh.find(query));
  });
  fc.assert(property, SEEDED);
});
