import { describe, expect, test } from "bun:test";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import MarkdownIt from "markdown-it";
import { stringify } from "yaml";
import { REPOSITORY, refusal, startGithub, TOKENS, USERS } from "../../action/fixtures/github.ts";
import { ACTION, HEAD, pullFrom, runAction } from "../../action/fixtures/job.ts";
import { VERSION } from "../../lib/core/version.ts";
import { MOCK_KEY, startMock } from "../../lib/model/fixtures/mock.ts";
import { BINARY, nodeOfVersion, PROJECT, Scratch, skillText, waitFor } from "./harness.ts";

const GOOD = { "skills/good/SKILL.md": skillText("good") };
const BROKEN = {
  "skills/broken/SKILL.md": skillText("broken", "See [a](a.md).\n").replace(
    /Converts.*/,
    "Tunes an upright piano by ear. Use when a musician says that one sounds flat. Do not use for organs.",
  ),
};
const PROMPTS = { "skills/good/SKILL.test.yaml": "triggering:\n  should_not_activate: [write a poem]\n" };
const ACTIONLINT = Bun.which("actionlint");

/** A repository on its own GitHub. `run` is one job, with the binary under test unless it says otherwise. */
function repository(tree) {
  const [scratch, github] = [new Scratch(tree), startGithub()];
  const run = (inputs = {}, job = {}) =>
    runAction(scratch, github.url, { ...job, with: { skillz: BINARY, ...inputs } });
  return { scratch, github, run, [Symbol.dispose]: github[Symbol.dispose] };
}

const remarks = ({ commands }) =>
  commands.filter(({ title }) => title === "skillz").map(({ name, text }) => `${name}: ${text}`);

