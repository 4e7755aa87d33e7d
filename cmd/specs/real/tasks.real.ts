// The tasks that need an HTTP API, a Python package and staged changes, through each real agent.
import { expect, test } from "bun:test";
import { join } from "node:path";
import { DRIVERS } from "../../../lib/agent/cli/drivers.ts";
import { COMMIT_STYLE, ICS_DIGEST, LOCK_AUDIT, WHEELS } from "../../../lib/eval/run/fixtures/realistic.ts";
import { Scratch } from "../harness.ts";
import { type Agent, logIn } from "./agents.ts";
import { startScriptedModel } from "./model.ts";
import { shellCall } from "./tools.ts";

test.each(DRIVERS.map(({ host, skillsDirectory }) => [host as Agent, skillsDirectory] as const))(
  "%s passes all three",
  async (agent, skills) => {
    const digest = `${skills}/ics-digest/scripts/digest.py`;
    const commands = {
      "Audit left-pad": `node ${skills}/lock-audit/scripts/audit.mjs left-pad`,
      "Digest my calendar": `python3 ${digest} >/dev/null && uv run ${digest}`,
      "Commit my changes": 'git diff --staged; git -c user.name=T -c user.email=t@example.com commit -m "feat: add b"',
    };
    const started = new Set<string>();
    using model = startScriptedModel((request) => {
      const [prompt = "", command = ""] = Object.entries(commands).find(([words]) => request.includes(words)) ?? [];
      // The model can only repeat what its command printed.
      if (started.has(prompt)) return { text: /ADV-7|3 events/.exec(request)?.[0] ?? "Done." };
      started.add(prompt);
      return shellCall(agent, command);
    });
    const scratch = new Scratch({ ...LOCK_AUDIT, ...ICS_DIGEST, ...COMMIT_STYLE, ...WHEELS });
    const env = {
      ...logIn(agent, scratch, model.url),
      PATH: `${join(process.env.HOSTS ?? "", "python/bin")}:${process.env.PATH}`,
      UV_OFFLINE: "1",
      UV_FIND_LINKS: scratch.path("wheels"),
    };
    const flags = ["--agent", agent, "--no-sandbox", "--concurrency", "1", "--json"];
    const { json, output } = await scratch.start(["run", ...flags], { env }).done;
    expect(
      json.skills?.map(({ run }) => run.outcome),
      output,
    ).toEqual(["pass", "pass", "pass"]);
  },
);
