// A real model behind a real server. The cases are ones that even this small model gets right.
import { afterAll, beforeAll, expect, setDefaultTimeout, test } from "bun:test";
import { join } from "node:path";
import { Scratch, waitFor } from "../harness.ts";
import { described, prompted } from "../keyword-model.ts";
import { LIVE_PROGRAMS, LIVE_SCRIPTS, LIVE_WEIGHTS } from "./live-model.ts";

// conda-forge's build uses no AVX, and writes about one token a second.
setDefaultTimeout(1_800_000);

// The jail has a network of its own, so the port is free.
const ADDRESS = "http://127.0.0.1:8089";
const env = {
  OPENAI_BASE_URL: `${ADDRESS}/v1`,
  OPENAI_API_KEY: "unused",
  ANTHROPIC_BASE_URL: ADDRESS,
  ANTHROPIC_API_KEY: "unused",
};

let server: ReturnType<Scratch["start"]>;
beforeAll(async () => {
  const args = [
    ["--model", LIVE_WEIGHTS, "--chat-template-file", join(LIVE_SCRIPTS, "smollm2.jinja"), "--offline"],
    ["--port", new URL(ADDRESS).port, "--threads", "1", "--parallel", "1", "--ctx-size", "4096", "--temp", "0"],
  ];
  server = new Scratch().start(args.flat(), { env: { MKL_NUM_THREADS: "1" } }, join(LIVE_PROGRAMS, "llama-server"));
  await waitFor(server.output, () => server.output().includes("server is listening"), 600_000);
});
afterAll(() => server.stop());

async function skillz(tree, ...args) {
  const scratch = new Scratch({ ...tree, ".skillkitrc.json": '{ "model": "compatible:smollm2", "maxTokens": 300 }' });
  return (await scratch.start([...args, "--runs", "1", "--json"], { env }).done).json;
}

const weather = described("weather", "Gives the weather forecast for a city.");

test.each(["compatible", "openai", "anthropic"])("trigger sees a load through the %s API", async (provider) => {
  const tree = { ...weather, ...prompted("weather", ["Load the weather skill."]) };
  const { skills, usage } = await skillz(tree, "trigger", "--model", `${provider}:smollm2`);
  expect(skills[0].trigger.cases[0].runs).toEqual([{ loaded: ["weather"] }]);
  // The second and third are mostly read from the server's cache, which has to count too.
  expect(usage.tokens.input).toBeGreaterThan(200);
});

test("run has it write a file", async () => {
  const task = { prompt: "Write the word sunny to the file out.txt.", timeout_seconds: 1500, max_turns: 2 };
  const checks = [{ file_contains: { path: "out.txt", text: "sunny" } }];
  const tree = { ...weather, "weather/SKILL.test.yaml": JSON.stringify({ tasks: [{ ...task, checks }] }) };
  // The jail confines its commands.
  const { skills } = await skillz(tree, "run", "--no-sandbox");
  expect(skills[0].run.tasks[0].runs[0]).toMatchObject({ checks: [{ passed: true }], outputs: ["out.txt"] });
});

test("optimize gets a description from it", async () => {
  const tree = { ...weather, ...prompted("weather", [], ["Load the weather skill."]) };
  const { candidates } = await skillz(tree, "optimize", "weather", "--candidates", "1");
  expect(candidates).toMatchObject([{ description: expect.stringMatching(/\w+ \w+/) }]);
});
