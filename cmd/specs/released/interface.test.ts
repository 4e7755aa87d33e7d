// What users' programs rely on: every line that a release recorded must still be true. Nothing here can remove one.
import { expect, test } from "bun:test";
import { join } from "node:path";
import { isAgent } from "../../../lib/eval/run/fixtures/agent.ts";
import { startMock } from "../../../lib/model/fixtures/mock.ts";
import { exports as entries } from "../../../package.json";
import { PROJECT, Scratch, skillText, waitFor } from "../harness.ts";
import { mcpClients } from "../mcp-client.ts";
import { workspace } from "../workspace.ts";
import { RELEASES, readRecord, recordIfAsked } from "./records.ts";

const connect = mcpClients();

function expectKept(name, lines) {
  const today = new Set(lines);
  recordIfAsked(name, `${[...today].sort().join("\n")}\n`);
  const released = RELEASES.flatMap((release) => readRecord(release, name).trimEnd().split("\n"));
  expect(released.length).toBeGreaterThan(50);
  expect(released.filter((line) => !today.has(line))).toEqual([]);
}

/** Each path of a document, with the type that it holds. */
function shapeOf(value, path = "") {
  if (Array.isArray(value)) return [`${path}: array`, ...value.flatMap((item) => shapeOf(item, `${path}[]`))];
  if (value === null || typeof value !== "object") return [`${path}: ${value === null ? "null" : typeof value}`];
  const keyOf = (key) => (path.endsWith(".hosts") ? "<host>" : key);
  return Object.entries(value).flatMap(([key, inner]) => shapeOf(inner, `${path}.${keyOf(key)}`));
}

/** A caller counts on what an input needs at most, and on what an output always has. */
function fieldsOf({ properties = {}, required = [], items }, path) {
  if (items) return fieldsOf(items, `${path}[]`);
  const promises = path.includes(" in")
    ? [`${path} needs only: ${required.toSorted().join(" ")}`]
    : required.map((key) => `${path}.${key} is always there`);
  return Object.entries(properties).flatMap(([key, inner]) => [
    ...promises,
    `${path}.${key}: ${inner.type ?? "any"}`,
    ...fieldsOf(inner, `${path}.${key}`),
  ]);
}

/** `-q, --quiet` gives both spellings, and `--format a|b` a line for each choice. */
function flagsIn(help) {
  return [...help.matchAll(/^ +(?:(-\w), )?(--\S+)(?: (\S+))? {2}/gm)].flatMap(([, short, long, value]) => {
    const values = value?.includes("|") ? value.split("|") : [value ? "VALUE" : ""];
    return [short, long].filter(Boolean).flatMap((flag) => values.map((one) => `${flag} ${one}`.trim()));
  });
}

/** The numbers of arguments, up to three, that a usage such as `<name> [path]` accepts. */
function countsOf(usage) {
  const slots = usage.split(" ").filter(Boolean);
  const least = slots.filter((slot) => slot.startsWith("<")).length;
  return [0, 1, 2, 3].filter((count) => count >= least && (usage.includes("…") || count <= slots.length));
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
  expectKept("library.txt", lines);
});

test("commands, flags and rule ids", () => {
  const s = new Scratch();
  const overview = s.run(["--help"]).stdout;
  const common = flagsIn(overview);
  const lines = [...overview.matchAll(/^ {2}([a-z]+(?: [a-z]+)?)((?: [<[]\S+)*) {2}/gm)].flatMap(([, name, usage]) => {
    const flags = flagsIn(s.run([...name.split(" "), "--help"]).stdout).filter((flag) => !common.includes(flag));
    return [...countsOf(usage).map((count) => `${name} takes ${count}`), ...flags.map((flag) => `${name} ${flag}`)];
  });
  const rules = s.run(["rules", "--json"]).json.rules.map(({ id }) => `rule ${id}`);
  expectKept("commands.txt", [...common, ...lines, ...rules]);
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
  expectKept("tools.txt", lines);
});

test("the JSON of each command", async () => {
  const s = workspace(undefined, {
    "SKILL.md": skillText("demo", "A loaf costs $1.50.\n"),
    "SKILL.test.yaml":
      "triggering:\n  should_activate: [rescale it]\ntasks:\n  - prompt: Rescale it.\n    checks:\n      - reply_matches: Done\n",
    "src/a.test.ts": 'import test from "node:test"; test("a", () => {});',
  });
  s.write({ "../mend/SKILL.md": `\ufeff${skillText("mend")}` });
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
      "lint ../mend --diff",
      "lint ../mend --fix",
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
    ...["store delete demo", "store list --deleted", "store history demo", "store revert demo --to 1"],
  ]) {
    const { code, json } = await s.start([...line.split(" "), "--json"], { env: mock.env }).done;
    lines.push(...shapeOf(json).map((path) => `${line} (exit ${code}) ${path}`));
  }
  const dev = s.start(["dev", "demo", "--json"]);
  await waitFor("the first round of dev", () => dev.output().includes("}\n"));
  lines.push(...shapeOf((await dev.stop()).json).map((path) => `dev ${path}`));
  expectKept("json.txt", lines);
});
