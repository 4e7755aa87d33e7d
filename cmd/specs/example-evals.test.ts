import { expect, test } from "bun:test";
import { cpSync } from "node:fs";
import { basename, join } from "node:path";
import { gradeAll, isAgent, isGrader, shell, skillFolderOf } from "../../lib/eval/run/fixtures/agent.ts";
import { HAS_BWRAP } from "../../lib/eval/sandbox/fixtures/programs.ts";
import { startMock } from "../../lib/model/fixtures/mock.ts";
import { PROJECT, Scratch } from "./harness.ts";

/** Takes every figure from what the built script printed, so that the tasks pass only if it ran. */
function agent(request) {
  const { prompt, history } = request;
  const script = `node ${skillFolderOf(request)}/scripts/main.mjs profile`;
  if (prompt.includes("stock.csv")) {
    return history.length ? { text: "Saved." } : shell(`${script} --file stock.csv --delimiter ";" > profile.json`);
  }
  if (history.length === 0) return shell(`${script} --file orders.csv`);
  if (!history[0].result.startsWith("{")) return { text: "I cannot tell." };
  const { rows, columns } = JSON.parse(history[0].result);
  const gaps = columns.filter(({ empty }) => empty > 0).map(({ name, empty }) => `${name} has ${empty} empty`);
  return { text: `It has ${rows} rows, and ${gaps}.` };
}

function model(request) {
  if (isAgent(request)) return agent(request);
  if (isGrader(request)) return gradeAll(request, (record) => record.final_reply.includes("total has 1 empty"));
  const [{ name, parameters }] = request.tools;
  const input = { [Object.keys(parameters.properties)[0]]: "csv-profile" };
  return /^(?:What|How|Check)/.test(request.prompt) ? { calls: [{ name, input }] } : { text: "No skill fits." };
}

test.skipIf(!HAS_BWRAP)("the example workspace passes every layer, and its tasks fail without the skill", async () => {
  const scratch = new Scratch();
  const isSource = (path) => !["dist", "node_modules", ".skillz"].includes(basename(path));
  cpSync(join(PROJECT, "examples"), scratch.dir, { recursive: true, filter: isSource });
  cpSync(join(PROJECT, "node_modules/csv-parse"), scratch.path("node_modules/csv-parse"), { recursive: true });
  using mock = await startMock(model);

  const check = await scratch.start(["check", "csv-profile", "--strict"], { env: mock.env }).done;
  expect(check.stdout).toMatch(/csv-profile .*✓ +✓ \d+\/\d+ +✓ Node \d+ +✓ P 100% · R 100% +✓ 2\/2/);
  expect(check.code).toBe(0);

  const { json } = await scratch.start(["run", "csv-profile", "--baseline", "--json"], { env: mock.env }).done;
  expect(json.skills[0].run).toMatchObject({ passRate: 1, baseline: { passRate: 0 }, difference: { passRate: 1 } });
  expect(json.skills[0].run.folder).toStartWith(".skillz/runs/csv-profile/");
});
