// What users' programs rely on. A line may be added to the snapshot (npm test -- interface -u), but never taken away.
import { expect, test } from "bun:test";
import { join } from "node:path";
import { isAgent } from "../../lib/eval/run/fixtures/agent.ts";
import { startMock } from "../../lib/model/fixtures/mock.ts";
import { exports as entries } from "../../package.json";
import { PROJECT, Scratch, skillText } from "./harness.ts";
import { mcpClients } from "./mcp-client.ts";
import { workspace } from "./workspace.ts";

const connect = mcpClients();
const asLines = (lines) => `\n${[...new Set(lines)].sort().join("\n")}\n`;

/** Each path of a document, with the type that it holds. */
function shapeOf(value, path = "") {
  if (Array.isArray(value))
    return value.length > 0 ? value.flatMap((item) => shapeOf(item, `${path}[]`)) : [`${path}: array`];
  if (value === null || typeof value !== "object") return [`${path}: ${value === null ? "null" : typeof value}`];
  const keyOf = (key) => (path.endsWith(".hosts") ? "<host>" : key);
  return Object.entries(value).flatMap(([key, inner]) => shapeOf(inner, `${path}.${keyOf(key)}`));
}

function fieldsOf({ properties = {}, required = [], items }, path) {
  const own = Object.entries(properties).flatMap(([key, inner]) => [
    `${path}.${key}${required.includes(key) ? "" : "?"}: ${inner.type ?? "any"}`,
    ...fieldsOf(inner, `${path}.${key}`),
  ]);
  return items ? fieldsOf(items, `${path}[]`) : own;
}

const libraryOf = (entry) => import(join(PROJECT, entries[entry].default));

test("the library's exports and their methods", async () => {
  const lines = [];
  for (const entry of Object.keys(entries).filter((key) => key !== "./package.json")) {
    for (const [name, value] of Object.entries(await libraryOf(entry))) {
      const methods = Object.getOwnPropertyNames(value?.prototype ?? {}).filter((key) => key !== "constructor");
      lines.push(`${entry} ${name}: ${typeof value}`, ...methods.map((method) => `${entry} ${name}#${method}`));
    }
  }
  const { dir } = new Scratch();
  const skills = (await libraryOf(".")).createAgentSkills({ roots: [{ path: dir }] });
  const store = (await libraryOf("./store")).openStore(join(dir, "store.db"));
  lines.push(...Object.keys(skills).map((key) => `. createAgentSkills().${key}`));
  lines.push(...Object.keys(store).map((key) => `./store openStore().${key}`));
  store.close();
  expect(asLines(lines)).toMatchSnapshot();
});

test("commands, flags and rule ids", () => {
  const s = new Scratch();
  const overview = s.run(["--help"]).stdout;
  const flagsIn = (help) => [...help.matchAll(/^ +((?:-\w, )?--\S+(?: \S+)?) {2}/gm)].map(([, flag]) => flag);
  const common = flagsIn(overview);
  const lines = [...overview.matchAll(/^ {2}([a-z]+(?: [a-z]+)?)((?: [<[]\S+)*) {2}/gm)].flatMap(([, name, usage]) => {
    const flags = flagsIn(s.run([...name.split(" "), "--help"]).stdout).filter((flag) => !common.includes(flag));
    return [name + usage, ...flags.map((flag) => `${name} ${flag}`)];
  });
  const rules = s.run(["rules", "--json"]).json.rules.map(({ id }) => `rule ${id}`);
  expect(asLines([...common, ...lines, ...rules])).toMatchSnapshot();
});

test("the tools of MCP and of chat", async () => {
  const { tools } = await connect(new Scratch(), "2026-07-28");
  const { SkillRegistry, SkillToolPackage } = await libraryOf("./chat");
  const chat = new SkillToolPackage(new SkillRegistry()).tools().map((tool) => tool.toOpenAI().function);
  const lines = [
    ...tools.flatMap(({ name, inputSchema, outputSchema }) => [
      ...fieldsOf(inputSchema, `${name} in`),
      ...fieldsOf(outputSchema, `${name} out`),
    ]),
    ...chat.flatMap(({ name, parameters }) => fieldsOf(parameters, `${name} in`)),
  ];
  expect(asLines(lines)).toMatchSnapshot();
});

test("the JSON of each command", async () => {
  const s = workspace(undefined, {
    "SKILL.md": skillText("demo", "A loaf costs $1.50.\n"),
    "SKILL.test.yaml":
      "triggering:\n  should_activate: [rescale it]\ntasks:\n  - prompt: Rescale it.\n    checks:\n      - reply_matches: Done\n",
    "src/a.test.ts": 'import test from "node:test"; test("a", () => {});',
  });
  using mock = await startMock((request) => {
    if (isAgent(request)) return { text: "Done." };
    return {
      calls: [
        { name: request.tools[0].name, input: { [Object.keys(request.tools[0].parameters.properties)[0]]: "demo" } },
      ],
    };
  });
  const lines = [];
  for (const line of [
    ...[
      "init ../other",
      "new later --cwd ../other",
      "build",
      "pack",
      "test demo",
      "lint",
      "lint nowhere",
      "hosts",
      "rules bom",
    ],
    ...["trigger", "trigger --offline", "run --no-sandbox --baseline", "check --cheap"],
    ...["install demo", "list", "show demo", "show demo SKILL.md", "search recipes", "catalog", "uninstall demo"],
    ...[
      "store save demo",
      "store list",
      "store search recipes",
      "store get demo",
      "store diff demo",
      "store export demo out",
    ],
    ...["store delete demo", "store history demo", "store revert demo --to 1"],
  ]) {
    const { code, json } = await s.start([...line.split(" "), "--json"], { env: mock.env }).done;
    lines.push(...shapeOf(json).map((path) => `${line} (exit ${code}) ${path}`));
  }
  expect(asLines(lines)).toMatchSnapshot();
});
