// Holds what skillz predicts against what the real agents offer their models.
import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { HOSTS } from "../../../lib/hosts/table.ts";
import { TEXT_VARIABLES } from "../../../lib/hosts/variables.ts";
import { Scratch, skillText, type Tree } from "../harness.ts";
import { AGENTS, type Agent, askAgent, skillsListedBy } from "./agents.ts";

/** Every name here starts with it, which tells them from the agents' own skills. */
const OURS = "t-";

const skill = (folder: string, fields = ""): Tree => ({
  [`${folder}/SKILL.md`]: skillText(folder.split("/").at(-1)?.replace(/^\./, "") ?? "", undefined, fields),
});
const gated = (name: string, gate: string): Tree => skill(name, `metadata:\n  openclaw: ${gate}\n`);
const withPolicy = (name: string, policy: string): Tree => ({
  ...skill(name),
  [`${name}/agents/openai.yaml`]: `policy:\n  ${policy}\n`,
});

/** Relative to a skills folder that lies two levels below the project. */
const SKILLS: Tree = {
  ...skill("t-plain"),
  "t-colon/SKILL.md": "---\nname: t-colon\ndescription: Sorts socks. Use when: they are mixed.\n---\nPair them.\n",
  "t-bom/SKILL.md": `\uFEFF${skillText("t-bom")}`,
  "t-bare/SKILL.md": "# Socks\n\nPair them.\n",
  "t-folder/SKILL.md": skillText("t-renamed"),
  ...skill("t-manual", "disable-model-invocation: true\n"),
  ...skill("t-paths", "paths: src/**/*.ts\n"),
  ...skill("t-all-paths", 'paths: "**"\n'),
  ...skill("group/t-deep"),
  ...skill("t-plain/t-inner"),
  ...skill(".t-dot"),
  ...skill("../../elsewhere/t-linked-folder"),
  "t-linked-folder": { link: "../../elsewhere/t-linked-folder" },
  ...skill("../../elsewhere/t-linked-entry"),
  "t-linked-entry/SKILL.md": { link: "../../../elsewhere/t-linked-entry/SKILL.md" },
  "texts/inside.txt": skillText("t-linked-inside"),
  "t-linked-inside/SKILL.md": { link: "../texts/inside.txt" },
  "t-linked-own/text.txt": skillText("t-linked-own"),
  "t-linked-own/SKILL.md": { link: "text.txt" },
  ".gitignore": "/t-ignored\r\nt-spared*\n!t-spared\n",
  ...skill("t-ignored"),
  ...skill("t-spared"),
  ...skill("t-self-ignored"),
  "t-self-ignored/.ignore": "*\n",
  ...withPolicy("t-explicit", "allow_implicit_invocation: false"),
  ...withPolicy("t-chatgpt", "products: [chatgpt]"),
  ...withPolicy("t-codex", "products: [chatgpt, CODEX]"),
  ...withPolicy("t-no-product", "products: []"),
  ...withPolicy("t-odd-product", "products: [api]\n  allow_implicit_invocation: false"),
  ...gated("t-mac", "{ os: [darwin], always: true }"),
  ...gated("t-linux", "{ os: 'linux, darwin', requires: { bins: [sh], anyBins: [absent, sh], env: [HOME] } }"),
  ...gated("t-program", "{ requires: { bins: [sh, absent] } }"),
  ...gated("t-variable", "{ requires: { env: [ABSENT] } }"),
  ...gated("t-always", "{ always: true, requires: { bins: [absent] } }"),
  ...skill("t-old-gate", `metadata: '{"clawdbot": {"requires": {"anyBins": ["absent"]}}}'\n`),
};

async function reallyListed(agent: Agent, scratch: Scratch, env?: Record<string, string>): Promise<string[]> {
  const names = (await skillsListedBy(agent, scratch, { env })).map(({ name }) => name);
  return names.filter((name) => name.replace(/^\./, "").startsWith(OURS)).sort();
}

function predictedByCatalog(agent: Agent, scratch: Scratch, env?: Record<string, string>): string[] {
  const { skills } = scratch.run(["catalog", "--host", agent, "--json"], { env }).json;
  return skills.flatMap(({ name, status }) => (status === "hidden" ? [] : [name])).sort();
}

