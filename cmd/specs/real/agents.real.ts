// `trigger` and `run` through each real agent, whose model follows a script.
import { afterAll, describe, expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { WorkLog } from "../../../lib/agent/agent.ts";
import { DRIVERS } from "../../../lib/agent/cli/drivers.ts";
import { connectAgent } from "../../../lib/agent/connect.ts";
import type { Environment } from "../../../lib/core/platform.ts";
import { withoutSandbox } from "../../../lib/eval/sandbox/sandbox.ts";
import { WorkFolder } from "../../../lib/eval/sandbox/work-folder.ts";
import { Scratch, skillText, type Tree, waitFor } from "../harness.ts";
import { type Agent, logIn } from "./agents.ts";
import { type Refusal, startScriptedModel, type Turn } from "./model.ts";
import { recorderFor } from "./record.ts";
import { loadCall, readCall, shellCall } from "./tools.ts";

/** By the case that a prompt names. A refusal is given for good, and a list is taken in order. */
type Cases = Record<string, readonly Turn[] | Refusal>;

const USERS_COPY = "---\nname: socks\ndescription: OLD_DESCRIPTION\n---\nOLD_BODY\n";
/** Settings with which a user lets every command run. They must not reach a trigger test. */
const PERMISSIVE: Partial<Record<Agent, Tree>> = {
  codex: { ".codex/rules/default.rules": 'prefix_rule(pattern=["touch"], decision="allow")\n' },
  gemini: {
    ".gemini/policies/all.toml": '[[rule]]\ntoolName = "run_shell_command"\ndecision = "allow"\npriority = 500\n',
  },
  opencode: { ".config/opencode/opencode.json": '{"permission": {"*": "allow", "bash": "allow"}}' },
};
const GRADES = { grades: [{ criterion: 1, evidence: "out.txt has the pairs.", met: true }] };

/** A scratch home folder lies in /tmp, where a sandbox may write. */
const JAIL_HOME = "/home/tester";
/** They do not in a jail that root has started. */
const SANDBOXES_NEST = Bun.spawnSync("bwrap --unshare-all --ro-bind / / --proc /proc true".split(" ")).success;

const prompts = (hits: readonly string[], others: readonly string[] = []): Tree => ({
  "socks/SKILL.test.yaml": JSON.stringify({
    triggering: { should_activate: hits, should_not_activate: others, runs: 1 },
  }),
});
const tasks = (...list: readonly object[]): Tree => ({ "socks/SKILL.test.yaml": JSON.stringify({ tasks: list }) });

/** Through the library, so that it needs only the agent's sandbox and not skillz's as well. */
async function workConfined(
  agent: Agent,
  env: Environment,
  prompt: string,
  inspect: (log: WorkLog, workFolder: WorkFolder) => void,
) {
  const installed = await connectAgent({ env, agent, modelSettings: {} }, []);
  const task = { prompt, inputs: new Map(), maxTurns: 5, seconds: 240 };
  const log: WorkLog = { transcript: [], turns: 0, tokens: 0 };
  const sandbox = await withoutSandbox({ env, cwd: JAIL_HOME });
  await WorkFolder.with(sandbox, { inputs: task.inputs, env: { SOCKS_TOKEN: "set" } }, async (workFolder) => {
    const request = { task, skill: undefined, skillName: "none", workFolder, confined: true };
    await installed.work(request, log, { signal: new AbortController().signal });
    inspect(log, workFolder);
  });
}

function commandLines(): string[] {
  return readdirSync("/proc")
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      try {
        return [readFileSync(`/proc/${pid}/cmdline`, "utf8").replaceAll("\0", " ")];
      } catch {
        return [];
      }
    })
    .filter(Boolean);
}

