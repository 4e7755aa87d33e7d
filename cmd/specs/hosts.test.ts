import { expect, test } from "bun:test";
import { Scratch, skillText } from "./harness.ts";

const entry = (name, fields) => `---\nname: ${name}\n${fields}\n---\nPair the socks.\n`;
const SKILLS = {
  "colon/SKILL.md": entry("colon", "description: Sorts socks. Use when: mixed."),
  "hash/SKILL.md": entry("hash", "description: Posts to the #laundry channel."),
  "sound/SKILL.md": skillText("sound"),
};

test("--json gives each host's verdict and its basis", () => {
  const { code, json } = new Scratch(SKILLS).run(["hosts", "--json"]);
  expect(code).toBe(1);
  expect(json.version).toBe(1);
  expect(json.skills.map(({ path }) => path)).toEqual(["colon", "hash", "sound"]);
  const [colon, hash] = json.skills;
  expect(colon.hosts.gemini).toEqual({
    loads: true,
    name: "colon",
    description: "Sorts socks. Use when: mixed.",
    basis: "measured",
  });
  expect(colon.hosts.pi).toEqual({
    loads: false,
    cause: "yaml",
    reason: expect.stringContaining("colon"),
    basis: "measured",
  });
  expect(hash.hosts.codex).toMatchObject({ description: "Posts to the", cut: true });
  const documented = Object.keys(colon.hosts).filter((host) => colon.hosts[host].basis === "documented");
  expect(documented).toEqual(["claude-ai", "cursor", "vscode"]);
});

test("one skill gets a row a host, and hosts that agree share a note", () => {
  const { stdout } = new Scratch(SKILLS).run(["hosts", "colon/SKILL.md"]);
  expect(stdout).toMatch(/^ {2}copilot +1\.0\.102 +drops$/m);
  expect(stdout).toMatch(/^ {2}vscode\* +\S+ +ok$/m);
  expect(stdout).toMatch(/copilot, pi, .*: invalid YAML on line 3: .*colon/);
  expect(stdout).toContain("* documented");
});

test("many skills get a row each, and --quiet keeps the failures", () => {
  const scratch = new Scratch(SKILLS);
  const { stdout } = scratch.run(["hosts", "--host", "codex", "--host", "PI"]);
  expect(stdout).toStartWith("skill  codex  pi\ncolon  ok     drops\nhash   cuts   cuts\nsound  ok     ok\n");
  expect(stdout).toContain('"#laundry channel." is a comment');
  expect(stdout).toEndWith("3 skills: 2 dropped or cut\n");
  expect(scratch.run(["hosts", "--quiet"]).stdout).not.toContain("sound");
  expect(scratch.run(["hosts", "sound", "--quiet"])).toMatchObject({ code: 0, output: "" });
});

test("folders of one name are told apart", () => {
  const { stdout } = new Scratch({
    "a/socks/SKILL.md": skillText("socks"),
    "b/socks/SKILL.md": skillText("socks"),
  }).run(["hosts"]);
  expect(stdout).toMatch(/^a\/socks .*\nb\/socks /m);
});

test("only the chosen hosts decide the exit code", () => {
  const scratch = new Scratch({ "socks/SKILL.md": skillText("socks", "Pair.\n", "model: fast\n") });
  expect(scratch.run(["hosts"])).toMatchObject({ code: 0, stdout: expect.stringContaining("not chosen") });
  expect(scratch.run(["hosts", "--host", "claude-ai"]).code).toBe(1);
  scratch.write({ ".skillkitrc.json": '{ "lint": { "hosts": ["claude-ai"] } }' });
  expect(scratch.run(["hosts"]).code).toBe(1);
});

test("a SKILL.md that links out of its skill is dropped by the hosts that follow no such link", () => {
  const scratch = new Scratch({ "source.md": skillText("socks"), "socks/SKILL.md": { link: "../source.md" } });
  const { hosts } = scratch.run(["hosts", "socks", "--json", "--host", "codex,gemini,openclaw"]).json.skills[0];
  expect(hosts).toMatchObject({
    codex: { cause: "entry-linked" },
    gemini: { loads: true },
    openclaw: { loads: false },
  });
});

test("a skill past a limit is unknown, and stops no other", () => {
  const scratch = new Scratch({ ...SKILLS, "big/SKILL.md": skillText("big", "x".repeat(3 * 2 ** 20)) });
  const { stdout } = scratch.run(["hosts", "--host", "pi"]);
  expect(stdout).toMatch(/^big +unknown$/m);
  expect(stdout).toContain("2 MiB");
  expect(stdout).toMatch(/^sound +ok$/m);
});

test("a description cannot drive the terminal", () => {
  const { stdout } = new Scratch({ "socks/SKILL.md": entry("socks", 'description: "Sorts\\e[2J socks"') }).run([
    "hosts",
  ]);
  expect(stdout).toContain("socks");
  expect(stdout).not.toContain("\x1b");
});

test("reasons come in Chinese", () => {
  expect(new Scratch(SKILLS).run(["hosts", "colon", "--locale", "zh-CN"]).stdout).toContain("第 3 行的 YAML 无效");
});

test("an unknown host is bad usage", () => {
  const { code, stderr } = new Scratch(SKILLS).run(["hosts", "--host", "copilt"]);
  expect(code).toBe(2);
  expect(stderr).toContain('Did you mean "copilot"?');
});
