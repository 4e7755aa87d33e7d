import { describe, expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseXml } from "@rgrove/parse-xml";
import {
  type Answer,
  MOCK_KEY,
  MOCK_MODELS,
  type Mock,
  type MockRequest,
  startMock,
} from "../../lib/model/fixtures/mock.ts";
import { Scratch, skillText, type Tree, waitFor } from "./harness.ts";

function specText(positives: string[], negatives: string[] = []): string {
  const list = (prompts: string[]) => prompts.map((prompt) => `    - ${JSON.stringify(prompt)}\n`).join("");
  return `skill: ./SKILL.md\ntriggering:\n  should_activate:\n${list(positives)}  should_not_activate:\n${list(negatives)}tasks: [] # none yet\n`;
}

function skill(folder: string, positives?: string[], negatives?: string[]): Tree {
  const entry = { [`${folder}/SKILL.md`]: skillText(folder.split("/").at(-1) ?? "", "SECRET BODY\n") };
  return positives ? { ...entry, [`${folder}/SKILL.test.yaml`]: specText(positives, negatives) } : entry;
}

/** Calls the one tool on offer, with a skill's name or its location as that tool asks. */
function load({ tools: [tool], system }: MockRequest, name: string): Answer {
  const [parameter] = tool?.parameters.required ?? [];
  const value = parameter === "path" ? new RegExp(`[\\w./]*\\b${name}/SKILL\\.md`).exec(system)?.[0] : name;
  return { calls: [{ name: tool?.name ?? "", input: { [parameter]: value } }] };
}

/** Loads the skills that a prompt asks for with `use NAME`, one a turn. */
function obedient(request: MockRequest): Answer {
  const name = [...request.prompt.matchAll(/use (\w+)/g)][request.history.length]?.[1];
  return name ? load(request, name) : { text: "I will start." };
}

const trigger = (scratch: Scratch, mock: Mock, ...args: string[]) =>
  scratch.start(["trigger", ...args], { env: mock.env }).done;

const cacheOf = (scratch: Scratch) => scratch.list(scratch.home).map((path) => join(scratch.home, path));

