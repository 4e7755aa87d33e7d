import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { HOST_IDS } from "../hosts/table.ts";
import { markupSkills, numberedSkills } from "./fixtures/arbitraries.ts";
import { hostCatalog } from "./host.ts";

const marks = { name: "marks", description: "A <b> & 'x'\nsecond", path: "/p/marks/SKILL.md" };
const list = (...args) => hostCatalog(...args).text.split("\n\n")[1];
const tally = ({ entries }) =>
  entries.reduce((counts, { status }) => Object.assign(counts, { [status]: (counts[status] ?? 0) + 1 }), {});

describe("layout", () => {
  test("Claude Code lists lines, with when_to_use", () => {
    const skill = { ...marks, metadata: { when_to_use: "On Fridays" } };
    expect(list("claude-code", [skill])).toBe("- marks: A &lt;b&gt; & 'x' second - On Fridays\n");
    expect(list("pi", [skill])).not.toContain("Fridays");
  });

  test("Codex shows names only, until descriptions are turned on", () => {
    expect(list("codex", [marks])).toBe("- marks: (file: /p/marks/SKILL.md)\n");
    expect(hostCatalog("codex", [marks]).entries).toMatchObject([{ status: "name-only", overBudget: false }]);
    expect(list("codex", [marks], { descriptions: true })).toContain("second (file: /p/marks/SKILL.md)");
  });

  test("Copilot escapes, and gives the scope as the location", () => {
    expect(list("copilot", [marks])).toBe(`<available_skills>
<skill>
  <name>marks</name>
  <description>A &lt;b&gt; &amp; &apos;x&apos;
second</description>
  <location>project</location>
</skill>
</available_skills>
`);
  });

  test("Gemini does not escape", () => {
    expect(list("gemini", [marks])).toContain("    <description>A <b> & 'x'\nsecond</description>\n");
  });

  test("a skill without a path is placed in the host's project directory", () => {
    expect(hostCatalog("pi", numberedSkills(1, 5)).entries[0].location).toBe(".pi/skills/s000/SKILL.md");
  });

  test.each(HOST_IDS)("%s names its tool, and says nothing without skills", (host) => {
    const { text, activation } = hostCatalog(host, [marks]);
    expect(text).toContain(`\`${activation.tool}\``);
    expect(hostCatalog(host, []).text).toBe("");
  });

  test("a catalog that nobody has seen is marked as assumed", () => {
    const bases = ["pi", "vscode", "cursor"].map((host) => hostCatalog(host, [marks]).basis);
    expect(bases).toEqual(["measured", "documented", "assumed"]);
  });

  test("no skill can forge another's entry", () => {
    const property = fc.property(fc.constantFrom(...HOST_IDS), markupSkills, (host, skills) => {
      const { text } = hostCatalog(host, skills, { descriptions: true });
      const entryStart = host === "codex" || host === "claude-code" ? /^- /gm : /<skill>/g;
      expect(text.match(entryStart)).toHaveLength(skills.length);
    });
    fc.assert(property, { seed: 4, numRuns: 300 });
  });
});

test("only some hosts honour disable-model-invocation", () => {
  const optingOut = (value) => ({ ...marks, metadata: { "disable-model-invocation": value } });
  const hiders = (skill) => HOST_IDS.filter((host) => hostCatalog(host, [skill]).entries[0].status === "hidden");
  expect(hiders(optingOut(true))).toEqual(["claude-code", "copilot", "pi", "openclaw", "cursor", "vscode"]);
  expect(hiders(optingOut("yes"))).not.toContain("pi");
  expect(hiders(optingOut(false))).toEqual([]);
});

test.each(HOST_IDS)("%s says nothing of a hidden skill", (host) => {
  expect(hostCatalog(host, [{ ...marks, hidden: true }])).toMatchObject({ text: "", entries: [{ status: "hidden" }] });
});

describe("budgets", () => {
  const many = numberedSkills(200, 400);

  test.each(["gemini", "opencode", "pi"])("%s has none", (host) => {
    expect(tally(hostCatalog(host, many))).toEqual({ whole: 200 });
  });

  test("Copilot describes the first skills, names the next and omits the rest", () => {
    expect(tally(hostCatalog("copilot", many))).toEqual({ whole: 30, "name-only": 170 });
    const { entries, text } = hostCatalog("copilot", numberedSkills(1000, 400));
    expect(text).toContain(": s030, s031, ");
    expect(entries.at(-1)).toMatchObject({ status: "omitted", overBudget: true });
  });

  test("Codex cuts descriptions evenly, and omits skills when even their names overflow", () => {
    const { entries } = hostCatalog("codex", many, { descriptions: true });
    const [length, ...others] = new Set(entries.map(({ description }) => description.length));
    expect(others).toEqual([]);
    expect(length).toBeWithin(68, 75);
    const longNames = numberedSkills(300, 9).map((skill) => ({ ...skill, name: skill.name.padEnd(51, "n") }));
    expect(tally(hostCatalog("codex", longNames))).toEqual({ "name-only": 168, omitted: 132 });
  });

  test("OpenClaw, whose own skills share the budget, shortens descriptions and then drops them", () => {
    expect(tally(hostCatalog("openclaw", many.slice(0, 20)))).toEqual({ whole: 20 });
    expect(hostCatalog("openclaw", many.slice(0, 25)).entries[0].description).toBe(`${"d".repeat(217)}...`);
    expect(tally(hostCatalog("openclaw", many))).toEqual({ "name-only": 129, omitted: 71 });
  });

  test("Claude Code keeps every name, and limits each description whatever the budget", () => {
    expect(tally(hostCatalog("claude-code", many))).toEqual({ whole: 56, "name-only": 144 });
    const short = { name: "t", description: "Short." };
    expect(hostCatalog("claude-code", [...many, short]).entries.at(-1).status).toBe("whole");
    const [long] = hostCatalog("claude-code", numberedSkills(1, 2000)).entries;
    expect(long).toMatchObject({ status: "shortened", overBudget: false });
    expect(long.description).toHaveLength(1536);
  });

  test("a hidden skill takes no room", () => {
    const hidden = many.map((skill) => ({ ...skill, metadata: { "disable-model-invocation": true } }));
    expect(tally(hostCatalog("openclaw", [...hidden, { ...marks, name: "z" }]))).toEqual({ hidden: 200, whole: 1 });
  });
});
