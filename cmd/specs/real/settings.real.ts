// Holds the real agents to the cases of settings and plugins, and skillz to what the real installers write.
import { expect, test } from "bun:test";
import { Scratch, skillText } from "../harness.ts";
import { entryText, SETTINGS_CASES, scratchFor } from "../settings-cases.ts";
import { askAgent, skillsListedBy } from "./agents.ts";

const isOurs = ({ name }): boolean => /(?:^|:)t-/.test(name);

test.each([...SETTINGS_CASES])("$host: $title", async ({ host, files, offered }) => {
  const listed = await skillsListedBy(host, scratchFor({ files }));
  expect(listed.filter(isOurs).map(entryText).sort()).toEqual([...offered].sort());
});

test.each(["Skill(t-socks)", "Skill(t-socks *)", "Skill(t-socks:*)", "Skill(t-other)"])(
  "claude-code: a denial of %s does what status says",
  async (rule) => {
    const scratch = new Scratch({
      ".claude/skills/t-socks/SKILL.md": skillText("t-socks", "MARK\n"),
      ".claude/settings.json": JSON.stringify({ permissions: { deny: [rule] } }),
    });
    const { requests } = await askAgent("claude-code", scratch, {
      turns: [{ tool: "Skill", input: { skill: "t-socks" } }],
    });
    expect(statusIn(scratch, "claude-code").status).toBe(requests.at(-1)?.includes("MARK") ? "ok" : "disabled");
  },
);

const statusIn = (user: Scratch, host: string) =>
  user.run(["status", "t-socks", "--host", host, "--json"]).json.skills[0].hosts[0];

/** A user with a plugin to install from ~/kit. */
function newUser(): Scratch {
  const user = scratchFor({
    files: {
      "~/kit/skills/t-socks/SKILL.md": skillText("t-socks"),
      "~/kit/skills/t-socks/scripts/Pair.sh": "echo paired\n",
      "~/kit/.claude-plugin/plugin.json": { name: "kit", version: "1.0.0" },
      "~/kit/gemini-extension.json": { name: "kit", version: "1.0.0" },
      "~/kit/.claude-plugin/marketplace.json": {
        name: "m",
        owner: { name: "Test" },
        plugins: [{ name: "kit", source: "./" }],
      },
    },
  });
  Object.assign(user.env, {
    DISABLE_TELEMETRY: "1",
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    COPILOT_AUTO_UPDATE: "false",
    GEMINI_CLI_TRUST_WORKSPACE: "true",
  });
  return user;
}

function type(user: Scratch, line: string): void {
  const { code, output } = user.exec("sh", ["-c", line]);
  if (code !== 0) throw new Error(`${line} ended with ${code}:\n${output}`);
}

const GEMINI_INSTALL = "gemini extensions install ~/kit --consent";
const COPILOT_INSTALL = "copilot plugin marketplace add ~/kit && copilot plugin install kit@m";

test.each([
  ["claude-code", "claude plugin disable kit@m", "claude plugin marketplace add ~/kit && claude plugin install kit@m"],
  ["gemini", "gemini extensions disable kit --scope workspace", GEMINI_INSTALL],
  ["gemini", "gemini skills disable t-socks", GEMINI_INSTALL],
  ["copilot", "copilot plugin disable kit@m", COPILOT_INSTALL],
  ["copilot", "copilot skill disable t-socks", COPILOT_INSTALL],
] as const)("%s: status sees `%s`, and its remedy brings the skill back", async (host, disable, install) => {
  const user = newUser();
  type(user, install);
  expect(statusIn(user, host).status).toBe("ok");
  type(user, disable);
  const { status, remedy } = statusIn(user, host);
  expect(status).toBe("disabled");
  type(user, remedy.replace("Run: ", ""));
  expect(statusIn(user, host).status).toBe("ok");
  expect((await skillsListedBy(host, user)).filter(isOurs)).toHaveLength(1);
});

test("codex: status sees the plugin that it installs", () => {
  const user = newUser();
  type(user, "codex plugin marketplace add ~/kit && codex plugin add kit@m");
  expect(statusIn(user, "codex")).toMatchObject({ status: "ok", path: expect.stringContaining("cache/m/kit/1.0.0") });
});

test("skills: status knows its copy, an edit of it and its loss, and leaves its lock alone", () => {
  const user = newUser();
  type(user, "skills add ~/kit --yes --agent codex claude-code");
  const lock = user.read("skills-lock.json");
  const skill = () => user.run(["status", "--json"]).json.skills[0];
  expect(skill()).toMatchObject({ copies: [{ installer: "skills" }, { installer: "skills" }], changes: [] });
  user.write({ ".agents/skills/t-socks/scripts/Pair.sh": "echo mine\n" });
  expect(skill().changes).toMatchObject([{ kind: "edited", path: ".agents/skills/t-socks" }]);
  user.remove(".agents");
  expect(skill().changes).toMatchObject([{ kind: "missing" }]);
  expect(user.read("skills-lock.json")).toBe(lock);
});