describe("scores", () => {
  test.each(Object.values(MOCK_MODELS))("a skill that fires as labelled passes with %s", async (model) => {
    using mock = await startMock(obedient);
    const scratch = new Scratch({
      ...skill("demo", ["use demo", "use other, use demo"], ["a poem"]),
      ...skill("other"),
    });
    const { code, json } = await trigger(scratch, mock, "--model", model, "--json", "--cheap", "--no-color");
    expect(mock.rejections).toEqual([]);
    expect(code).toBe(0);
    expect(json).toMatchObject({
      version: 1,
      skills: [
        { path: "demo", name: "demo", trigger: { precision: 1, recall: 1, f1: 1, errors: 0, rivals: 1 } },
        { name: "other", trigger: null, skipped: expect.stringContaining("no trigger prompts") },
      ],
      usage: { requests: 12, tokens: { input: 1200, output: 120 } },
    });
    expect(json.skills[0].trigger.cases[0]).toMatchObject({ prompt: "use demo", expected: true, rate: 1, line: 4 });
    expect(JSON.stringify(mock.requests)).not.toContain("SECRET BODY");
    expect(JSON.stringify(mock.requests)).not.toContain(scratch.dir);
  });

  test("a miss names the skill that the model made up, also from the cache", async () => {
    using mock = await startMock(obedient);
    const scratch = new Scratch(skill("demo", ["use create_demo"]));
    for (const requests of ["2 requests", "0 requests"]) {
      const { stdout } = await trigger(scratch, mock, "--runs", "1");
      expect(stdout).toContain('The model asked for "create_demo", but no skill has such a name.');
      expect(stdout).toContain(requests);
    }
  });

  test("a model that repeats a made-up name is not asked a third time", async () => {
    using mock = await startMock((request) => load(request, "invented"));
    const { stdout } = await trigger(new Scratch(skill("demo", ["a poem"])), mock, "--runs", "1");
    expect(stdout).toContain('keeps asking for "invented"');
    expect(mock.requests).toHaveLength(2);
  });

  test("names each wrong prompt at its line, the flaky ones and the rival that took one", async () => {
    let asked = 0;
    using mock = await startMock((request) =>
      request.prompt === "sometimes" && asked++ > 0 ? load(request, "demo") : obedient(request),
    );
    const scratch = new Scratch({
      ...skill("demo", ["use demo", "use other", "sometimes"], ["do not use demo", "a poem"]),
      ...skill("elsewhere/other"),
    });
    const { code, stdout, stderr } = await trigger(scratch, mock, "demo/SKILL.md", "--rivals", "elsewhere");
    expect(code).toBe(1);
    expect(stderr).toBe("");
    expect(stdout).toBe(`✗ demo  precision 67% · recall 67% · F1 67%  (5 prompts, 1 rival)
  demo/SKILL.test.yaml:5 missed "use other"
    Should load, but loaded in 0 of 3 runs. Taken by other (3).
  demo/SKILL.test.yaml:6 flaky "sometimes"
    Should load, and loaded in 2 of 3 runs.
  demo/SKILL.test.yaml:8 misfired "do not use demo"
    Should not load, but loaded in 3 of 3 runs.

5 prompts: 3 passed, 2 failed, 0 errors
claude-sonnet-5-6: 18 requests answered, 1,800 tokens in, 180 out, 0 runs from the cache
`);
    const quiet = await trigger(scratch, mock, "demo", "--rivals", "elsewhere", "--quiet");
    expect(quiet.stdout).toContain("missed");
    expect(quiet.stdout).not.toMatch(/flaky|tokens/);
    expect((await trigger(scratch, mock, "demo", "--rivals", "elsewhere", "--locale", "zh-CN")).stdout).toContain(
      "漏触发",
    );
  });

  test("a real trigger is never scored as a miss, nor a failure as a passed negative", async () => {
    using mock = await startMock(async (request) => {
      const { prompt, history } = request;
      await Bun.sleep(50);
      if (prompt.startsWith("fails")) return { status: 500 };
      if (prompt.startsWith("stalls")) return { fault: "hang" };
      if (prompt === "looks around" && !history[0]) return { calls: [{ name: "list_files", input: {} }] };
      return prompt === "looks around" ? load(request, "demo") : obedient(request);
    });
    const scratch = new Scratch({
      ".skillkitrc.json": '{ "concurrency": 4, "retries": 0, "requestSeconds": 5 }',
      ...skill("demo", ["looks around", "use other, then use demo", "fails", "stalls"], ["fails too", "stalls too"]),
      ...skill("other", ["nothing fires"]),
    });
    const { code, json } = await trigger(scratch, mock, "--runs", "1", "--json");
    const [demo, other] = json.skills.map((entry: { trigger: unknown }) => entry.trigger);
    expect(demo).toMatchObject({ precision: 1, recall: 1, passed: 2, failed: 0, errors: 4 });
    expect(demo.cases).toMatchObject([
      { outcome: "pass", runs: [{ loaded: ["demo"] }] },
      { outcome: "pass", runs: [{ loaded: ["other", "demo"] }], takenBy: [] },
      ...["http", "timeout", "http", "timeout"].map((code) => ({
        outcome: "error",
        rate: null,
        runs: [{ error: { code } }],
      })),
    ]);
    expect(other).toMatchObject({ precision: null, recall: 0 });
    expect(code).toBe(1);
    expect(mock.peak).toBe(4);
    // Runs share nothing: each starts from its prompt alone, with the skill listed once under its own name.
    expect(mock.requests.filter(({ history }) => history.length === 0)).toHaveLength(7);
    for (const { system } of mock.requests) expect(system.match(/<name>demo/g)).toHaveLength(1);
  });

  test.each<[string, Answer]>([
    ["refused", { stop: "refused" }],
    ["cut_off", { stop: "cut-off", calls: [{ name: "load_skill", input: { name: "demo" } }] }],
    ["unparsed_call", { text: '<tool_call>{"name": "load_skill", "arguments": {"name": "demo"}}</tool_call>' }],
    ["prompt_cut", { text: "No skill fits.", usage: { input: 2050 } }],
    ["connection", { fault: "drop" }],
    ["http", { status: 529 }],
    ["undecided", { calls: [{ name: "load_skill", input: { name: "invented" } }] }],
    ["undecided", { calls: [{ name: "search", input: {} }] }],
  ])("a run that ends as %s is an error, and is not cached", async (code, answer) => {
    using mock = await startMock(() => answer);
    const scratch = new Scratch({
      ".skillkitrc.json": '{"retries": 0}',
      ...skill("demo", [], ["a poem ".repeat(2000)]),
    });
    const result = await trigger(scratch, mock, "--json", "--runs", "1");
    expect(result.code).toBe(1);
    expect(result.json.skills[0].trigger).toMatchObject({
      errors: 1,
      f1: null,
      cases: [{ runs: [{ error: { code } }] }],
    });
    expect(cacheOf(scratch)).toEqual([]);
  });

  test("writes JUnit, in which a prompt stays text", async () => {
    using mock = await startMock((request) => (request.prompt === "breaks" ? { status: 400 } : obedient(request)));
    const scratch = new Scratch(skill("demo", ["use demo", '<b> & "\x1b[2J"'], ["breaks"]));
    const { stdout } = await trigger(scratch, mock, "--junit", "out/report.xml");
    expect(stdout).not.toContain("\x1b");
    expect(parseXml(scratch.read("out/report.xml")).root?.attributes).toMatchObject({
      tests: "3",
      failures: "1",
      errors: "1",
    });
  });
});

