import { describe, expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { parseXml } from "@rgrove/parse-xml";
import { gradeAll, isGrader, shell, skillFolderOf } from "../../lib/eval/run/fixtures/agent.ts";
import { HAS_BWRAP } from "../../lib/eval/sandbox/fixtures/programs.ts";
import { MOCK_KEY, MOCK_MODELS, startMock } from "../../lib/model/fixtures/mock.ts";
import { Scratch, skillText, waitFor } from "./harness.ts";

const TASKS = `tasks:
  - name: doubles
    prompt: Double the number.
    files: [{ path: in.txt, content: "21" }]
    checks:
      - reply_matches: (?i)^done
      - file_contains: { path: out/n.txt, text: "42" }
      - not: { file_exists: in.bak }
      - command: test "$(cat in.txt)" = 21
      - rubric: It used the script.
`;
const skillWith = (tasks, name = "doubler") => ({
  [`${name}/SKILL.md`]: skillText(name, "Run `node scripts/double.mjs N`.\n"),
  [`${name}/scripts/double.mjs`]: "console.log(process.argv[2] * 2);",
  [`${name}/SKILL.test.yaml`]: tasks,
});
const oneTask = (more = "") => `tasks:\n  - prompt: Go.\n    checks: [{ reply_contains: Done }]\n${more}`;

/** Uses all three tools where it has the skill, and gives up where it has not. */
function competent(request) {
  if (isGrader(request)) return gradeAll(request, (record) => record.steps.length > 0);
  const { history } = request;
  const folder = skillFolderOf(request);
  if (!folder) return { text: "I cannot." };
  if (history.length === 0) return { text: "Reading.", calls: [{ name: "read_file", input: { path: "in.txt" } }] };
  if (history.length === 1) return shell(`node ${folder}/scripts/double.mjs ${history[0].result}`);
  if (history.length > 2) return { text: "Done." };
  return { calls: [{ name: "write_file", input: { path: "out/n.txt", content: history[1].result } }] };
}

async function run(tree, script, args = [], env = {}) {
  using mock = await startMock(script);
  const scratch = new Scratch({ ".skillkitrc.json": '{ "retries": 0 }', ...tree });
  const sandbox = HAS_BWRAP && !args.includes("--no-sandbox") ? [] : ["--no-sandbox"];
  const result = await scratch.start(["run", ...args, ...sandbox], { env: { ...mock.env, ...env } }).done;
  return { result, scratch, mock };
}

test.each(Object.values(MOCK_MODELS))("an agent on %s does a task with the skill", async (model) => {
  const { result, scratch, mock } = await run(skillWith(TASKS), competent, ["--json", "--model", model]);
  expect(result.code).toBe(0);
  expect(mock.rejections).toEqual([]);
  const [{ run: found }] = result.json.skills;
  expect(found).toMatchObject({ outcome: "pass", passRate: 1, tokens: 440, usage: { input: 500, output: 50 } });
  const [attempt] = found.tasks[0].runs;
  expect(attempt).toMatchObject({ turns: 4, outputs: ["out/n.txt"], checks: Array(5).fill({ passed: true }) });
  expect(found.folder).toStartWith("doubler/.skillz/runs/doubler/");
  expect(scratch.read(`${found.folder}/${attempt.folder}/outputs/out/n.txt`)).toBe("42");
  expect(JSON.parse(scratch.read(`${found.folder}/${attempt.folder}/transcript.json`))).toMatchObject({
    version: 1,
    ...attempt,
  });
  expect(readdirSync(scratch.env.TMPDIR)).toEqual([]);
});

test("what is kept never ships", async () => {
  const { scratch } = await run(skillWith(TASKS), competent);
  expect(scratch.run(["build", "doubler", "--out", "out"]).code).toBe(0);
  expect(scratch.list("out/doubler")).toEqual(["SKILL.md", "scripts/double.mjs"]);
  expect(scratch.read("doubler/.skillz/.gitignore")).toBe("*\n");
});

test("--baseline reports the difference, and its failures fail nothing", async () => {
  const { result, mock } = await run(skillWith(TASKS), competent, ["--baseline", "--runs", "2"]);
  expect(result.code).toBe(0);
  expect(result.stdout).toContain("2/2 with the skill, 0/2 without");
  expect(result.stdout).toMatch(/Difference +\+100% +\+60% +\+330 /);
  const folders = mock.requests
    .filter((request) => !isGrader(request))
    .map(({ system }) => /folder is (\S+)/.exec(system)[1]);
  expect(new Set(folders).size).toBe(4);
});

test("a failed check is reported at its line with its evidence, also in JUnit", async () => {
  const lazy = (request) => (isGrader(request) ? gradeAll(request, () => false) : { text: "Done." });
  const { result, scratch } = await run(skillWith(TASKS), lazy, ["--junit", "j.xml"]);
  expect(result.code).toBe(1);
  expect(result.stdout).toMatch(/SKILL.test.yaml:7:1 .*file_contains: out\/n.txt: 42.*\n.*There is no file out\/n.txt/);
  expect(result.stdout).toMatch(/SKILL.test.yaml:10:1 .*It used the script.*\n.*Seen in the record/);
  expect(parseXml(scratch.read("j.xml")).root.attributes).toMatchObject({ tests: "1", failures: "1", errors: "0" });
});

test("a check that cannot look fails, negated or not", async () => {
  const checks = "[{ not: { command: no-such-program } }, { not: { file_contains: { path: absent, text: x } } }]";
  const { result } = await run(skillWith(`tasks: [{ prompt: Go., checks: ${checks} }]`), () => ({ text: "Done." }), [
    "--json",
  ]);
  expect(result.json.skills[0].run.tasks[0].runs[0].checks).toMatchObject([{ passed: false }, { passed: false }]);
});

test("evals/evals.json is graded from the files that the agent made", async () => {
  const evals = [
    { id: 1, prompt: "Copy it.", files: ["evals/files/a.txt"], expectations: ["It is copied.", "It is short."] },
  ];
  const tree = {
    ...skillWith(""),
    "doubler/evals/evals.json": JSON.stringify({ evals }),
    "doubler/evals/files/a.txt": "alpha",
  };
  const { result } = await run(tree, (request) => {
    if (isGrader(request))
      return gradeAll(request, (record) =>
        Bun.deepEquals(record.files_made_or_changed.files, [{ path: "b.txt", content: "alpha" }]),
      );
    return request.history.length === 0 ? shell("cp evals/files/a.txt b.txt") : { text: "Done." };
  });
  expect(result.code).toBe(0);
  expect(result.stdout).toContain("1/1");
});

describe("an error is not a failed task", () => {
  test.each([
    ["an overloaded server", { status: 529 }, "answered 529"],
    ["a dropped connection", { fault: "drop" }, "connection"],
    ["a refusal", { stop: "refused" }, "refused"],
    ["a cut-off reply", { text: "Done", stop: "cut-off" }, "cut off"],
    ["a server that outlasts the task", { fault: "hang" }, "ran out while waiting"],
  ])("%s", async (_, answer, reason) => {
    const limit = answer.fault === "hang" ? "    timeout_seconds: 1" : "";
    const tree = { ...skillWith(oneTask(limit)), ...skillWith(oneTask(), "other") };
    const script = ({ system }) => (system.includes("skills/other") ? { text: "Done." } : answer);
    const { result } = await run(tree, script, ["--json"]);
    const [broken, other] = result.json.skills.map((skill) => skill.run);
    expect(result.code).toBe(1);
    expect(other.outcome).toBe("pass");
    expect(broken).toMatchObject({ outcome: "error", errors: 1, passRate: null });
    expect(broken.tasks[0].runs[0].reason).toContain(reason);
  });

  test.each([
    [1, "pass"],
    [2, "error"],
  ])("a grader that answers %i times in prose gives %s", async (times, outcome) => {
    let asked = 0;
    const script = (request) => (isGrader(request) && ++asked <= times ? { text: "Fine." } : competent(request));
    const { result, mock } = await run(skillWith(TASKS), script, ["--json"]);
    expect(result.json.skills[0].run.outcome).toBe(outcome);
    expect(mock.rejections).toEqual([]);
  });
});

test.each([
  ["max_turns: 2", "true", "within 2 turns"],
  ["timeout_seconds: 5", "sleep 60", "within 5 s"],
])("an agent that runs past %s fails", async (limit, command, reason) => {
  const { result } = await run(skillWith(oneTask(`    ${limit}`)), () => shell(command), ["--json"]);
  expect(result.json.skills[0].run.tasks[0].runs[0]).toMatchObject({
    outcome: "fail",
    reason: expect.stringContaining(reason),
  });
});

test("a run that leaves more files than can be kept is an error that names the limit", async () => {
  const script = ({ history }) => (history.length > 0 ? { text: "Done." } : shell("seq 5001 | xargs touch"));
  const { result } = await run(skillWith(oneTask()), script);
  expect(result.code).toBe(1);
  expect(result.stdout).toContain("working folder is over the limit");
});

test.skipIf(process.platform !== "linux")(
  "a file whose name is not UTF-8 is named as left out, and fails nothing",
  async () => {
    const make = shell(`name=$(printf 'caf\\351'); touch good.txt $name.txt; mkdir $name; touch $name/inner`);
    const script = ({ history }) => (history.length > 0 ? { text: "Done." } : make);
    const { result, scratch } = await run(skillWith(oneTask()), script, ["--json"]);
    const [made] = result.json.skills[0].run.tasks[0].runs;
    expect(made).toMatchObject({ outcome: "pass", outputs: ["good.txt"] });
    expect(made.leftOut.sort()).toEqual(["caf\ufffd", "caf\ufffd.txt"]);
    expect(readdirSync(scratch.env.TMPDIR)).toEqual([]);
  },
);

test("a reply whose content is a list of chunks is read as its text", async () => {
  const content = [
    { type: "text", text: "Do" },
    { type: "text", text: "ne." },
  ];
  const raw = JSON.stringify({ choices: [{ message: { content }, finish_reason: "stop" }] });
  const { result } = await run(skillWith(oneTask()), () => ({ raw }), ["--model", MOCK_MODELS.compatible]);
  expect(result.code).toBe(0);
});

test("a call that goes wrong is answered, and the agent goes on", async () => {
  const calls = [
    { name: "browse", input: {} },
    { name: "write_file", input: { path: 1 } },
    { name: "read_file", input: { path: "absent" } },
  ];
  const { result, mock } = await run(skillWith(oneTask()), ({ history }) =>
    history.length ? { text: "Done." } : { calls },
  );
  expect(result.code).toBe(0);
  expect(mock.requests[1].history.map((call) => call.result).join("\n")).toMatch(
    /no tool browse.*"path" is not valid.*no file absent/s,
  );
});

test.skipIf(!HAS_BWRAP)("the agent's commands and the checks' are confined, and no key reaches either", async () => {
  const probe = "cat $(cat where)/../home/diary.txt";
  const attempt = async (args) => {
    const scratch = new Scratch({ "../home/diary.txt": "home-marker" });
    const task = { prompt: "Go.", files: [{ path: "where", content: scratch.dir }], checks: [{ command: probe }] };
    scratch.write(skillWith(JSON.stringify({ tasks: [task] })));
    using mock = await startMock(({ history }) => (history.length ? { text: "Done." } : shell(`env; ${probe}`)));
    const { stdout, json } = await scratch.start(["run", "--json", ...args], { env: mock.env }).done;
    expect(stdout).toContain("TMPDIR=");
    expect(stdout).not.toContain(MOCK_KEY);
    const [{ transcript, checks }] = json.skills[0].run.tasks[0].runs;
    return [transcript[0].result.includes("home-marker"), checks[0].passed];
  };
  expect(await attempt(["--no-sandbox"])).toEqual([true, true]);
  expect(await attempt([])).toEqual([false, false]);
});

describe("exit code 2", () => {
  test.each([
    ["no key", TASKS, { ANTHROPIC_API_KEY: "" }, "ANTHROPIC_API_KEY is not set"],
    ["a bad key", TASKS, { ANTHROPIC_API_KEY: "sk-wrong-0123456789" }, "does not accept the key"],
    ["no tasks", "tasks: []", {}, "No tasks found"],
    ["a mistake", "tasks:\n  - promt: Go.", {}, 'SKILL.test.yaml:2:5 error Unknown key "promt"'],
  ])("for %s", async (_, tasks, env, said) => {
    const { result, mock } = await run(skillWith(tasks), competent, [], env);
    expect(result.code).toBe(2);
    expect(result.output).toContain(said);
    expect(mock.requests).toEqual([]);
  });

  test("for no sandbox, with the way out", async () => {
    using mock = await startMock(competent);
    const scratch = new Scratch(skillWith(TASKS));
    const { code, stderr } = await scratch.start(["run"], { env: { ...mock.env, PATH: scratch.home } }).done;
    expect(code).toBe(2);
    expect(stderr).toMatch(/No sandbox.*--no-sandbox/s);
    expect(mock.requests).toEqual([]);
  });
});

test("--cheap reads the tasks and needs no key", () => {
  const { code, stdout } = new Scratch(skillWith(TASKS)).run(["run", "--cheap", "--locale", "zh-CN"]);
  expect(code).toBe(0);
  expect(stdout).toContain("已跳过");
});

test("Ctrl-C ends the command that is running, and keeps the transcript so far", async () => {
  using mock = await startMock(() => shell("touch started; sleep 60"));
  const scratch = new Scratch(skillWith(oneTask()));
  const running = scratch.start(["run", ...(HAS_BWRAP ? [] : ["--no-sandbox"])], { env: mock.env });
  await waitFor("the command", () =>
    readdirSync(scratch.env.TMPDIR).some((folder) => scratch.exists(`../tmp/${folder}/work/started`)),
  );
  expect((await running.stop()).code).toBe(130);
  expect(readdirSync(scratch.env.TMPDIR)).toEqual([]);
  expect(scratch.read(scratch.list().find((path) => path.endsWith("transcript.json")))).toContain("sleep 60");
});
