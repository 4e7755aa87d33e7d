// A new workspace is published, and each real installer runs the very commands that `publish` printed for it.
import { afterAll, beforeAll, expect, test } from "bun:test";
import { dirname, join } from "node:path";
import { answerAsGit } from "../git-server.ts";
import { BINARY, PROJECT, type Result, Scratch } from "../harness.ts";
import { type Agent, skillsListedBy } from "./agents.ts";

const NAME = "yaml-to-json";
const MAIN = `import { readFileSync } from "node:fs";
import { parse } from "yaml";
console.log(JSON.stringify(parse(readFileSync(process.argv[2] ?? "", "utf8"))));\n`;

const author = new Scratch();
const AUTHOR_ENV = {
  npm_config_offline: "true",
  GIT_AUTHOR_NAME: "Test",
  GIT_AUTHOR_EMAIL: "test@example.com",
  GIT_COMMITTER_NAME: "Test",
  GIT_COMMITTER_EMAIL: "test@example.com",
};

function passed(result: Result): Result {
  if (result.code !== 0) throw new Error(`Exit code ${result.code}:\n${result.output}`);
  return result;
}

const asAuthor = (program, ...args) => passed(author.exec(program, args, { cwd: "kit", env: AUTHOR_ENV }));

const server = Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  async fetch(request) {
    const url = new URL(request.url);
    if (url.pathname.startsWith("/team/kit.git/")) return answerAsGit(author.path("served"), request);
    const file = Bun.file(author.path(`served${decodeURIComponent(url.pathname)}`));
    return (await file.exists()) ? new Response(file) : new Response(null, { status: 404 });
  },
});
afterAll(() => server.stop(true));

const SITE_URL = `${server.url.origin}/site`;
const publish = () => asAuthor(BINARY, "publish", "--site", "../served/site", "--json").json;
let printed: { tool: string; commands: string[] }[];

beforeAll(() => {
  passed(author.run(["init", "kit"]));
  asAuthor(BINARY, "new", NAME);
  asAuthor("npm", "pack", join(PROJECT, "node_modules/yaml"), "--ignore-scripts", "--pack-destination", "..");
  asAuthor("npm", "install", `../${author.list().find((path) => path.endsWith(".tgz"))}`, "--no-audit");
  author.write({ [`kit/packages/skills/${NAME}/src/main.ts`]: MAIN });
  asAuthor("git", "init", "-b", "main");
  asAuthor("git", "remote", "add", "origin", `${server.url.origin}/team/kit.git`);
  printed = publish().install;
  asAuthor("git", "add", "--all");
  asAuthor("git", "commit", "-m", "Publish");
  asAuthor("git", "clone", "--bare", ".", "../served/team/kit.git");
});

const commandsFor = (tool: string): string[] =>
  printed.find((route) => route.tool === tool)?.commands.map((line) => line.replace("SITE_URL", SITE_URL)) ?? [];

/** A user with a project of their own. */
function newUser(): Scratch {
  const user = new Scratch({ "order.yaml": "socks: 2\n" });
  Object.assign(user.env, {
    DISABLE_TELEMETRY: "1",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    COPILOT_AUTO_UPDATE: "false",
    GEMINI_CLI_TRUST_WORKSPACE: "true",
    npm_config_offline: "true",
  });
  passed(user.exec("git", ["init"]));
  return user;
}

async function type(user: Scratch, line: string): Promise<void> {
  const command = line.replace(/^skillz /, `${BINARY} `).replace(/^npx skills /, "skills ");
  passed(await user.start(["-c", command], { input: "" }, "sh").done);
}

/** `installedIn` is a pattern for the skill's folder, from the user's home or project. */
async function expectWorking(agent: Agent, user: Scratch, installedIn: string): Promise<void> {
  const listed = (await skillsListedBy(agent, user)).filter(({ name }) => name.endsWith(NAME));
  expect(listed).toHaveLength(1);
  const pattern = new Bun.Glob(`*/${installedIn}/scripts/main.mjs`);
  const [script = "no script"] = pattern.scanSync({ cwd: dirname(user.home), dot: true, absolute: true });
  expect(user.exec("node", [script, "order.yaml"]).output).toBe('{"socks":2}\n');
}

test.each([
  ["claude plugin validate .", "Validation passed\n"],
  ["claude plugin validate .claude-plugin/plugin.json", "Validation passed\n"],
  ["gemini extensions validate .", "successfully validated"],
])("%s finds no fault", (line, verdict) => {
  expect(asAuthor("sh", "-c", line).output).toContain(verdict);
});

test.each([
  ["Claude Code", "claude-code", `.claude/plugins/cache/kit/kit/1.0.0/skills/${NAME}`],
  ["Codex", "codex", `.codex/plugins/cache/kit/kit/1.0.0/skills/${NAME}`],
  ["Copilot", "copilot", `.copilot/installed-plugins/kit/kit/skills/${NAME}`],
  ["Gemini CLI", "gemini", `.gemini/extensions/kit/skills/${NAME}`],
] as const)("%s installs the plugin, lists the skill, and its script runs", async (tool, agent, folder) => {
  const user = newUser();
  for (const line of commandsFor(tool)) await type(user, agent === "gemini" ? `${line} --consent` : line);
  await expectWorking(agent, user, folder);
});

test.each([
  ["skills", "Git", 0, "--yes --agent codex"],
  ["skills", "the site", 1, "--yes --agent codex"],
  ["skillz", "Git", 0, "--host codex"],
  ["skillz", "the site", 1, "--host codex"],
])("%s installs from %s, Codex lists the skill, and its script runs", async (tool, _source, index, flags) => {
  const user = newUser();
  await type(user, `${commandsFor(tool)[index]} ${flags}`);
  await expectWorking("codex", user, `.agents/skills/${NAME}`);
});

test("OpenCode loads the skill from the site, and follows a change", async () => {
  const user = newUser().write({ "opencode.json": commandsFor("opencode.json").join() });
  await expectWorking("opencode", user, `.cache/opencode/skills/${NAME}`);

  const entry = `kit/packages/skills/${NAME}/SKILL.md`;
  author.write({ [entry]: author.read(entry).replace("Echoes a message back", "Prints a YAML file") });
  publish();
  const listed = await skillsListedBy("opencode", user);
  expect(listed.find(({ name }) => name === NAME)?.description).toStartWith("Prints a YAML file");
});