describe("rivals and hosts", () => {
  test("the rest of the workspace competes, and a rival cannot take the skill's name", async () => {
    using mock = await startMock(obedient);
    const scratch = new Scratch({
      "package.json": "{}",
      ...skill("packages/skills/demo", ["use demo"]),
      ...skill("packages/skills/other"),
      "installed/demo/SKILL.md": "---\nname: demo\ndescription: An older copy.\n---\n",
      "installed/manual/SKILL.md": skillText("manual", "", "disable-model-invocation: true\n"),
    });
    expect((await trigger(scratch, mock, "demo", "--rivals", "installed", "--quiet")).output).toBe("");
    expect(mock.requests[0]?.system.match(/(?<=<name>)\w+/g)).toEqual(["demo", "other"]);
    expect(mock.requests[0]?.system).not.toContain("older copy");
  });

  test("two tested skills of one name are each judged by their own description", async () => {
    using mock = await startMock((request) => (request.system.includes("Newer") ? obedient(request) : {}));
    const scratch = new Scratch({ ...skill("a/demo", ["use demo"]), ...skill("b/demo", ["use demo"]) });
    scratch.write({ "b/demo/SKILL.md": "---\nname: demo\ndescription: Newer.\n---\n" });
    expect((await trigger(scratch, mock, "--json")).json.skills).toMatchObject(
      [0, 1].map((recall) => ({ trigger: { recall } })),
    );
  });

  test.each([
    ["claude-code", "Skill", true],
    ["gemini", "activate_skill", true],
    ["pi", "read", true],
    ["codex", "read", false],
  ])("--host %s loads with %s", async (host, tool, described) => {
    using mock = await startMock(obedient);
    const { code, stdout } = await trigger(new Scratch(skill("demo", ["use demo"])), mock, "--host", host);
    expect(code).toBe(0);
    expect(mock.requests[0]?.tools[0]?.name).toBe(tool);
    expect(mock.requests[0]?.system.includes("Converts the units")).toBe(described);
    expect(stdout.includes("only this skill's name in Codex")).toBe(!described);
  });

  test("a skill that the host drops fails without a request, and is told why", async () => {
    using mock = await startMock(obedient);
    const scratch = new Scratch({ ...skill("demo", ["use demo"]), "demo/SKILL.md": "---\nname: demo\n---\n" });
    const { code, stdout } = await trigger(scratch, mock, "--host", "pi");
    expect(code).toBe(1);
    expect(mock.requests).toHaveLength(0);
    expect(stdout).toMatch(/never sees this skill in pi: .*description/);
  });
});

