import { describe, expect, test } from "bun:test";
import { shell, skillFolderOf } from "../../lib/eval/run/fixtures/agent.ts";
import { startMock } from "../../lib/model/fixtures/mock.ts";
import { Scratch, skillText } from "./harness.ts";
import { byKeyword, described, prompted } from "./keyword-model.ts";
import { DEMO, dependency, workspace } from "./workspace.ts";

function committed(scratch) {
  const author = ["-c", "user.name=A", "-c", "user.email=a@example.test"];
  for (const args of [["init"], ["add", "--all"], [...author, "commit", "--message=First"]]) {
    expect(scratch.exec("git", args).code).toBe(0);
  }
  return scratch;
}

async function skillz(scratch, args, script = byKeyword) {
  using mock = await startMock(script);
  return Object.assign(await scratch.start(args, { env: mock.env }).done, { requests: mock.requests });
}

describe("minimums and known failures", () => {
  const known = (prompt) => ({ prompt, known_failure: true });
  const forms = (...spec) => new Scratch({ ...described("forms", "fill sign"), ...prompted("forms", ...spec) });

  test("a known failure is scored and fails nothing, in any format; one that passes is named", async () => {
    const scratch = forms([known("fill it"), known("stamp it")], [known("sign in")]);
    const { code, stdout } = await skillz(scratch, ["trigger", "--junit", "junit.xml"]);
    expect(stdout).toContain("✓ forms  precision 50% · recall 50%");
    expect(stdout).toMatch(/allowed "stamp it"\n.* It is a known failure\./);
    expect(stdout).toMatch(/passes "fill it"\n.*known_failure mark can go/);
    expect(scratch.read("junit.xml")).toContain('tests="3" failures="0" errors="0" skipped="2"');
    expect(code).toBe(0);
    const checked = await skillz(scratch, ["check", "--strict", "--require", "trigger", "--json"]);
    expect(checked.json.skills[0].trigger).toMatchObject({ outcome: "pass", failed: 2 });
  });

  test("a minimum allows wrong prompts of its own kind, until the score falls below it", async () => {
    const run = (negatives, more) => skillz(forms(["fill a", "sign b", "stamp c"], negatives, more), ["trigger"]);
    expect((await run([], { min_recall: 0.6 })).code).toBe(0);
    expect((await run(["sign in"], { min_recall: 0.6 })).code).toBe(1);
    const below = await run(["sign in"], { min_recall: 0.67, min_precision: 0.5 });
    expect(below.stdout).toMatch(/SKILL.test.yaml:11 The recall is 0.666, below the minimum of 0.67/);
    expect(below.stdout).toContain('allowed "sign in"');
    expect(below.code).toBe(1);
  });

  test("a percentage, and a mark that is no truth value, are refused at their lines", async () => {
    const scratch = forms([{ prompt: "a", known_failure: "soon" }], [], { min_recall: 80 });
    const { code, stdout } = await skillz(scratch, ["trigger"]);
    expect(stdout).toContain("known_failure must be true or false");
    expect(stdout).toContain("min_recall must be a number from 0 to 1");
    expect(code).toBe(2);
  });
});

