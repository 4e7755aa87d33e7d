import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { Scratch } from "../../../cmd/specs/harness.ts";
import { textOf } from "../../core/files.ts";
import { readTasks } from "./read-tasks.ts";

const FIXTURES = {
  "evals/files/a.csv": "a",
  "evals/files/more/b.txt": "b",
  "evals/files/more/.env": "secret",
  "evals/files/more/leak": { link: "../../../../location/diary.txt" },
  "../location/diary.txt": "private",
};
const read = (tree) =>
  readTasks({ kind: "folder", path: new Scratch({ ...FIXTURES, ...tree }).dir, workspace: undefined });
const inputsOf = (task) => Object.fromEntries([...task.inputs].map(([path, file]) => [path, textOf(file)]));
const said = ({ problems }) => problems.map(({ start, message }) => `${start.line}: ${message.en}`);

const FULL = `tasks:
  - name: sums
    prompt: Add it up.
    max_turns: 5
    files:
      - ./evals/files/a.csv
      - evals\\files\\more/
      - { path: data/c.csv, from: evals/files/a.csv }
      - { path: empty.txt, content: "" }
    checks:
      - reply_matches: (?i)^total
      - file_contains: { path: out.txt, text: "42" }
      - not: { file_exists: ./a.bak }
      - command: test -s out.txt
      - rubric: It shows its working.
`;

describe("SKILL.test.yaml", () => {
  const withKeys = (keys) =>
    read({ "SKILL.test.yaml": `tasks:\n  - prompt: Go.\n    checks: [{ ran: ls }]\n    ${keys}\n` });

  test("gives canned replies their method, headers and body", () => {
    const { tasks, problems } = withKeys(`http:
      - { url: "https://a.example/x", method: post, status: 429, headers: { Retry-After: 3 }, json: [1] }
      - { url: "https://a.example/y", file: evals/files/a.csv }`);
    expect(problems).toEqual([]);
    expect(tasks[0].http.map((reply) => ({ ...reply, body: textOf(reply.body) }))).toMatchObject([
      { method: "POST", status: 429, headers: { "retry-after": "3", "content-type": "application/json" }, body: "[1]" },
      { method: undefined, status: 200, headers: { "content-type": "text/csv" }, body: "a" },
    ]);
  });

  test("a setup saved with CRLF has plain line ends", () => {
    const spec = "tasks:\n  - prompt: Go.\n    checks: [{ ran: ls }]\n    setup: |\n      git init\n      git add .\n";
    const { tasks } = read({ "SKILL.test.yaml": spec.replaceAll("\n", "\r\n") });
    expect(tasks[0].setup).toEqual(["git init\ngit add .\n"]);
  });

  test.each([
    ["setup: [true]", 'Each item of "setup" must be text'],
    ["env: [A=1]", '"env" must be a map'],
    ["env: { PORT: 080 }", '"PORT" must be text'],
    ["env: { A-B: x }", "A variable's name has only"],
    ["env: { PATH: /bin }", "A task cannot set PATH"],
    ["http: [{ url: /orders }]", "no http or https address"],
    ['http: [{ url: "http://a.example", status: 99 }]', "from 200 to 599"],
    ['http: [{ url: "http://a.example", text: a, json: 1 }]', "only one of json, text and file"],
    ['http: [{ url: "http://a.example", headers: { "a b": c } }]', "HTTP does not allow"],
    ['http: [{ url: "http://a.example", file: evals/files/more }]', "names a folder"],
    ['http: [{ url: "http://a.example", file: evals/files/more/.env }]', "may hold secrets"],
  ])("refuses %s at its line", (keys, words) => {
    expect(said(withKeys(keys))).toEqual([expect.stringMatching(new RegExp(`^4: .*${words}`))]);
  });

  test("gives prompts, inputs and checks, each with its line", () => {
    const { tasks, problems } = read({ "SKILL.test.yaml": FULL });
    expect(problems).toEqual([]);
    expect(tasks).toMatchObject([{ name: "sums", line: 2, prompt: "Add it up.", maxTurns: 5, seconds: 600 }]);
    expect(inputsOf(tasks[0])).toEqual({ "a.csv": "a", "more/b.txt": "b", "data/c.csv": "a", "empty.txt": "" });
    expect(tasks[0].checks).toMatchObject([
      { kind: "reply", pattern: /^total/im, line: 11 },
      { kind: "file", path: "out.txt", pattern: "42", label: "file_contains: out.txt: 42" },
      { kind: "file", path: "a.bak", negated: true },
      { kind: "command", command: "test -s out.txt" },
      { kind: "rubric", criterion: "It shows its working.", line: 15 },
    ]);
  });

  test("reads the same with a byte order mark, CRLF and another letter case", () => {
    const saved = read({ "skill.test.yml": `\ufeff${FULL.replaceAll("\n", "\r\n")}` });
    expect(saved.problems).toEqual([]);
    expect(saved.tasks[0].checks).toEqual(read({ "SKILL.test.yaml": FULL }).tasks[0].checks);
  });

  const task = (lines) => `tasks:\n  - prompt: Go.\n    ${lines.join("\n    ")}\n`;
  const checks = (line) => task(["checks:", `  - ${line}`]);
  const files = (...lines) => task(["checks: [{ file_exists: x }]", "files:", ...lines.map((line) => `  - ${line}`)]);
  test.each([
    ["tasks: go", '1: "tasks" must be a list.'],
    ["tasks:\n  - just a prompt", '2: Each item of "tasks" must be a map'],
    ["tasks:\n  - checks: [{ rubric: Good. }]", '2: "prompt" needs a value'],
    [task([]), "2: The task has no checks"],
    [task(["check: []"]), '3: Unknown key "check".'],
    [task(["checks: [{ rubric: Good. }]", "max_turns: 0"]), '4: "max_turns" must be a whole number from 1 to 200.'],
    [checks("reply_contain: x"), '4: Unknown key "reply_contain".'],
    [checks("reply_contains: 1.50"), '4: "reply_contains" must be text'],
    [checks("reply_contains: issue #12"), "4: The # here starts a comment"],
    [checks("reply_matches: (a"), "4: This is not a valid regular expression"],
    [checks("{ command: a, rubric: b }"), "4: A check has exactly one key."],
    [checks("file_contains: { path: a }"), '4: "text" needs a value'],
    [checks("file_exists: ../a"), '4: The path "../a" is refused'],
    [files("absent.csv"), '5: There is no file "absent.csv".'],
    [files("../location/diary.txt"), "lies outside the skill"],
    [files("evals/files/more/leak"), "lies outside the skill"],
    [files("evals/files/more/.env"), "may hold secrets"],
    [files("{ path: /etc/x, content: a }"), "it is absolute"],
    [files("{ path: a }"), '5: A file needs either "from" or "content".'],
    [files("evals/files/a.csv", "{ path: a.csv, content: b }"), '6: Two inputs would be put at "a.csv".'],
  ])("reports a mistake at its line: %j", (text, expected) => {
    expect(said(read({ "SKILL.test.yaml": text }))).toEqual([expect.stringContaining(expected)]);
  });
});