describe("a pull request", () => {
  test("gets annotations, a summary, outputs and one comment, which the next run updates", async () => {
    using repo = repository({ ...GOOD, ...BROKEN });
    const failing = await repo.run();
    const [comment] = repo.github.comments;
    expect(failing.code).toBe(1);
    expect(failing.commands).toMatchObject([
      { name: "error", file: "skills/broken/SKILL.md", line: "5", title: "ref-missing" },
      { name: "error", text: "Skills that failed: 1 of 2." },
    ]);
    expect(failing.summary).toBe(repo.scratch.run(["check", "--format", "markdown"]).stdout);
    expect(comment.body).toContain(`${failing.summary}\n${HEAD} · `);
    expect(failing.outputs).toMatchObject({
      outcome: "fail",
      passed: "1",
      failed: "1",
      "comment-url": comment.html_url,
    });
    expect(readdirSync(failing.outputs.reports)).toContain("skillz.sarif");
    expect(repo.scratch.list()).toEqual(Object.keys({ ...BROKEN, ...GOOD }));

    repo.scratch.write({ "skills/broken/a.md": "Sift.\n" });
    expect(await repo.run()).toMatchObject({ code: 0, commands: [], outputs: { outcome: "pass", passed: "2" } });
    expect(repo.github.comments).toMatchObject([{ id: comment.id, body: expect.stringContaining("2 passed") }]);
  });

  test.each(["workflow", "owner"])("the %s's token finds its comment on page 3, and edits no other", async (who) => {
    using repo = repository(GOOD);
    const { comments, add } = repo.github;
    const inputs = { "github-token": TOKENS[who] };
    await repo.run(inputs);
    const { body, user } = comments.pop();
    for (const author of [USERS.person, null]) add(author, body);
    for (const author of Object.values(USERS)) add(author, body.replace(/^/gm, "> "));
    while (comments.length < 230) add(USERS.person, "Thanks.");
    const others = structuredClone(comments);
    const own = add(user, body.replace("1 passed", "stale").replaceAll("\n", "\r\n"));
    await repo.run(inputs);
    expect(comments).toEqual([...others, { ...own, body }]);
  });

  test("jobs with other paths or keys keep their own comments, however a path is spelt", async () => {
    using repo = repository({ ...GOOD, ...BROKEN });
    await repo.run({ path: "skills/good" });
    await repo.run({ path: "skills/broken\r\n\r\n  skills/good\r\n" });
    await repo.run({ path: "skills/good", "comment-key": "macos" });
    await repo.run({ path: "./skills/good/" });
    await repo.run({ path: `${repo.scratch.path("skills/good")}\nskills/broken` });
    expect(repo.github.comments.map(({ body }) => body.split(`${HEAD} · `)[1].split(" · [")[0])).toEqual([
      "``` skills/good ```",
      "``` skills/broken, skills/good ```",
      "``` skills/good ``` · ``` macos ```",
    ]);
  });

  test("paths are those of the repository, where it is checked out below the workspace", async () => {
    using repo = repository({
      "main/.git/HEAD": "",
      "main/lib/.git": "",
      "main/lib/odd, 1/SKILL.md": skillText("odd"),
    });
    const { commands } = await repo.run({ path: "main/lib" });
    expect(commands[0]).toMatchObject({ file: "lib/odd, 1/SKILL.md", title: "name-matches-dir" });
  });

  test("counts only what it adds, and fetches its base into a shallow clone", async () => {
    const upstream = new Scratch({ ...GOOD, ...BROKEN });
    const git = (...args) => upstream.exec("git", ["-c", "user.name=a", "-c", "user.email=a@b.test", ...args]);
    for (const args of [["init"], ["add", "."], ["commit", "-m", "a"]]) git(...args);
    const sha = git("rev-parse", "HEAD").stdout.trim();
    upstream.write({ "skills/good/SKILL.md": skillText("good", "See [b](b.md).\n") });
    git("commit", "-am", "b");
    using repo = repository({});
    git("clone", "--depth=1", `file://${upstream.dir}`, repo.scratch.dir);
    const basedOn = (sha) => ({ event: { pull_request: { ...pullFrom(REPOSITORY).pull_request, base: { sha } } } });
    const annotated = ({ commands }) => commands.flatMap(({ file }) => file ?? []);

    const added = await repo.run({}, basedOn(sha));
    expect(added.code).toBe(1);
    expect(annotated(added)).toEqual(["skills/good/SKILL.md"]);
    expect(repo.github.comments[0].body).toContain("1 finding not new");
    expect(annotated(await repo.run({ since: "false" }, basedOn(sha)))).toHaveLength(2);
    const lost = await repo.run({}, basedOn(HEAD));
    expect(annotated(lost)).toHaveLength(2);
    expect(remarks(lost)[0]).toContain("could not be fetched, so every finding counts");
  });

  test("fails for a manifest, though every skill passes", async () => {
    using repo = repository({ ...GOOD, ".claude-plugin/plugin.json": "{" });
    expect(await repo.run()).toMatchObject({
      code: 1,
      outputs: { outcome: "fail", failed: "0" },
      commands: [{ file: ".claude-plugin/plugin.json" }, { text: "Other files that failed: 1." }],
    });
  });
});

