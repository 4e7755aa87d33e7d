// Replays what the real agents printed. CONTRIBUTING.md says how to record it again.
import { describe, expect, test } from "bun:test";
import { Scratch, skillText } from "../../../cmd/specs/harness.ts";
import { fileOf } from "../../core/files.ts";
import { withoutSandbox } from "../../eval/sandbox/sandbox.ts";
import { WorkFolder } from "../../eval/sandbox/work-folder.ts";
import { cliAgent } from "./agent.ts";
import { DRIVERS } from "./drivers.ts";
import { recordedStreams, writeReplayer } from "./fixtures/streams.ts";
import { findGitProgram } from "./git-programs.ts";
import { asPlainPrompt, skillsLoadedBy } from "./loads.ts";

const skill = (name) => ({ name, files: new Map([["SKILL.md", fileOf(skillText(name))]]) });
const CATALOG = { skills: ["socks", "shoes", "absent"].map(skill) };
const CALL = { signal: new AbortController().signal };
const driverOf = (host) => DRIVERS.find((driver) => driver.host === host);

async function replay(host, { edit = (streams) => streams, before = "", settings = {} } = {}) {
  const scratch = new Scratch();
  writeReplayer(scratch.path("bin"), driverOf(host).program, edit(recordedStreams(host)), before);
  const env = { ...scratch.env, PATH: scratch.path("bin") };
  const agent = await cliAgent(host, settings, env, undefined);
  const probe = agent.probe(CATALOG, "socks");
  const decide = (name) => probe.decide(`CASE_${name}`, CALL);
  async function work(task = {}, request = {}) {
    const log = { transcript: [], turns: 0, tokens: 0 };
    const whole = { prompt: "CASE_task", inputs: new Map(), maxTurns: 9, seconds: 60, ...task };
    const sandbox = await withoutSandbox({ env, cwd: scratch.dir });
    return WorkFolder.with(sandbox, whole, async (workFolder) => {
      const given = { task: whole, skill: skill("socks"), skillName: "socks", workFolder, confined: false, ...request };
      return { ...(await agent.work(given, log, CALL)), ...log, left: scratch.list(workFolder.path) };
    });
  }
  return { scratch, agent, decide, work };
}

/** Changes each line of one case. */
const editing = (name, change) => (streams) => ({
  ...streams,
  [name]: { ...streams[name], stdout: streams[name].stdout.flatMap(change) },
});

describe.each(DRIVERS.map(({ host }) => host))("%s", (host) => {
  test("gives hits, a rival's win and a miss, and never takes a failure for a miss", async () => {
    const { agent, decide } = await replay(host);
    expect(await decide("hit")).toEqual(["socks"]);
    expect(await decide("late")).toEqual(["shoes", "socks"]);
    expect(await decide("rival")).toEqual(["shoes"]);
    expect(await decide("miss")).toEqual([]);
    await expect(decide("broken")).rejects.toMatchObject({ name: "ModelError", code: "agent_failed" });
    await expect(decide("login")).rejects.toMatchObject({ name: "UsageError", code: "login_refused" });
    await expect(decide("quota")).rejects.toMatchObject({ name: "UsageError", code: "quota" });
    await expect(agent.probe(CATALOG, "absent").decide("CASE_miss", CALL)).rejects.toMatchObject({
      code: "not_listed",
    });
  });

  test("gives a task's commands, reply and tokens, and leaves no skill among its outputs", async () => {
    const done = await (await replay(host)).work();
    expect(done).toMatchObject({ reply: "Done.", turns: 3, tokens: host === "copilot" ? 0 : 330 });
    expect(done.transcript[1]).toMatchObject({
      command: expect.stringContaining("scripts/pair.sh"),
      result: expect.stringContaining("SCRIPT"),
    });
    expect(done.left.filter((path) => !path.startsWith(".git/"))).toEqual([]);
  });
});

