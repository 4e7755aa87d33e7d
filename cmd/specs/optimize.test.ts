import { expect, test } from "bun:test";
import { splitPrompts } from "../../lib/eval/optimize/split.ts";
import { startMock } from "../../lib/model/fixtures/mock.ts";
import { Scratch } from "./harness.ts";
import { byKeyword, described, prompted } from "./keyword-model.ts";

const numbered = (word, count) => Array.from({ length: count }, (_, index) => `${word} case ${index}.`);
const isWriter = ({ tools }) => tools[0].name.startsWith("propose_");

/** A model that proposes `answers` in order, and then none. */
function startWriter(answers, fails = (_request) => false) {
  const left = [...answers];
  return startMock((request) => {
    if (fails(request)) return { status: 400, message: "Out of order" };
    if (!isWriter(request)) return byKeyword(request);
    const next = left.shift();
    const input = Array.isArray(next) ? { requests: next } : { description: next };
    return next ? { calls: [{ name: request.tools[0].name, input }] } : { text: "I would rather not." };
  });
}

const start = (scratch, mock, args) =>
  scratch.start(["optimize", "forms", "--runs", "1", ...args], { env: mock.env }).done;

async function optimize(scratch, answers, ...args) {
  using mock = await startWriter(answers);
  return Object.assign(await start(scratch, mock, args), { requests: mock.requests });
}

const forms = (positives, negatives, more = {}) =>
  new Scratch({ ...described("forms", "Handles paper."), ...prompted("forms", positives, negatives), ...more });

test("keeps the candidate that loads everywhere and takes nothing, and writes only that, as it was shown", async () => {
  const entry = (description) =>
    `---\r\n# Ours\r\nname: forms\r\ndescription: ${description}\r\nlicense: MIT # yes\r\n---\r\nDo it.\r\n`;
  const scratch = forms(numbered("fill", 12), numbered("merge", 4), {
    "forms/SKILL.md": entry("> # ours\r\n  Handles\r\n  paper."),
    ...described("pens", "sign"),
    ...prompted("pens", ["sign here"]),
    ...described("cups", "pour"),
  });
  const answers = ["fill ".repeat(400), "Forms: fill and sign", "Handles card.", "Forms: fill them #1"];
  using mock = await startWriter(answers);
  const { requests } = mock;
  const { code, stdout, stderr } = await start(scratch, mock, ["--rivals", "."]);
  expect(stderr).toContain("at most 74 runs");
  expect(stdout).toMatch(/– .* (would drop the skill|would not read the description)/);
  expect(stdout).toContain('– 22% → 100%  It takes "sign here" from pens.');
  expect(stdout).toContain("– 22% → 22%  It is no better.");
  expect(stdout).toContain('+description: "Forms: fill them #1"');
  expect(stdout).toContain("Held out: 29% → 100% of runs right: +71 points (95% interval +11 to +100)");
  expect(stdout).toContain("better on prompts that had no part in choosing it");
  expect(stdout).toContain("1 rival with no trigger prompts");
  expect(code).toBe(0);

  const rerun = await start(scratch, mock, ["--rivals", ".", "--write"]);
  expect(rerun.stdout).toContain(": 0 requests answered");
  expect(scratch.read("forms/SKILL.md")).toBe(entry('"Forms: fill them #1" # ours'));

  const labelled = [...numbered("fill", 12), ...numbered("merge", 4)].map((prompt) => ({
    prompt,
    expected: prompt[0] === "f",
  }));
  const heldOut = splitPrompts(labelled).heldOut.map(({ prompt }) => prompt);
  const firstSeen = requests.findIndex(({ body }) => heldOut.some((prompt) => JSON.stringify(body).includes(prompt)));
  expect(firstSeen).toBeGreaterThan(requests.findLastIndex(isWriter));
  expect(
    requests
      .slice(firstSeen)
      .map(({ prompt }) => prompt)
      .sort(),
  ).toEqual([...heldOut, ...heldOut].sort());
  expect(requests.findLast(isWriter).prompt).toContain("It takes");
});

