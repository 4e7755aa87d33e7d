// --agent, --prompt and --task, with a program that replays a real agent's output.
import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { recordedStreams, writeReplayer } from "../../lib/agent/cli/fixtures/streams.ts";
import { Scratch, skillText, waitFor } from "./harness.ts";

const SPEC = `triggering:
  should_activate: [CASE_hit, CASE_rival]
  should_not_activate: [CASE_miss]
  runs: 1
tasks:
  - { name: Pairs the socks, prompt: CASE_task, checks: [{ ran: scripts/pair.sh }, { rubric: They are paired. }] }
  - { name: Darns them, prompt: CASE_broken, checks: [{ reply_contains: x }] }
`;

function setUp(before = "") {
  const scratch = new Scratch({ "socks/SKILL.md": skillText("socks"), "socks/SKILL.test.yaml": SPEC });
  writeReplayer(scratch.path("bin"), "pi", recordedStreams("pi"), before);
  scratch.env.PATH = scratch.path("bin");
  const starts = () => (scratch.exists("bin/starts") ? scratch.read("bin/starts").trim().split("\n").sort() : []);
  return { scratch, starts };
}

test("trigger says the cost and what leaks in, names the rival, and starts nothing on a rerun", () => {
  const { scratch, starts } = setUp();
  scratch.write({ [`${scratch.home}/.agents/skills/shoes/SKILL.md`]: skillText("shoes") });
  const first = scratch.run(["trigger", "socks", "--agent", "pi"]);
  expect(first.code).toBe(1);
  expect(first.stderr).toMatch(/^pi 1\.10\.0: 3 runs, roughly 6,000 input tokens.* 1 skill of yours \(shoes\)/);
  expect(first.stdout).toContain("Taken by shoes (1).");
  expect(starts()).toEqual(["hit", "miss", "rival", "version"]);

  scratch.write({ "socks/SKILL.md": skillText("socks", "Another body.\n") });
  const again = scratch.run(["trigger", "socks", "--agent", "pi", "--json"]);
  expect(again.json).toMatchObject({ model: { provider: "pi" }, usage: { requests: 0, cachedRuns: 3 } });
  expect([again.stderr, starts().length]).toEqual(["", 4]);

  scratch.write({ "socks/SKILL.md": skillText("socks").replace("Converts", "Changes") });
  expect(scratch.run(["trigger", "socks", "--agent", "pi", "--json"]).json.usage.requests).toBe(3);
});

test("--prompt keeps a test file's label, and else should load the skill", () => {
  const { scratch } = setUp();
  const cases = (prompt) =>
    scratch.run(["trigger", "socks", "--agent", "pi", "--prompt", prompt, "--json"]).json.skills[0].trigger.cases;
  expect(cases("CASE_miss")).toMatchObject([{ expected: false, outcome: "pass", line: 3 }]);
  scratch.remove("socks/SKILL.test.yaml");
  expect(cases("New: CASE_late")).toMatchObject([{ prompt: "New: CASE_late", expected: true, rate: 1 }]);
});

test("run needs --no-sandbox, runs only the task that is named, and has the agent grade it", () => {
  const { scratch, starts } = setUp();
  const args = ["run", "socks", "--agent", "pi", "--task", "pairs"];
  expect(scratch.run(args)).toMatchObject({ code: 2, stderr: expect.stringContaining("read, change and send") });
  const { code, json } = scratch.run([...args, "--no-sandbox", "--json"]);
  expect([code, json.skills[0].run.tasks.length, starts()]).toEqual([0, 1, ["grade", "task", "version"]]);
  expect(scratch.run(["run", "socks", "--task", "knits"]).stderr).toContain('"Pairs the socks", "Darns them"');
});

test("without --agent none is started, and a missing key names those that are installed", () => {
  const { scratch, starts } = setUp();
  expect(scratch.run(["trigger", "socks"])).toMatchObject({ code: 2, stderr: expect.stringContaining("--agent pi.") });
  expect(scratch.run(["check", "socks"]).code).toBe(0);
  expect(starts()).toEqual([]);
  const [skill] = scratch.run(["check", "socks", "--agent", "pi", "--json"]).json.skills;
  expect(JSON.stringify(skill)).toContain("pi does not confine its commands");
  expect(starts()).toEqual(["hit", "miss", "rival", "version"]);
});

test.each([
  [["--agent", "claude"], "Did you mean claude-code?"],
  [["--agent", "codex"], "there is no codex on the PATH"],
  [["--agent", "pi", "--host", "pi"], "--agent starts the real host"],
  [["--agent", "pi", "--prompt", "CASE_login"], "Start pi yourself, and log in"],
])("trigger %j stops with exit 2", (flags, message) => {
  const result = setUp().scratch.run(["trigger", "socks", ...flags]);
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test.if(process.platform === "linux").each([1, 2])(
  "%i × Ctrl-C ends the agent, and a command that has left its group",
  async (presses) => {
    // An agent that is slow to stop gives the time for a second press.
    const linger = presses > 1 ? `trap 'echo > "$HOME/asked"' TERM;` : "";
    const { scratch } = setUp(
      `[ "$case" = hit ] && { ${linger} setsid sleep 600 & echo $$ $! > "$HOME/pids"; sleep 600; sleep 600; }`,
    );
    const running = scratch.start(["trigger", "socks", "--agent", "pi", "--prompt", "CASE_hit"]);
    const file = `${scratch.home}/pids`;
    const pids = await waitFor(running.output, () => existsSync(file) && scratch.read(file).match(/\d+/g));
    if (presses > 1) {
      running.stop();
      await waitFor(running.output, () => existsSync(`${scratch.home}/asked`) || running.child.exitCode !== null);
    }
    expect((await running.stop()).code).toBe(130);
    const isRunning = (pid) =>
      Bun.file(`/proc/${pid}/cmdline`)
        .text()
        .catch(() => "");
    await waitFor("their end", async () => !(await Promise.all(pids.map(isRunning))).some(Boolean), 10_000);
    expect(scratch.list(scratch.env.TMPDIR)).toEqual([]);
  },
);

test("--since gives an installed agent both versions as they are built, so an unchanged skill is run once", () => {
  const { scratch, starts } = setUp();
  scratch.write({ "socks/src/main.ts": 'console.log("paired");\n' });
  const author = ["-c", "user.name=A", "-c", "user.email=a@example.test"];
  for (const args of [["init"], ["add", "socks"], [...author, "commit", "-m", "First"]]) scratch.exec("git", args);
  const { json } = scratch.run(["trigger", "socks", "--agent", "pi", "--since", "HEAD", "--json"]);
  expect(json.skills[0].trigger.since.cases.map(({ change }) => change)).toEqual(["same", "same", "same"]);
  expect(starts()).toEqual(["hit", "miss", "rival", "version"]);
});