describe("another version", () => {
  test("works where its new events do not matter", async () => {
    const edit = editing("miss", (line) => ['{"type":"weather.changed"}', "A new version is out!", line]);
    expect(await (await replay("codex", { edit })).decide("miss")).toEqual([]);
  });

  test("sees a load whose argument has another name", async () => {
    const edit = editing("hit", (line) => line.replace('"parameters":{"name"', '"parameters":{"skill_id"'));
    expect(await (await replay("gemini", { edit })).decide("hit")).toEqual(["socks"]);
  });

  test("fails no task for a reply that it could not read", async () => {
    const edit = editing("task", (line) => line.replace('"agent_message"', '"answer"'));
    await expect((await replay("codex", { edit })).work()).rejects.toThrow('"item.completed/answer"');
  });

  test("is given up once it has not been understood many times in a row", async () => {
    const { decide } = await replay("pi", { edit: editing("miss", (line) => ['{"type":"tool_began"}', line]) });
    for (let run = 0; run < 12; run++) await expect(decide("miss")).rejects.toMatchObject({ code: "unknown_event" });
    await expect(decide("miss")).rejects.toMatchObject({ code: "not_sent" });
  });

  test.each([
    ["a renamed call", "hit", "tool_use", "function_use", "function_use"],
    ["a renamed field", "hit", "tool_name", "toolName", "tool_use"],
    ["a renamed ending", "miss", '"result"', '"summary"', "summary"],
  ])("fails by naming %s", async (_, name, from, to, named) => {
    const { decide } = await replay("gemini", { edit: editing(name, (line) => line.replaceAll(from, to)) });
    const message = expect.stringContaining(`did not understand "${named}" of Gemini CLI`);
    await expect(decide(name)).rejects.toMatchObject({ code: "unknown_event", message });
  });

  test("scores nothing where its list of skills cannot be had", async () => {
    const { decide } = await replay("opencode", { before: '[ "$case" = listing ] && exit 1' });
    await expect(decide("miss")).rejects.toThrow('"opencode debug skill"');
  });
});