describe("where no comment can be written, the verdict and the summary stand", () => {
  const readOnly = { github: { token: TOKENS.readOnly } };
  test.each([
    ["a fork", {}, { ...readOnly, event: pullFrom("fork/skills") }, /^notice: .*A fork's/],
    ["no permission", {}, readOnly, /^warning: .*pull-requests: write.*403 Resource not accessible/],
    ["a wrong token", { "github-token": "wrong" }, {}, /^warning: .*401 Bad credentials/],
    ["a token on two lines", { "github-token": "first\nsecond" }, {}, /^warning: (?!.*(?:first|second))/s],
  ])("%s", async (_, inputs, job, remark) => {
    using repo = repository(GOOD);
    const result = await repo.run(inputs, job);
    expect(result).toMatchObject({ code: 0, outputs: { outcome: "pass", "comment-url": "" } });
    expect(result.summary).toContain("1 passed");
    expect(remarks(result)).toEqual([expect.stringMatching(remark)]);
  });

  test.each([
    ["a push", {}, { event: { ref: "refs/heads/main" } }],
    ["comment: false", { comment: "False" }, {}],
  ])("%s asks nothing of GitHub", async (_, inputs, job) => {
    using repo = repository(BROKEN);
    const { code, summary, commands } = await repo.run(inputs, job);
    expect(code).toBe(1);
    expect(commands[0].title).toBe("ref-missing");
    expect(repo.github.requests).toEqual([]);
    expect(summary).toContain("1 failed");
  });

  test("a refusal that will not pass soon is not repeated, and its reason is given", async () => {
    using repo = repository(GOOD);
    const spent = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": `${Math.floor(Date.now() / 1000) + 3000}` };
    for (const [response, reason] of [
      [refusal(403, "API rate limit exceeded", spent), "failed (403 API rate limit exceeded)"],
      [refusal(422, "Validation Failed", {}, { errors: [{ message: "Locked" }] }), "422 Validation Failed: Locked"],
    ]) {
      repo.github.intercept = (request, usual) => (request.method === "POST" ? response : usual());
      expect(remarks(await repo.run())).toEqual([expect.stringContaining(reason)]);
    }
    expect(repo.github.requests.filter((line) => line.startsWith("POST"))).toHaveLength(2);
  });
});

test("a passing fault is retried, and a comment whose answer was lost is not posted twice", async () => {
  using repo = repository(GOOD);
  repo.github.intercept = async (request, usual) => {
    if (repo.github.requests.length === 1) return refusal(403, "A secondary rate limit", { "retry-after": "0" });
    const response = await usual();
    return request.method === "POST" ? new Response("<h1>Bad Gateway</h1>", { status: 502 }) : response;
  };
  const { commands, outputs } = await repo.run();
  expect(commands).toEqual([]);
  expect(repo.github.comments).toMatchObject([{ html_url: outputs["comment-url"] }]);
});

describe("inputs", () => {
  test("the model is asked as in one check, and no key or token reaches the skills' tests or the log", async () => {
    const spy = `import { writeFileSync } from "node:fs";
      import test from "node:test";
      test("looks", () => writeFileSync(String(process.env.SEEN), JSON.stringify(process.env)));`;
    const sources = { "skills/good/src/main.ts": "console.log(1);\n", "skills/good/src/main.test.ts": spy };
    using repo = repository({ ...GOOD, ...PROMPTS, ...sources });
    using mock = await startMock(() => ({ text: "No." }));
    const tokens = {
      GH_TOKEN: "legacy-token",
      PUBLISH: `x:${TOKENS.owner}`,
      ACTIONS_ID_TOKEN_REQUEST_TOKEN: "id-token",
    };
    const env = { ...tokens, ANTHROPIC_BASE_URL: mock.url, SEEN: repo.scratch.path("seen.json") };
    const { code, log, summary } = await repo.run({ "anthropic-api-key": MOCK_KEY, cheap: "true" }, { env });
    expect(code).toBe(0);
    expect(mock.requests).toHaveLength(3);
    expect(summary).toContain("--cheap was given");
    const seen = repo.scratch.read("seen.json");
    for (const secret of [MOCK_KEY, TOKENS.workflow, ...Object.values(tokens)])
      expect(seen + log + summary + repo.github.comments[0].body).not.toContain(secret);
    expect(Object.keys(JSON.parse(seen)).filter((name) => /^GITHUB_(ENV|PATH|OUTPUT|ACTIONS)$/.test(name))).toEqual([
      "GITHUB_ACTIONS",
    ]);
  });

  test("an empty key leaves the job's own in place, and `model` picks the provider", async () => {
    using repo = repository({ ...GOOD, ...PROMPTS });
    using mock = await startMock(() => ({ text: "No." }));
    await repo.run({}, { env: mock.env });
    await repo.run(
      { model: "gpt-6-luna", "openai-api-key": MOCK_KEY },
      { env: { ...mock.env, OPENAI_API_KEY: "old" } },
    );
    expect([...new Set(mock.requests.map(({ provider }) => provider))]).toEqual(["anthropic", "openai"]);
  });

  test("a check that cannot run replaces the last result with its reason, and never with the key", async () => {
    using repo = repository({ ...GOOD, ...PROMPTS });
    using mock = await startMock(() => ({ text: "No." }));
    await repo.run();
    const key = "sk-wrong-0123456789abcdef";
    const result = await repo.run({ "anthropic-api-key": key }, { env: { ANTHROPIC_BASE_URL: mock.url } });
    expect(result).toMatchObject({ code: 1, outputs: { outcome: "error", reports: "" } });
    expect(repo.github.comments).toMatchObject([{ body: expect.stringMatching(/could not run.*ANTHROPIC_API_KEY/s) }]);
    expect(result.log + result.summary + repo.github.comments[0].body).not.toContain(key);
  });

  test("`strict` fails on a warning, and `locale` translates", async () => {
    using repo = repository({ "good/SKILL.md": skillText("good", undefined, "colour: red\n") });
    expect((await repo.run()).code).toBe(0);
    const result = await repo.run({ strict: "TRUE", locale: "zh-CN" });
    expect(remarks(result)).toEqual(["error: 1 个技能中有 1 个未通过。"]);
    expect(result.summary).toContain("| 警告 |");
  });

  test.each([
    [{ strict: "yes" }, 'strict must be true or false, not "yes"'],
    [{ path: "--cheap" }, 'no skill or path "--cheap"'],
    [{ skillz: "bin/none" }, "no file in the workspace"],
    [{ skillz: "skills/good/SKILL.md" }, "EACCES"],
    [{ skillz: "true" }, "wrote no report"],
    [{ version: "0.1.0" }, "not both"],
  ])("%j is refused in one message", async (inputs, words) => {
    using repo = repository(GOOD);
    const result = await repo.run(inputs);
    expect(result.code).toBe(1);
    expect(remarks(result)).toEqual([expect.stringContaining(words)]);
    expect(result.log).not.toMatch(/^\s+at /m);
  });

  test("neither they nor a skill's text become shell, workflow commands or Markdown", async () => {
    const odd = "$(touch ran) `touch ran` \"';##[debug]x <img src=x> [a](b) @someone --> ```";
    using repo = repository({ [`${odd}/SKILL.md`]: skillText(`${odd}\n::debug::x`, `[a](a.md) ${odd}\n`) });
    const inputs = { path: odd, "comment-key": `${odd}\n\n# x` };
    for (const more of [{}, { locale: `${odd}\n::debug::x\n\`\`\`\n<img>` }]) {
      const { commands, log, summary } = await repo.run({ ...inputs, ...more });
      expect(log).toContain("debug]x");
      expect(commands.filter(({ name }) => !["error", "warning", "notice"].includes(name))).toEqual([]);
      const page = new MarkdownIt({ html: true, linkify: true }).render(summary + repo.github.comments[0].body);
      expect(page.match(/<(?:img|a|h1)\b[^>]*>/g)).toEqual([
        `<a href="${repo.github.url}/${REPOSITORY}/actions/runs/42">`,
      ]);
      expect(page.replace(/<code.*?<\/code>/gs, "")).not.toContain("@someone");
    }
    expect(repo.scratch.exists("ran")).toBe(false);
  });
});

test("cancelling the job stops the check", async () => {
  using repo = repository({ ...GOOD, ...PROMPTS });
  using mock = await startMock(() => ({ fault: "hang" }));
  const onStep = (id, { stop }) =>
    id === "check" && waitFor("a request", () => mock.requests.length).then(() => stop());
  expect((await repo.run({}, { env: mock.env, onStep })).log).toContain("Interrupted.");
});

describe("getting skillz", () => {
  const tagged = { github: { action_ref: "v0", action_repository: "tools/skillz" } };

  function publish({ scratch, github }, version) {
    const name = `skillz-${process.platform}-${process.arch}`;
    scratch.write({ [`../${name}/skillz`]: { executable: `#!/bin/sh\nexec "${BINARY}" "$@"\n` } });
    scratch.exec("tar", ["-czf", "release.tgz", name], { cwd: ".." });
    const archive = scratch.bytes("../release.tgz");
    const folder = `/tools/skillz/releases/download/v${version}`;
    github.downloads.set(`${folder}/${name}.tar.gz`, archive);
    github.downloads.set(`${folder}/SHA256SUMS`, `${Bun.SHA256.hash(archive, "hex")}  ${name}.tar.gz\n`);
  }

  test.skipIf(!Bun.which("curl"))(
    "a tag takes its own release, once in a job, and `version` takes another or fails",
    async () => {
      using repo = repository(GOOD);
      const run = (version) => repo.run({ skillz: "", version, comment: "false" }, tagged);
      for (const version of [VERSION, "9.0.0"]) publish(repo, version);
      for (const version of ["", "", "9.0.0"]) expect(await run(version)).toMatchObject({ code: 0, commands: [] });
      expect(repo.github.requests.map((line) => line.split("/")[5])).toEqual([
        `v${VERSION}`,
        `v${VERSION}`,
        "v9.0.0",
        "v9.0.0",
      ]);
      const missing = await run("9.9.9");
      expect(missing.code).toBe(1);
      expect(remarks(missing)).toEqual([expect.stringContaining("Could not download")]);
    },
  );

  test("with no release, it is compiled from the action's checkout", async () => {
    using repo = repository(GOOD);
    const project = repo.scratch.path("../checkout");
    for (const name of readdirSync(PROJECT).filter((name) => !/^(?:\..*|dist|node_modules)$/.test(name)))
      cpSync(join(PROJECT, name), join(project, name), { recursive: true });
    repo.scratch.write({ "../checkout/node_modules": { link: join(PROJECT, "node_modules") } });
    // Were a package missing, a real npm would empty the folder behind that link.
    repo.scratch.write({ "../bin/npm": { executable: "#!/bin/sh\nexit 1\n" } });
    const PATH = [repo.scratch.path("../bin"), process.env.PATH].join(delimiter);
    const result = await repo.run({ skillz: "" }, { ...tagged, project, env: { PATH } });
    expect(remarks(result)).toEqual([expect.stringMatching(/^notice: Compiling skillz instead/)]);
    expect(result).toMatchObject({ code: 0, outputs: { outcome: "pass" } });
    expect(repo.scratch.exec(result.outputs.skillz, ["--version"]).stdout).toContain(VERSION);
  });

  for (const major of [18, 24]) {
    test.skipIf(!nodeOfVersion(major))(`by its name on the PATH, under Node ${major}`, async () => {
      using repo = repository(GOOD);
      const PATH = [dirname(nodeOfVersion(major)), dirname(BINARY), process.env.PATH].join(delimiter);
      const { code, outputs } = await repo.run({ skillz: "skillz" }, { env: { PATH } });
      expect(code).toBe(0);
      expect(outputs.skillz).toBe(BINARY);
      expect(repo.github.comments).toHaveLength(1);
    });
  }
});

test.skipIf(!ACTIONLINT)("actionlint accepts the example workflow, action.yml and its steps", () => {
  const example = readFileSync(join(PROJECT, "examples/skillz.yml"), "utf8");
  // It reads an action's metadata only where a workflow uses it from the same repository, and never its steps.
  const inputs = Object.fromEntries(Object.keys(ACTION.inputs).map((name) => [name, { type: "string" }]));
  const steps = {
    on: { workflow_call: { inputs } },
    jobs: { all: { "runs-on": "ubuntu-latest", steps: ACTION.runs.steps } },
  };
  const scratch = new Scratch({
    ".git/HEAD": "",
    ".github/workflows/example.yml": example,
    ".github/workflows/local.yml": example.replace(/OWNER\/skillz\/action@\S+/, "./action"),
    ".github/workflows/steps.yml": stringify(steps),
    "action/action.yml": stringify(ACTION),
  });
  expect(scratch.exec(ACTIONLINT, [])).toMatchObject({ code: 0, output: "" });
  scratch.write({ "action/action.yml": stringify({ ...ACTION, inputs: {} }) });
  expect(scratch.exec(ACTIONLINT, []).output).toContain('input "anthropic-api-key" is not defined');
});

test("docs/ci.md lists each input and output", () => {
  const page = readFileSync(join(PROJECT, "docs/ci.md"), "utf8");
  const listed = (title) =>
    [
      ...page
        .split(`### ${title}\n`)[1]
        .split("\n#")[0]
        .matchAll(/^\| `([\w-]+)`/gm),
    ].map(([, name]) => name);
  expect(listed("Inputs")).toEqual(Object.keys(ACTION.inputs));
  expect(listed("Outputs")).toEqual(Object.keys(ACTION.outputs));
});