describe("trigger --since", () => {
  test("says what was fixed, what broke and what is noise, and fails only on what broke", async () => {
    const scratch = committed(new Scratch(described("forms", "fill")));
    scratch.write({
      ...described("forms", "fill sign stamp"),
      ...prompted("forms", ["fill it", "sign it", "fold it", "fill shakily"], ["stamp duty"]),
    });
    let shaky = 0;
    const script = (request) =>
      request.prompt === "fill shakily" && request.system.includes("stamp") && shaky++ < 2
        ? { text: "No." }
        : byKeyword(request);
    const { code, stdout } = await skillz(scratch, ["trigger", "--since", "HEAD", "--html", "page.html"], script);
    expect(stdout).toContain(`  Since HEAD: 1 broke, 1 fixed, 1 within noise, 2 the same
    broke         3/3 → 0/3  "stamp duty"
    fixed         0/3 → 3/3  "sign it"
    within noise  3/3 → 1/3  "fill shakily"
    60% → 47% of runs right: -13 points (95% interval -68 to +49)`);
    expect(stdout).toContain("2 failures allowed, as no worse than before");
    expect(stdout).not.toContain("fold it");
    expect(scratch.read("page.html")).toContain("1 broke, 1 fixed");
    expect(code).toBe(1);

    scratch.write(prompted("forms", ["fill it", "sign it", "fold it", "fill shakily"]));
    shaky = 0;
    const again = await skillz(scratch, ["trigger", "--since", "HEAD", "--json"], script);
    expect(again.json.skills[0].trigger.cases.map(({ excuse }) => excuse)).toEqual([
      undefined,
      undefined,
      "not-new",
      "not-new",
    ]);
    expect(again.code).toBe(0);
  });

  test("a new rival is blamed, an ignored one is not, and an unchanged catalog is asked once", async () => {
    const tree = { ...described("forms", "fill sign"), ...prompted("forms", ["fill it", "sign it"]) };
    const scratch = committed(new Scratch({ ...tree, ...described("cups", "pour"), ".gitignore": "cups/\n" }));
    const args = ["trigger", "forms", "--rivals", "cups", "--since", "HEAD", "--no-cache", "--json"];
    const unchanged = await skillz(scratch, args);
    expect(unchanged.requests).toHaveLength(6);

    scratch.write({ ...described("autographs", "sign"), ...prompted("autographs", ["wave"]) });
    const { json, code } = await skillz(scratch, ["trigger", "autographs", ...args.slice(1)]);
    const [added, forms] = json.skills.map(({ trigger }) => trigger);
    expect(added).toMatchObject({ outcome: "fail", since: { reason: "the skill is new" } });
    expect(forms.since.cases.map(({ change }) => change)).toEqual(["same", "broke"]);
    expect(code).toBe(1);
  });

  test("is refused before any request outside Git, and for a revision that is not there", async () => {
    const scratch = new Scratch({ ...described("forms", "fill"), ...prompted("forms", ["fill it"]) });
    const outside = await skillz(scratch, ["trigger", "--since", "HEAD"]);
    expect(outside).toMatchObject({
      code: 2,
      stderr: expect.stringContaining("not in a Git repository"),
      requests: [],
    });
    const unknown = await skillz(committed(scratch), ["trigger", "--since", "nope"]);
    expect(unknown).toMatchObject({ code: 2, stderr: expect.stringContaining('no commit "nope"'), requests: [] });
  });
});

test("run --since builds the earlier sources, with today's packages, and skips a skill that is the same", async () => {
  const task = (name, text, more = "") =>
    `  - { name: ${name}, prompt: Go., checks: [{ reply_contains: ${text} }]${more} }\n`;
  const scratch = workspace(
    'import { unit } from "@skills/shared";\nimport { count } from "scale";\nconsole.log(count + unit);\n',
    {
      "SKILL.test.yaml": `tasks:\n${task("metric", "5kg")}${task("old", "5g", ", known_failure: true")}${task("never", "lb")}`,
    },
    {
      ...dependency("scale", { "index.js": "exports.count = 5;" }),
      "node_modules/@skills/shared": { link: "../../packages/shared" },
      ".gitignore": "node_modules\n",
      "packages/skills/still/SKILL.md": skillText("still"),
      "packages/skills/still/SKILL.test.yaml": `tasks:\n${task("any", "x")}`,
    },
  );
  committed(scratch).write({ "packages/shared/src/index.ts": 'export const unit = "kg";\n' });
  const script = (request) =>
    request.history[0] ? { text: request.history[0].result } : shell(`node ${skillFolderOf(request)}/scripts/main.mjs`);
  const { code, json } = await skillz(scratch, ["run", "--since", "HEAD", "--no-sandbox", "--json"], script);
  const [demo, still] = json.skills;
  expect(demo.path).toBe(DEMO);
  expect(demo.run.since.cases.map(({ change }) => change)).toEqual(["fixed", "broke", "same"]);
  expect(demo.run.tasks.map(({ excuse }) => excuse)).toEqual([undefined, "known-failure", "not-new"]);
  expect(scratch.read(`${demo.run.folder}/task-1/earlier-3/transcript.json`)).toContain("5g");
  expect(still.run).toMatchObject({ outcome: "skip", reason: "it is the same as in that revision" });
  expect(code).toBe(0);
});
