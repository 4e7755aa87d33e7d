import { describe, expect, test } from "bun:test";
import { Scratch, skillText } from "../../../cmd/specs/harness.ts";
import { findTargets } from "../../source/targets.ts";
import { withoutSandbox } from "../sandbox/sandbox.ts";
import { WorkFolder } from "../sandbox/work-folder.ts";
import { runChecks } from "./checks.ts";
import { readTasks } from "./read-tasks.ts";
import { runSetup } from "./setup.ts";

const SKILL = { "skills/one/SKILL.md": skillText("one") };
const PLUGIN = { ".claude-plugin/plugin.json": '{ "name": "kit" }', ...SKILL };
const read = (tree, name = "one") => readTasks(findTargets([`skills/${name}`], new Scratch(tree).dir).targets[0]);
const said = ({ problems }) => problems.map(({ severity, file, start }) => `${severity} ${file}:${start.line}`);
const markdown = (head, body = "") => `---\n${head}\n---\n${body}\n`;

describe("a regex assertion of evals.json", () => {
  const readOne = (assertion) =>
    read({ ...SKILL, "skills/one/evals/evals.json": JSON.stringify([{ prompt: "Go.", assertions: [assertion] }]) });

  test.each([
    [
      { type: "regex", pattern: "^a.b" },
      { kind: "reply", pattern: /^a.b/, negated: false },
    ],
    [
      { type: "not_regex", value: "a", flags: "gi", description: "No a" },
      { pattern: /a/i, negated: true },
    ],
    [{ text: "A", check: { type: "regex", pattern: "(?is)(?P<n>a)\\\\Z" } }, { pattern: /(?<n>a)\\Z/is }],
    [{ rule: { type: "regex", pattern: "a" }, expected: false }, { negated: true }],
    [
      { type: "regex", pattern: "a", file: "out.md" },
      { kind: "file", path: "out.md" },
    ],
    [{ type: "regex", pattern: "a", target: "tool_calls" }, { kind: "rubric" }],
    [{ type: "semantic", pattern: "a" }, { kind: "rubric" }],
  ])("%j", (assertion, { pattern, ...check }) => {
    const { tasks, problems } = readOne(assertion);
    expect(problems).toEqual([]);
    expect(tasks[0].checks[0]).toMatchObject(check);
    if (pattern) expect(String(tasks[0].checks[0].pattern)).toBe(String(pattern));
  });

  test("that JavaScript cannot read goes to the grader, with a warning", () => {
    const found = readOne({ type: "regex", pattern: "a++" });
    expect(found.tasks[0].checks[0].kind).toBe("rubric");
    expect(said(found)).toEqual(["warn evals/evals.json:1"]);
  });
});

describe("a case of claude plugin eval", () => {
  const CASE = {
    "evals/fix/prompt.md": `\ufeff${markdown("max_turns: 4\nenv: { EVAL_MODE: fast }", "Fix it.")}`.replaceAll(
      "\n",
      "\r\n",
    ),
    "evals/fix/case.yaml": `context: { scaffold_script: make.sh, add_dirs: [fixture] }
graders:
  - { name: calm, type: regex, pattern: sorry, flags: i, match: not_contains }
  - { name: tested, type: tool_used, tool: Bash, input_match: '"command":"npm test' }
  - { name: loaded, type: tool_used, tool: Skill }
  - { name: order, type: tool_order, before: Read, after: Edit }
`,
    "evals/fix/make.sh": 'cp "$(dirname "$0")/fixture/a.txt" "$EVAL_MODE.txt"',
    "evals/fix/fixture/a.txt": "a",
    "evals/fix/graders/1-wrote.md": markdown("type: file_exists\npath: '**/*.md'"),
    "evals/fix/graders/2-copied.md": markdown("type: regex\ntarget: { source: file, path: fast.txt }", "^a$"),
  };

  test("is set up and checked as a task, and its graders stay out of the agent's sight", async () => {
    const found = read({ ...PLUGIN, ...CASE });
    expect(said(found)).toEqual(["info ../../evals/fix/case.yaml:6"]);
    const [task] = found.tasks;
    expect(task).toMatchObject({ name: "fix", prompt: "Fix it.", maxTurns: 4 });
    const { signal } = new AbortController();
    const scratch = new Scratch({});
    await WorkFolder.with(await withoutSandbox({ env: scratch.env, cwd: scratch.dir }), task, async (workFolder) => {
      expect([...(await runSetup(task, workFolder, signal)).keys()]).toEqual(["fast.txt", "fixture/a.txt"]);
      expect((await workFolder.run('ls "$TMPDIR"', { timeoutMs: 60_000 })).output).toBe("");
      const verdicts = async (reply, command, output) => {
        const work = { task, reply, transcript: [{ kind: "tool", command }], outputs: new Map([[output]]) };
        return (await runChecks(work, { workFolder, signal })).map(({ passed }) => passed);
      };
      expect(await verdicts("Done.", "npm test", "notes.md")).toEqual([true, true, true, true]);
      expect(await verdicts("Sorry.", "ls", "notes.txt")).toEqual([false, false, false, true]);
    });
  });

  const rubricCase = (folder, prompt, more = {}) => ({
    [`${folder}/prompt.md`]: prompt,
    [`${folder}/graders/good.md`]: markdown("type: llm", "It is good."),
    ...Object.fromEntries(Object.entries(more).map(([path, text]) => [`${folder}/${path}`, text])),
  });

  test("of a plugin with several skills goes to the skill that it names", () => {
    const loads = markdown("type: tool_used\ntool: Skill\ninput_match: 'one:two'");
    const tree = {
      ...PLUGIN,
      "skills/two/SKILL.md": skillText("two"),
      ...rubricCase("evals/a", "Make one list.", { "graders/loads.md": loads }),
      ...rubricCase("evals/one/b", "Go."),
      ...rubricCase("evals/results/one", "Go."),
      ...rubricCase("skills/two/evals/c", "Go."),
      "evals/evals.json": '{ "skill_name": "two", "evals": [{ "prompt": "d", "assertions": ["Fine"] }] }',
    };
    expect(read(tree).tasks).toMatchObject([{ name: "b", checks: [{ kind: "rubric", criterion: "It is good." }] }]);
    expect(read(tree, "two").tasks.map(({ name }) => name)).toEqual(["c", "a", "d"]);
  });

  test.each([
    [{ "graders/quiet.md": markdown("type: tool_used\ntool: Skill\nmax: 0") }, "info ../../evals/a/prompt.md:1"],
    [{ "mocks/server/tool.md": "x" }, "info ../../evals/a/prompt.md:1"],
    [{ "graders/bad.md": markdown("type: regex\npattern: '('") }, "warn ../../evals/a/graders/bad.md:3"],
    [{ "case.yaml": "context:\n  add_dirs: [../../..]" }, "warn ../../evals/a/case.yaml:2"],
  ])("with %j is left out, and is no error", (more, problem) => {
    const found = read({ ...PLUGIN, ...rubricCase("evals/a", "Go.", more) });
    expect(found.tasks).toEqual([]);
    expect(said(found)).toEqual([problem]);
  });
});
