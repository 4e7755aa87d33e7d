// What the slow tests of every way to install have in common. .ci/run turns them on.
import { expect } from "bun:test";
import { exports, name } from "../../../package.json";
import { nodeOfVersion, type Result, type RunOptions, type Scratch } from "../harness.ts";
import { typeErrors } from "../packed.ts";

export const SLOW_TESTS_OFF = !process.env.SKILLZ_TEST_DISTRIBUTION;

export const SKILL = "demo/packages/skills/daily-report";

/** The settings that lead npm to its registry and cache. `npm test` puts them in the environment. */
export const NPM_ENV = Object.fromEntries(
  Object.entries(process.env).filter(([key]) =>
    /^(npm_config_(userconfig|globalconfig|cache|registry)|\w+_proxy|NODE_EXTRA_CA_CERTS)$/i.test(key),
  ),
);

export function passed(result: Result): Result {
  if (result.code !== 0) throw new Error(`Exited with ${result.code}:\n${result.output}`);
  return result;
}

export const run = async (scratch: Scratch, [program, ...args]: string[], options?: RunOptions): Promise<Result> =>
  passed(await scratch.start(args, { input: "", ...options }, program).done);

/** init, new, build, and the built script on plain Node. */
export async function expectFirstSkill(scratch: Scratch, skillz: string[]): Promise<void> {
  await run(scratch, [...skillz, "init", "demo"]);
  await run(scratch, [...skillz, "new", "daily-report"], { cwd: "demo" });
  await run(scratch, [...skillz, "build"], { cwd: "demo" });
  const script = `${SKILL}/dist/daily-report/scripts/main.mjs`;
  const { stdout } = await run(scratch, [nodeOfVersion(18) ?? "node", script, "hello", "--message", "it works"]);
  expect(stdout).toContain("it works");
}

const ENTRIES = {
  ".": { node: 20, exported: "createAgentSkills" },
  "./catalog": { node: 20, exported: "renderSkillCatalog" },
  "./chat": { node: 18, exported: "SkillRegistry" },
  "./store": { node: 22, exported: "openStore" },
  "./runtime": { node: 18, exported: "createRouter" },
  "./testing": { node: 18, exported: "mockFetch" },
};

/** In a project that has installed the package: each entry runs on its oldest Node, and needs no types but its own. */
export async function expectLibrary(scratch: Scratch): Promise<void> {
  expect([...Object.keys(ENTRIES), "./package.json"].sort()).toEqual(Object.keys(exports).sort());
  const imports = Object.entries(ENTRIES).map(([entry, { node, exported }]) => ({
    node: nodeOfVersion(node) ?? "node",
    line: `import { ${exported} } from "${name}${entry.slice(1)}"; console.log(typeof ${exported});`,
  }));
  for (const { node, line } of imports) {
    expect((await run(scratch, [node, "--input-type=module", "-e", line])).stdout).toBe("function\n");
  }
  scratch.write({ "entries.mts": imports.map(({ line }) => line).join("\n") });
  expect(typeErrors(scratch, ["entries.mts"], [])).toBe("");
}