describe.each([...AGENTS])("%s", (agent) => {
  test("offers its model the skills that hosts, list and catalog predict", async () => {
    const root = agent === "claude-code" ? ".claude/skills" : ".agents/skills";
    const tree = Object.entries(SKILLS).map(([path, entry]) => [join(root, path), entry]);
    const scratch = new Scratch(Object.fromEntries(tree));
    const listed = await reallyListed(agent, scratch);
    expect(listed).toContain("t-plain");
    expect(predictedByCatalog(agent, scratch)).toEqual(listed);

    const copies = scratch.run(["list", "--host", agent, "--json"]).json.skills.flatMap(({ copies }) => copies);
    const offered = copies.filter(({ hosts }) => hosts[agent].status === "loads" && !hosts[agent].hidden);
    expect(offered).toHaveLength(listed.length);

    const judged = scratch.run(["hosts", ...copies.map(({ path }) => path), "--host", agent, "--json"]).json.skills;
    const verdicts = judged.map(({ hosts }) => hosts[agent]).filter(({ loads, hidden }) => loads && !hidden);
    expect(verdicts.map(({ name }) => name).sort()).toEqual(listed);
  });

  test("keeps the copy that list says, of a name that the project and the user both have", async () => {
    const directory = agent === "claude-code" ? ".claude/skills" : ".agents/skills";
    const twin = (whose: string): string => `---\nname: t-twin\ndescription: ${whose}\n---\nPair them.\n`;
    const scratch = new Scratch({ [`${directory}/t-twin/SKILL.md`]: twin("project") });
    scratch.write({ [join(scratch.home, directory, "t-twin/SKILL.md")]: twin("user") });
    const listed = (await skillsListedBy(agent, scratch)).filter(({ name }) => name === "t-twin");
    const { skills } = scratch.run(["list", "--host", agent, "--json"]).json;
    expect(skills.map(({ name }) => name)).toEqual(["t-twin"]);
    const [{ copies }] = skills;
    const kept = copies.filter(({ hosts }) => hosts[agent].status === "loads");
    expect(kept.map(({ scope }) => (scope === "user" ? "user" : "project")).sort()).toEqual(
      listed.map(({ description }) => description).sort(),
    );
  });

  test("reads the user's skills from where its variable says", async () => {
    const scratch = new Scratch();
    const { userDirectories, movedBy = {} } = HOSTS[agent];
    const env: Record<string, string> = {};
    for (const [index, directory] of userDirectories.entries()) {
      scratch.write(skill(join(scratch.home, directory, `t-home-${index}`)));
      for (const [variable, moved] of Object.entries(movedBy)) {
        env[variable] = join(scratch.home, "moved");
        if (!directory.startsWith(moved)) continue;
        scratch.write(skill(join(scratch.home, "moved", directory.slice(moved.length), `t-moved-${index}`)));
      }
    }
    const listed = await reallyListed(agent, scratch, env);
    expect(listed.join()).toContain("t-moved");
    expect(predictedByCatalog(agent, scratch, env)).toEqual(listed);
  });
});

test("Claude Code fills in the variables that skillz says, and leaves a plugin's outside one", async () => {
  const { always = [], inPlugin = [] } = TEXT_VARIABLES["claude-code"] ?? {};
  const body = [...always, ...inPlugin].map((variable) => `MARK ${variable}\n`).join("");
  const scratch = new Scratch({ ".claude/skills/t-marks/SKILL.md": skillText("t-marks", body) });
  const { requests } = await askAgent("claude-code", scratch, {
    turns: [{ tool: "Skill", input: { skill: "t-marks" } }],
  });
  const sent = requests.at(-1)?.match(/(?<=^MARK ).*/gm) ?? [];
  expect(sent).toHaveLength(always.length + inPlugin.length);
  expect(sent.filter((text) => text.startsWith("$"))).toEqual([...inPlugin]);
});

test.each(["claude-code", "copilot", "openclaw"] as const)(
  "%s cuts about as many skills from a crowded project under the home folder as catalog says",
  async (agent) => {
    const scratch = new Scratch();
    const cwd = join(scratch.home, "p");
    const root = join(cwd, agent === "claude-code" ? ".claude/skills" : ".agents/skills");
    // They sort after the agent's own skills, which skillz counts first.
    for (let index = 100; index < 240; index++) {
      const text = `---\nname: z-${index}\ndescription: ${"Sorts socks. ".repeat(20 + (index % 7))}\n---\n`;
      scratch.write({ [join(root, `z-${index}/SKILL.md`)]: text });
    }
    const listed = (await skillsListedBy(agent, scratch, { cwd })).filter(({ name }) => name.startsWith("z-"));
    const { skills } = scratch.run(["catalog", "--host", agent, "--json"], { cwd }).json;
    // OpenClaw shortens every description before it leaves a skill out.
    const isKept = agent === "openclaw" ? ({ status }) => status !== "omitted" : ({ status }) => status === "whole";
    const kept = agent === "openclaw" ? listed : listed.filter(({ description }) => description !== "");
    expect(kept.length).toBeLessThan(140);
    expect(Math.abs(skills.filter(isKept).length - kept.length)).toBeLessThanOrEqual(3);
  },
);