describe("cache", () => {
  test("a rerun sends nothing, and only what changes a request is sent again", async () => {
    using mock = await startMock(obedient);
    using elsewhere = await startMock(obedient);
    const scratch = new Scratch(skill("demo", ["use demo"], ["a poem"]));
    const sent = async (...args: string[]) => {
      expect((await trigger(scratch, mock, ...args)).code).toBe(0);
      return mock.requests.splice(0).length;
    };
    expect(await sent()).toBe(6);
    expect(await sent()).toBe(0);
    expect(await sent("--runs", "4")).toBe(2);
    expect(await sent("--no-cache")).toBe(6);
    scratch.write({ "demo/SKILL.md": skillText("demo", "Another body.\n") });
    expect(await sent()).toBe(0);
    expect(await sent("--model", MOCK_MODELS.openai)).toBe(6);
    scratch.write(skill("other"));
    expect(await sent()).toBe(6);
    await trigger(scratch, elsewhere);
    expect(elsewhere.requests).toHaveLength(6);

    for (const path of cacheOf(scratch)) {
      expect(scratch.read(path)).not.toContain(MOCK_KEY);
      writeFileSync(path, '{"version":1,"loa');
    }
    expect(await sent()).toBe(6);
    expect(await sent()).toBe(0);
  });

  test("a cache that cannot be written costs a warning, and no result", async () => {
    using mock = await startMock(obedient);
    const scratch = new Scratch({ ...skill("demo", ["use demo"]), blocked: "" });
    const env = { ...mock.env, XDG_CACHE_HOME: scratch.path("blocked") };
    const { code, stderr } = await scratch.start(["trigger"], { env }).done;
    expect(code).toBe(0);
    expect(stderr).toContain("could not be cached");
  });

  test("Ctrl-C ends it cleanly, and the next run resumes", async () => {
    let stalling = true;
    using mock = await startMock((request) =>
      stalling && request.prompt === "slow" ? { fault: "hang" } : obedient(request),
    );
    const scratch = new Scratch(skill("demo", ["use demo"], ["slow"]));
    const running = scratch.start(["trigger"], { env: mock.env });
    await waitFor("three results", () => cacheOf(scratch).length === 3 && mock.requests.length === 6);
    const { code, output } = await running.stop("SIGINT");
    expect(code).toBe(130);
    expect(output).toContain("run it again to resume");
    stalling = false;
    expect((await trigger(scratch, mock, "--json")).json.usage).toMatchObject({ requests: 3, cachedRuns: 3 });
  });
});

