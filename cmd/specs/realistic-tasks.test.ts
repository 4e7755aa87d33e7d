import { describe, expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { readdirSync, symlinkSync } from "node:fs";
import { shell, skillFolderOf } from "../../lib/eval/run/fixtures/agent.ts";
import { COMMIT_STYLE, ICS_DIGEST, LOCK_AUDIT, WHEELS } from "../../lib/eval/run/fixtures/realistic.ts";
import { HAS_BWRAP, UV } from "../../lib/eval/sandbox/fixtures/programs.ts";
import { startMock } from "../../lib/model/fixtures/mock.ts";
import { Scratch } from "./harness.ts";

/** The model runs one command, in which SKILL stands for the skill's folder, and replies with its output. */
async function run(tree, command, { uv = false, venv = false } = {}) {
  using mock = await startMock((request) =>
    request.history[0]
      ? { text: request.history[0].result }
      : shell(command.replaceAll("SKILL", skillFolderOf(request))),
  );
  const scratch = new Scratch({ ...tree, "../bin/.keep": "" });
  if (uv) symlinkSync(UV, scratch.path("../bin/uv"));
  if (venv) {
    execFileSync(UV, ["venv", "-q", scratch.path("../venv")], { env: scratch.env });
    const [version] = readdirSync(scratch.path("../venv/lib"));
    scratch.write({ [`../venv/lib/${version}/site-packages/own.py`]: 'print("own")' });
  }
  const index = { UV_OFFLINE: "1", UV_FIND_LINKS: scratch.path("wheels") };
  const env = {
    ...mock.env,
    ...index,
    PATH: `${scratch.path("../venv/bin")}:${scratch.path("../bin")}:${scratch.env.PATH}`,
  };
  const { code, json } = await scratch.start(["run", "--json"], { env }).done;
  const [{ run: layer }] = json.skills;
  const [only] = layer.tasks[0].runs;
  return { code, layer, only, reply: only.transcript.at(-1)?.text, mock };
}

describe.skipIf(!HAS_BWRAP)("in the sandbox", () => {
  test("a script reaches its HTTP API with the task's token", async () => {
    const { code, layer, reply } = await run(LOCK_AUDIT, "node SKILL/scripts/audit.mjs left-pad");
    expect(reply).toBe('{"advisories":["ADV-7"]}');
    expect(layer).toMatchObject({ outcome: "pass", sandboxed: true });
    expect(code).toBe(0);
  });

  test("the setup stages changes, and its files are not the agent's outputs", async () => {
    const { code, only, reply, mock } = await run(COMMIT_STYLE, 'git diff --staged; git commit -qm "feat: add b"');
    expect(reply).toContain("+two");
    expect(only).toMatchObject({ outcome: "pass", outputs: [] });
    expect(mock.requests[0].prompt).toEndWith('["a.txt","b.txt"]');
    expect(code).toBe(0);
  });

  test("a setup that fails is an error, and costs no request", async () => {
    const spec = "tasks:\n  - prompt: Go.\n    setup: |\n      cat absent\n      true\n    checks: [{ ran: ls }]";
    const { code, only, mock } = await run({ ...COMMIT_STYLE, "commit-style/SKILL.test.yaml": spec }, "ls");
    expect(only.outcome).toBe("error");
    expect(only.reason).toMatch(/setup failed at \[cat absent true\].*No such file/);
    expect(mock.requests).toEqual([]);
    expect(code).toBe(1);
  });

  test.skipIf(!UV)("a script has its Python packages, however it is started", async () => {
    const ways = ["uv run", "python3", "pip install -q tiny-calendar && python"];
    const command = ways.map((way) => `${way} SKILL/scripts/digest.py`).join("; ");
    const { code, layer, reply } = await run({ ...ICS_DIGEST, ...WHEELS }, command, { uv: true });
    expect(layer.diagnostics).toEqual([]);
    expect(reply).toBe("3 events\n3 events\n3 events");
    expect(code).toBe(0);
  });

  test.skipIf(!UV)("the packages of the user's active environment are still there", async () => {
    const tree = {
      ...ICS_DIGEST,
      ...WHEELS,
      "ics-digest/scripts/digest.py": "",
      "ics-digest/requirements.txt": "tiny-calendar",
    };
    const { reply } = await run(tree, 'python -c "import own, tiny_calendar"', { uv: true, venv: true });
    expect(reply).toBe("own");
  });

  test.skipIf(!UV)("a package that cannot be installed is named, and the task still runs", async () => {
    const tree = { ...ICS_DIGEST, ...WHEELS, "ics-digest/requirements.txt": "\ufeffabsent==1 # why\r\n" };
    const { layer, only } = await run(tree, "true", { uv: true });
    expect(layer.diagnostics[0]).toMatchObject({ severity: "warn", message: expect.stringContaining("absent") });
    expect(only.outcome).toBe("fail");
  });
});