describe("is no miss:", () => {
  test.each([
    ["a crash", "echo Segmentation fault >&2; exit 139", "agent_failed"],
    ["silence", "exit 0", "agent_failed"],
    ["a line past the limit", "head -c 34000000 /dev/zero", "reply_too_large"],
    ["a missing login", "echo 'No API key found for the selected model.' >&2; exit 1", "login_refused"],
  ])("%s", async (_, command, code) => {
    const { decide } = await replay("pi", { before: `if [ "$case" = miss ]; then ${command}; fi` });
    await expect(decide("miss")).rejects.toMatchObject({ code });
  });

  test("a timeout", async () => {
    const before = '[ "$case" = miss ] && sleep 60';
    const { decide } = await replay("pi", { before, settings: { requestSeconds: 0.2 } });
    await expect(decide("miss")).rejects.toMatchObject({ code: "timeout" });
  });

  test("a turn that ends before the model has replied", async () => {
    const edit = editing("miss", (line) => (/"assistant"|"tool_/.test(line.replace(/"stats".*/, "")) ? [] : line));
    await expect((await replay("gemini", { edit })).decide("miss")).rejects.toMatchObject({ code: "agent_failed" });
  });

  test("a load that never returns", async () => {
    const edit = editing("hit", (line) =>
      line.includes('"tool_result"') ? '{"type":"result","status":"success"}' : line,
    );
    await expect((await replay("gemini", { edit })).decide("hit")).rejects.toMatchObject({ code: "not_loaded" });
  });

  test("a load that the agent refuses", async () => {
    const edit = editing("rival", (line) =>
      line.replaceAll("shoes/", "socks/").replace('"isError":false', '"isError":true'),
    );
    await expect((await replay("pi", { edit })).decide("rival")).rejects.toMatchObject({ code: "not_loaded" });
  });

  test("a turn that never ends", async () => {
    const edit = editing("rival", (line) => (line.includes('"tool_use"') ? Array(40).fill(line) : line));
    await expect((await replay("opencode", { edit })).decide("rival")).rejects.toMatchObject({ code: "undecided" });
  });
});

describe("a task", () => {
  test("fails at its limit of turns", async () => {
    expect((await (await replay("pi")).work({ maxTurns: 2 })).limit.en).toContain("2 turns");
  });

  test("is no baseline where the user's own copy is loaded", async () => {
    const done = (await replay("gemini")).work({}, { skill: undefined });
    await expect(done).rejects.toMatchObject({ code: "not_baseline" });
  });

  test("cannot bring settings that turn the agent's sandbox off", async () => {
    const inputs = new Map([[".claude/settings.json", fileOf("{}")]]);
    await expect((await replay("claude-code")).work({ inputs }, { confined: true })).rejects.toThrow("could turn off");
  });

  test.each([
    ['[user]\nname = A\n[remote "origin"]\nurl = https://example.test/a.git\n', {}, undefined],
    ["[core]\nfsmonitor = true\n", {}, "core.fsmonitor"],
    ['[filter "lfs"]\nclean = cat\n', {}, "filter.lfs.clean"],
    ["", { ".git/hooks/post-index-change": "" }, ".git/hooks/post-index-change"],
  ])("cannot have Git run a program outside that sandbox: %j %j", async (config, more, named) => {
    const git = {
      ".git/HEAD": "ref: refs/heads/main\n",
      ".git/objects/x": "",
      ".git/refs/x": "",
      ".git/config": config,
    };
    const inputs = new Map(Object.entries({ ...git, ...more }).map(([path, text]) => [path, fileOf(text)]));
    const done = (await replay("claude-code")).work({ inputs }, { confined: true });
    if (named) await expect(done).rejects.toThrow(named);
    else expect((await done).reply).toBe("Done.");
  });

  test("may bring a repository as Git makes one, but no submodule", async () => {
    const scratch = new Scratch({ "a.txt": "a" });
    for (const args of [["init"], ["add", "a.txt"]]) scratch.exec("git", args);
    expect(await findGitProgram(scratch.path(), { env: scratch.env })).toBeUndefined();
    scratch.exec("git", ["update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},lib`]);
    expect(await findGitProgram(scratch.path(), { env: scratch.env })).toBe("lib/.git");
  });
});

test.each([
  ["cd .agents/skills/socks && sed -n 1,99p SKILL.md", ["socks"], skillText("socks")],
  ["nl -ba r1/socks/SKILL.md", ["socks"], "  1\t---\n  2\tname: socks\n  3\tdescription: Sorts.\n"],
  ["cat .agents/skills/*/*.md", ["socks", "shoes"], skillText("socks") + skillText("shoes")],
  [
    "cat .agents/skills/ci/SKILL.md",
    ["ci"],
    skillText("ci", "Steps:\n- name: Checkout\n\n---\nname: socks\ndescription: An example.\n---\n"),
  ],
  ["cat .agents/skills/*/SKILL.md", ["ci"], skillText("ci", "Steps:\n- name: Checkout\n")],
  ["cat r1/socks/SKILL.md", ["socks"], '\ufeff---\r\n"name": "socks"\r\n"description" : Sorts.\r\n---\r\n'],
  ["cat r1/socks/SKILL.md", ["socks"], "---\nname: >-\n  socks\ndescription: Sorts.\n---\n"],
  ["ls .agents/skills/socks/SKILL.md", [], ".agents/skills/socks/SKILL.md\n"],
  ["cat .agents/skills/sock/SKILL.md", [], "No such file or directory"],
  ["cat action.yml", [], "name: socks\ndescription: An action.\n"],
])("the command %s loads %j", (command, loaded, result) => {
  expect(skillsLoadedBy({ kind: "tool", tool: "shell", input: {}, command, result, isError: false })).toEqual(loaded);
});

test("a prompt cannot be one of the agent's own commands", () => {
  const plain = (prompt) => asPlainPrompt(prompt, driverOf("claude-code"), ["socks"]);
  const prompts = [" /logout now", "/socks go", "/tmp/a.pdf is broken"];
  expect(prompts.map(plain)).toEqual(["`/logout` now", "/socks go", "/tmp/a.pdf is broken"]);
});

test("a cached run is not used for another model or server, or after an edit of the skill's policy file", async () => {
  const { scratch } = await replay("codex");
  async function digest(variables, files = []) {
    const agent = await cliAgent("codex", {}, { ...scratch.env, PATH: scratch.path("bin"), ...variables }, undefined);
    const socks = { name: "socks", files: new Map([...skill("socks").files, ...files]) };
    return agent.probe({ skills: [socks] }, "socks").digest;
  }
  const plain = await digest({});
  expect(await digest({ OLDPWD: "/tmp", OPENAI_API_KEY: "another" })).toBe(plain);
  for (const name of ["ANTHROPIC_MODEL", "OPENAI_BASE_URL", "CODEX_HOME"])
    expect(await digest({ [name]: "x" })).not.toBe(plain);
  expect(await digest({}, [["agents/openai.yaml", fileOf("interface: { short_description: A }")]])).not.toBe(plain);
});