describe("configuration", () => {
  const many = Array.from({ length: 40 }, (_, index) => `use demo ${index}`);

  test.each([
    ["no key", { ANTHROPIC_API_KEY: "" }, [], "ANTHROPIC_API_KEY is not set"],
    ["a bad key", { ANTHROPIC_API_KEY: "sk-wrong-key" }, [], "does not accept the key"],
    ["an unknown model", {}, ["--model", "claude-none"], "cannot serve the model claude-none"],
    ["an unknown host", {}, ["--host", "codx"], "codex"],
    ["missing rivals", {}, ["--rivals", "nowhere"], "nowhere"],
  ])("%s stops at once with exit 2", async (_, env, args, message) => {
    using mock = await startMock(obedient);
    const scratch = new Scratch(skill("demo", many));
    const { code, output } = await scratch.start(["trigger", ...args], { env: { ...mock.env, ...env } }).done;
    expect(code).toBe(2);
    expect(output).toContain(message);
    expect(output).not.toContain("sk-wrong");
    expect(mock.requests.length + mock.rejections.length).toBeLessThanOrEqual(8);
  });

  test("the SDKs take nothing from the environment by themselves", async () => {
    using mock = await startMock(obedient);
    const scratch = new Scratch(skill("demo", ["use demo"]));
    const headers = "X-Stray: stray\nAuthorization: Bearer stray";
    const env = {
      ...mock.env,
      ...{ ANTHROPIC_CUSTOM_HEADERS: headers, ANTHROPIC_AUTH_TOKEN: "stray", ANTHROPIC_LOG: "debug" },
      ...{ OPENAI_CUSTOM_HEADERS: headers, OPENAI_ADMIN_KEY: "stray", OPENAI_LOG: "debug" },
    };
    for (const model of Object.values(MOCK_MODELS)) {
      scratch.write({ ".skillkitrc.json": JSON.stringify({ model }) });
      expect(await scratch.start(["trigger", "--quiet"], { env }).done).toMatchObject({ code: 0, output: "" });
    }
    expect(new Set(mock.requests.map(({ provider }) => provider)).size).toBe(3);
    expect(JSON.stringify(mock.requests)).not.toContain("stray");
  });

  test("a mistake in a test file gets its line and exit 2, and stops no other skill", async () => {
    using mock = await startMock(obedient);
    const scratch = new Scratch({ ...skill("demo", ["use demo"]), ...skill("other") });
    scratch.write({ "other/SKILL.test.yaml": "triggering:\n  should_activte:\n    - a\n" });
    const { code, stdout } = await trigger(scratch, mock, "--junit", "report.xml");
    expect(scratch.read("report.xml")).toMatch(/<failure .*other\/SKILL.test.yaml:2/);
    expect(code).toBe(2);
    expect(stdout).toContain("✓ demo");
    expect(stdout).toContain('other/SKILL.test.yaml:2:3 error Unknown key "should_activte"');
  });

  test("a report that cannot be written fails it, and the results are still one document", () => {
    const spec = "triggering: { should_activate: [halve a recipe] }";
    const scratch = new Scratch({ "demo/SKILL.md": skillText("demo"), "demo/SKILL.test.yaml": spec });
    const { code, json, stderr } = scratch.run(["trigger", "--offline", "--json", "--junit", "demo"]);
    expect(code).toBe(1);
    expect(json.skills).toHaveLength(1);
    expect(stderr).toContain("demo: this is a folder");
  });

  test("lint takes the flags that skill-test takes everywhere", () => {
    expect(new Scratch(skill("demo", ["use demo"])).run(["lint", "demo", "--cheap", "--model", "any"]).code).toBe(0);
  });

  test("with no prompts at all it says where they go", async () => {
    using mock = await startMock(obedient);
    const { code, stderr } = await trigger(new Scratch(skill("demo")), mock);
    expect(code).toBe(2);
    expect(stderr).toContain("SKILL.test.yaml");
  });
});

test("--offline needs no key, shows weak prompts as an estimate, and fails nothing", async () => {
  using mock = await startMock(obedient);
  const scratch = new Scratch({
    "forms/SKILL.md": "---\nname: forms\ndescription: Fills in PDF forms.\n---\nXylophone.\n",
    "forms/SKILL.test.yaml": specText(["fill in this form", "merge these PDF files", "xylophone"], ["a poem"]),
    "merger/SKILL.md": "---\nname: merger\ndescription: Merges PDF files.\n---\n",
  });
  const offline = (...args: string[]) =>
    scratch.start(["trigger", "--offline", ...args], { env: { ANTHROPIC_BASE_URL: mock.url } }).done;
  const { code, stdout } = await offline();
  expect(code).toBe(0);
  expect(stdout).toContain("estimate: ranks first for 1 of the 3");
  expect(stdout).toContain('forms/SKILL.test.yaml:5 weak "merge these PDF files"\n    Outranked by merger.');
  expect(stdout).toContain('forms/SKILL.test.yaml:6 weak "xylophone"\n    No word');
  const { json, stdout: document } = await offline("--json");
  expect(json.skills[0].trigger).toMatchObject({
    estimate: true,
    cases: [{ rank: 1, concern: null }, { rank: 2, concern: "outranked" }, { concern: "no-match" }, { concern: null }],
  });
  expect(stdout + document).not.toMatch(/precision|recall/);
  expect([...mock.requests, ...mock.rejections]).toEqual([]);
});