describe("evals/evals.json", () => {
  const evals = (document) => read({ "evals/evals.json": JSON.stringify(document, null, 1) });
  const criteria = ({ tasks }) => tasks.map(({ checks }) => checks.map(({ criterion }) => criterion));

  test("takes assertions, expectations, or else the expected output", () => {
    const list = [
      {
        id: 1,
        prompt: "a",
        expected_output: "A chart",
        files: ["evals/files/a.csv"],
        assertions: ["one", { name: "n", text: "two" }],
      },
      { id: 2, prompt: "b", expectations: ["three", { type: "contains", value: "x" }], tags: ["unknown"] },
      { id: "third", prompt: "c", expected_output: "A table", assertions: [] },
      { query: "d", should_trigger: false },
    ];
    for (const found of [evals({ skill_name: "x", evals: list }), evals(list)]) {
      expect(found.problems).toEqual([]);
      expect(criteria(found)).toEqual([["one", "two"], ["three", '{"type":"contains","value":"x"}'], ["A table"]]);
      expect(found.tasks.map(({ name }) => name)).toEqual(["a", "b", "third"]);
      expect(inputsOf(found.tasks[0])).toEqual({ "evals/files/a.csv": "a" });
    }
  });

  test("warns of a case that nothing could judge", () => {
    expect(evals({ evals: [{ prompt: "a" }] })).toMatchObject({
      tasks: [],
      problems: [{ severity: "warn", start: { line: 3 } }],
    });
  });
});

test("any data gives tasks that can be run, or an error", () => {
  const keys = "prompt files checks not path from content text file_contains reply_matches assertions name".split(" ");
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom(null, 1, true, "", "a", "(", "..", "evals/files/a.csv", "\0"),
      fc.array(tie("value"), { maxLength: 2 }),
      fc.dictionary(fc.constantFrom(...keys), tie("value"), { maxKeys: 3 }),
    ),
  }));
  const scratch = new Scratch(FIXTURES);
  const property = fc.property(value, value, (checks, files) => {
    scratch.write({
      "SKILL.test.yaml": JSON.stringify({ tasks: [{ prompt: "a", checks, files }] }),
      "evals/evals.json": JSON.stringify([{ prompt: "a", assertions: checks, files }, files]),
    });
    const { tasks, problems } = readTasks({ kind: "folder", path: scratch.dir, workspace: undefined });
    expect(problems.filter(({ message }) => /Unexpected failure|undefined/.test(message.en))).toEqual([]);
    expect(problems.some(({ severity }) => severity === "error") || tasks.every((task) => task.checks.length > 0)).toBe(
      true,
    );
  });
  fc.assert(property, { seed: 7, numRuns: 200 });
});