test("a description that only fits the training prompts is no gain, and is not written", async () => {
  const words = Array.from({ length: 16 }, (_, index) => `w${index}x`);
  const { training } = splitPrompts(words.map((prompt) => ({ prompt, expected: true })));
  const scratch = forms(words, []);
  const { json } = await optimize(scratch, [training.map(({ prompt }) => prompt).join(" ")], "--write", "--json");
  expect(json).toMatchObject({
    verdict: "no-gain",
    written: false,
    training: { gain: 1 },
    heldOut: { gain: 0, cases: 6 },
  });
  expect(scratch.read("forms/SKILL.md")).toContain("Handles paper.");
});

test("a neighbour's prompt that is held out, in any spelling, still rules a description out", async () => {
  const negatives = ["sign a", "pour b", "fold c"];
  const [{ prompt }] = splitPrompts(negatives.map((text) => ({ prompt: text, expected: false }))).heldOut;
  const scratch = forms(numbered("fill", 12), negatives, {
    ...described("pens", "ink"),
    ...prompted("pens", [`${prompt}!`]),
  });
  const { json } = await optimize(scratch, [`fill ${prompt}`], "--rivals", "pens", "--write", "--json");
  expect(json).toMatchObject({ verdict: "no-gain", written: false, problem: `It takes "${prompt}" from pens.` });
});

test("a failing server is an error, never a verdict on a description, and nothing is written", async () => {
  const positives = numbered("fill", 16);
  const [, ...lost] = splitPrompts(positives.map((prompt) => ({ prompt, expected: true }))).heldOut;
  const onHeldOut = ({ prompt }) => lost.some((held) => held.prompt === prompt);
  const onCandidate = ({ system }) => system.includes("Forms: fill");
  for (const fails of [onHeldOut, onCandidate]) {
    using mock = await startWriter(["Forms: fill"], fails);
    const { code, json } = await start(forms(positives, []), mock, ["--write", "--json"]);
    expect(json).toMatchObject({ verdict: "error", written: false, problem: expect.stringContaining("Out of order") });
    expect(code).toBe(1);
  }
});

test("one failed run does not cost a candidate that is far ahead", async () => {
  const positives = numbered("fill", 16);
  const [unlucky] = splitPrompts(positives.map((prompt) => ({ prompt, expected: true }))).training;
  const fails = ({ system, prompt }) => system.includes("Forms: fill") && prompt === unlucky.prompt;
  using mock = await startWriter(["Forms: fill"], fails);
  expect((await start(forms(positives, []), mock, ["--json"])).json.verdict).toBe("gain");
});

test("with few prompts it says so, and --draft adds marked near misses in a file of their own", async () => {
  const scratch = forms(numbered("fill", 3), ["merge it"]);
  const few = await optimize(scratch, ["fill"]);
  expect(few.stdout).toMatch(/Too few prompts to tell.*--draft/s);
  expect(scratch.read("forms/SKILL.md")).toContain("Handles paper.");

  const drafts = ["Merge it!", "FILL case 1", "pour: a #2 cup", "yes"];
  expect((await optimize(scratch, [drafts], "--draft", "--json")).json.drafted).toEqual(drafts.slice(2));
  const { cases } = scratch.run(["trigger", "--offline", "--json"]).json.skills[0].trigger;
  expect(cases.filter(({ modelWritten }) => modelWritten)).toMatchObject(
    drafts.slice(2).map((prompt) => ({ prompt, expected: false })),
  );
  expect(await optimize(scratch, [["more"]], "--draft")).toMatchObject({ code: 2, requests: [] });
});

test("no failure, no answer and a skill that a host drops each end plainly", async () => {
  const right = await optimize(forms(numbered("paper", 3), ["merge it"]), [], "--json");
  expect(right.json).toMatchObject({ verdict: "nothing-to-fix", description: null, candidates: [] });
  const silent = await optimize(forms(["fill it"], []), []);
  expect(silent).toMatchObject({ code: 1, stdout: expect.stringContaining("The model gave no description.") });
  const misnamed = { "forms/SKILL.md": "---\ndescription: Paper.\n---\nDo it.\n" };
  const dropped = await optimize(forms(["fill it"], [], misnamed), []);
  expect(dropped).toMatchObject({ code: 2, stderr: expect.stringContaining("would drop the skill"), requests: [] });
});