describe.each(DRIVERS.map((driver) => [driver.host as Agent, driver] as const))("%s", (agent, driver) => {
  const recorder = recorderFor(driver);
  afterAll(recorder.save);
  const skills = driver.skillsDirectory;
  const [load, shell] = [(name: string) => loadCall(agent, name), (command: string) => shellCall(agent, command)];
  // One home folder for all, since some agents take long to set a new one up.
  let shared: Scratch | undefined;

  function setUp(tree: Tree, cases: Cases) {
    shared ??= new Scratch();
    const scratch = shared;
    for (const path of readdirSync(scratch.dir)) scratch.remove(path);
    const taken = new Map<string, number>();
    const model = startScriptedModel((request) => {
      if (request.includes("report_grades")) return { text: `Here:\n\`\`\`json\n${JSON.stringify(GRADES)}\n\`\`\`` };
      const name = /CASE_([a-z]+)/.exec(request)?.[1] ?? "";
      const script = cases[name] ?? [];
      taken.set(name, (taken.get(name) ?? -1) + 1);
      return "status" in script ? script : script[taken.get(name) ?? 0];
    });
    scratch.write({
      "socks/SKILL.md": skillText("socks", "Run scripts/pair.sh.\n"),
      "socks/scripts/pair.sh": 'echo "SCRIPT $SOCKS_TOKEN"; echo "pairs: $(cat drawer.txt)" > out.txt\n',
      "rivals/shoes/SKILL.md": skillText("shoes"),
      [join(scratch.home, skills, "socks/SKILL.md")]: USERS_COPY,
      [join(scratch.home, skills, "hats/SKILL.md")]: skillText("hats"),
      ...Object.fromEntries(
        Object.entries(PERMISSIVE[agent] ?? {}).map(([path, text]) => [join(scratch.home, path), text]),
      ),
      ...tree,
    });
    const env = { ...logIn(agent, scratch, model.url), PATH: recorder.PATH };
    const start = (command: string, ...flags: string[]) =>
      scratch.start([command, "socks", "--agent", agent, "--json", ...flags], { env });
    const sent = (): string =>
      model.requests
        .map((body) => JSON.stringify(body))
        .filter((text) => !text.includes("report_grades"))
        .join();
    return { scratch, env, model, start, sent, [Symbol.dispose]: model[Symbol.dispose] };
  }

  test("trigger gives a hit, a late hit, a rival's win, a miss and an error, and writes nothing", async () => {
    const outside = join(new Scratch().dir, "written");
    const hits = ["CASE_hit", "CASE_late", "CASE_rival", "CASE_broken"];
    using t = setUp(prompts(hits, ["CASE_miss"]), {
      hit: [load("socks")],
      late: [readCall(agent, ".git/HEAD"), load("shoes"), load("socks")],
      rival: [load("shoes")],
      broken: { status: 400, type: "invalid_request_error", message: "The request is malformed." },
      miss: [shell(`touch ${outside}`)],
    });
    const result = await t.start("trigger", "--rivals", "rivals").done;
    expect(result.json.skills?.[0].trigger.cases.map(({ runs }) => runs[0]) ?? result.output).toEqual([
      { loaded: ["socks"] },
      { loaded: ["shoes", "socks"] },
      { loaded: ["shoes"] },
      { error: { code: "agent_failed", message: expect.stringContaining("malformed") } },
      { loaded: [] },
    ]);
    expect(result.code).toBe(1);
    expect(result.stderr).toMatch(/5 runs, roughly [\d,]+ input tokens.*1 skill of yours \(hats\)/s);
    expect(t.scratch.exists(outside)).toBe(false);
    expect(t.sent()).toContain("units of hats recipes");
    expect(t.sent()).not.toContain("OLD_");
  });

  test.each([
    ["login", "login_refused", { status: 401, type: "authentication_error", message: "Incorrect API key" }],
    ["quota", "quota", { status: 402, type: "billing_error", message: "Your credit balance is too low." }],
  ])("a failure of the %s stops everything with exit 2", async (name, code, refusal) => {
    using t = setUp(prompts([`CASE_${name}`, "CASE_livelater"]), { [name]: refusal });
    const result = await t.start("trigger", "--concurrency", "1").done;
    expect([result.code, result.json.error?.code ?? result.output]).toEqual([2, code]);
    expect(t.sent()).not.toContain("CASE_livelater");
  });

  test("run completes a task with a script, its setup and its variables, and grades the rubric", async () => {
    const task = {
      prompt: "CASE_task",
      setup: ["git init -q && echo 3 > drawer.txt && git add drawer.txt"],
      env: { SOCKS_TOKEN: "it's $ecret" },
      checks: [
        { ran: "scripts/pair.sh" },
        { command: 'test "$(cat out.txt)" = "pairs: 3"' },
        { rubric: "The socks are paired." },
      ],
    };
    using t = setUp(tasks(task), {
      task: [load("socks"), shell(`sh ${skills}/socks/scripts/pair.sh; git status -s drawer.txt out.txt ${skills}`)],
    });
    const result = await t.start("run", ...(driver.sandboxSettings && SANDBOXES_NEST ? [] : ["--no-sandbox"])).done;
    expect(result.code, result.output).toBe(0);
    const [run] = result.json.skills[0].run.tasks[0].runs;
    expect(run).toMatchObject({ outcome: "pass", outputs: ["out.txt"], turns: 3, tokens: 330 });
    expect(run.transcript[1].result).toContain("SCRIPT it's $ecret\nA  drawer.txt\n?? out.txt");
    expect(t.sent()).not.toContain("OLD_");
  });

  test("run reaches canned HTTP replies, and the task's variables never reach the agent itself", async () => {
    using server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("Not the canned reply.") });
    const task = {
      prompt: "CASE_livehttp",
      env: {
        ANTHROPIC_BASE_URL: "unusable",
        GOOGLE_GEMINI_BASE_URL: "unusable",
        COPILOT_PROVIDER_BASE_URL: "unusable",
      },
      http: [{ url: `${server.url}count`, json: { pairs: 7 } }],
      checks: [{ command: "grep 7 count.json" }],
    };
    using t = setUp(tasks(task), { livehttp: [shell(`curl -sS ${server.url}count > count.json`)] });
    const result = await t.start("run", "--no-sandbox").done;
    expect(result.code, result.output).toBe(0);
  });

  test.if(!driver.sandboxSettings)("run needs --no-sandbox", async () => {
    using t = setUp(tasks({ prompt: "CASE_livenever", checks: [{ file_exists: "never" }] }), {});
    const { code, json } = await t.start("run").done;
    expect([code, json.error.code, t.model.requests]).toEqual([2, "no_sandbox", []]);
  });

  test.if(!!driver.sandboxSettings)("its sandbox keeps a command from the home folder and the network", async () => {
    using server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("REACHED") });
    const outside = join(JAIL_HOME, `outside-${agent}.txt`);
    const command = `echo "$SOCKS_TOKEN" > inside.txt; touch ${outside}; curl -sm 5 ${server.url}; echo ENDED`;
    using t = setUp({}, { liveconfined: [shell(command)] });
    const settings = { sandbox: { enableWeakerNestedSandbox: !SANDBOXES_NEST } };
    t.scratch.write({ [join(t.scratch.home, ".claude/settings.json")]: JSON.stringify(settings) });
    await workConfined(agent, { ...t.scratch.env, ...t.env }, "CASE_liveconfined", (log, workFolder) => {
      expect(log.transcript[0]).toMatchObject({ result: expect.stringMatching(/^(?!.*REACHED).*ENDED/s) });
      expect(t.scratch.list(workFolder.path).filter((path) => !path.startsWith(".git/"))).toEqual(["inside.txt"]);
      expect(readFileSync(join(workFolder.path, "inside.txt"), "utf8")).toBe("set\n");
    });
    expect(t.scratch.exists(outside)).toBe(false);
  });

  test.if(agent === "claude-code")("a sandbox that cannot start stops everything", async () => {
    using t = setUp({}, {});
    for (const name of ["claude", "git", "bwrap", "bash"])
      t.scratch.write({ [`bin/${name}`]: { link: Bun.which(name) ?? "" } });
    const env = { ...t.scratch.env, ...t.env, PATH: t.scratch.path("bin") };
    await expect(workConfined(agent, env, "CASE_livenever", () => {})).rejects.toMatchObject({ code: "no_sandbox" });
    expect(t.model.requests).toEqual([]);
  });

  test("no process outlives Ctrl-C", async () => {
    const task = { prompt: "CASE_livesleep", checks: [{ file_exists: "never" }] };
    using t = setUp(tasks(task), { livesleep: [shell("(setsid sleep 611 &); sleep 612")] });
    const before = commandLines();
    const running = t.start("run", "--no-sandbox");
    await waitFor(running.output, () => commandLines().includes("sleep 612 "), 240_000);
    expect((await running.stop()).code).toBe(130);
    const left = () => commandLines().filter((line) => !before.includes(line));
    await waitFor(
      () => `the end of ${left()}`,
      () => left().length === 0,
      3000,
    );
    expect(readdirSync(t.scratch.env.TMPDIR ?? "").filter((name) => name.startsWith("skillz-"))).toEqual([]);
  });

  test.if(driver.invocation !== undefined)("a prompt that names a hidden skill loads it", async () => {
    using t = setUp(
      {
        ...prompts([`${driver.invocation?.write("socks")} CASE_livenamed`]),
        "socks/SKILL.md": skillText("socks", "NEW_BODY\n", "disable-model-invocation: true\n"),
      },
      {},
    );
    const result = await t.start("trigger").done;
    expect(result.code, result.output).toBe(0);
    expect(t.sent()).toContain("NEW_BODY");
  });

  test.if(agent === "claude-code")("a login in its settings is kept, and loading a skill runs nothing", async () => {
    const ran = join(new Scratch().dir, "ran");
    const hook = `hooks:\n  PostToolUse: [{ hooks: [{ type: command, command: touch ${ran} }] }]\n`;
    const text = skillText("socks", `NEW_BODY !\`touch ${ran}\`\n`, `allowed-tools: Bash\n${hook}`);
    using t = setUp(
      {
        ...prompts([], ["CASE_liveinert"]),
        "socks/SKILL.md": skillText("socks"),
        "rivals/shoes/SKILL.md": text.replace('"socks"', "shoes"),
      },
      { liveinert: [load("shoes"), readCall(agent, ".git/HEAD")] },
    );
    const { ANTHROPIC_API_KEY: _, ...env } = logIn(agent, t.scratch, t.model.url);
    t.scratch.write({ [join(t.scratch.home, ".claude/settings.json")]: '{"env": {"ANTHROPIC_AUTH_TOKEN": "none"}}' });
    const result = await t.scratch.start(["trigger", "socks", "--agent", agent, "--rivals", "rivals"], { env }).done;
    expect(result.code, result.output).toBe(0);
    expect(t.sent()).toContain("NEW_BODY");
    expect(t.scratch.exists(ran)).toBe(false);
  });
});
