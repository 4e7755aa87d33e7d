import { describe, expect, test } from "bun:test";
import { parseXml } from "@rgrove/parse-xml";
import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { markupSkills, numberedSkills } from "./fixtures/arbitraries.ts";
import { buildCatalog, CATALOG_FORMATS, renderSkillCatalog } from "./render.ts";

const SEEDED = { seed: 4, numRuns: 300 };
const skills = [
  { name: "pdf", description: "Merge *PDF* files & `forms`.", path: "/skills/pdf/SKILL.md" },
  { name: "Zip_it", description: "Pack\r\n  folders.\n" },
  { name: "api", description: "Call the API." },
];

describe("formats", () => {
  test("Markdown is a heading and one line for each skill, in name order", () => {
    expect(renderSkillCatalog(skills)).toBe(
      "# Available skills\n\n- **api** — Call the API.\n- **pdf** — Merge *PDF* files & `forms`.\n- **Zip_it** — Pack folders.\n",
    );
    expect(renderSkillCatalog(skills, { heading: "## Skills" })).toStartWith("## Skills\n\n- **api**");
  });

  test("Markdown escapes a tag, but not in a code span", () => {
    const text = renderSkillCatalog([{ name: "a", description: "Runs `diff <rev>` on <file>." }]);
    expect(text).toEndWith("— Runs `diff <rev>` on \\<file>.\n");
  });

  test("XML and JSON carry the path", () => {
    expect(renderSkillCatalog(skills.slice(0, 1), { format: "xml" })).toBe(`<available_skills>
  <skill>
    <name>pdf</name>
    <description>Merge *PDF* files &amp; \`forms\`.</description>
    <location>/skills/pdf/SKILL.md</location>
  </skill>
</available_skills>
`);
    expect(JSON.parse(renderSkillCatalog(skills.slice(0, 1), { format: "json" }))).toEqual([skills[0]]);
  });

  test("no skills give no text, or an empty JSON array", () => {
    expect(CATALOG_FORMATS.map((format) => renderSkillCatalog([], { format }))).toEqual(["", "", "[]\n"]);
  });

  test.each([true, "true", "Yes", "on", 1])("disable-model-invocation: %p hides a skill", (value) => {
    const hidden = { name: "deploy", description: "Ship.", metadata: { "disable-model-invocation": value } };
    expect(buildCatalog([hidden])).toMatchObject({ text: "", entries: [{ status: "hidden" }] });
  });

  test.each([false, "false", "no", 0, null])("disable-model-invocation: %p does not", (value) => {
    const shown = { name: "deploy", description: "Ship.", metadata: { "disable-model-invocation": value } };
    expect(renderSkillCatalog([shown])).toContain("deploy");
  });

  test("a bad option is named", () => {
    expect(() => renderSkillCatalog(skills, { format: "yaml" })).toThrow('Unknown catalog format "yaml"');
    expect(() => renderSkillCatalog(skills, { budget: -1 })).toThrow("cannot be -1");
    expect(() => renderSkillCatalog(skills, { budget: Number.NaN })).toThrow("cannot be NaN");
  });
});

describe("no text breaks out of its entry", () => {
  test("in Markdown", () => {
    const markdown = new MarkdownIt({ html: true });
    const item = ["list_item_open", "paragraph_open", "inline", "paragraph_close", "list_item_close"];
    const property = fc.property(markupSkills, (given) => {
      const tokens = markdown.parse(renderSkillCatalog(given), {});
      expect(tokens.slice(4, -1).map(({ type }) => type)).toEqual(given.flatMap(() => item));
      expect(tokens.flatMap(({ children }) => children ?? []).map(({ type }) => type)).not.toContain("html_inline");
    });
    fc.assert(property, SEEDED);
  });

  test("in XML", () => {
    const elements = (node) => node.children.filter(({ type }) => type === "element");
    const property = fc.property(markupSkills, (given) => {
      const { text, entries } = buildCatalog(given, { format: "xml" });
      const shape = elements(parseXml(text).root).map((skill) =>
        elements(skill).map((child) => [child.name, ...elements(child)].join()),
      );
      expect(shape).toEqual(
        entries.map(({ description, location }) =>
          ["name", description && "description", location && "location"].filter(Boolean),
        ),
      );
    });
    fc.assert(property, SEEDED);
  });

  test("in JSON", () => {
    const property = fc.property(markupSkills, (given) => {
      const names = JSON.parse(renderSkillCatalog(given, { format: "json" })).map(({ name }) => name);
      expect(names.sort()).toEqual(given.map(({ name }) => name).sort());
    });
    fc.assert(property, SEEDED);
  });
});

describe("budget", () => {
  const mixed = [{ name: "a", description: "Short." }, ...numberedSkills(3, 200)];
  const statuses = (budget) => buildCatalog(mixed, { budget }).entries.map(({ status }) => status);

  test("gives up the ends of descriptions, then descriptions, then skills", () => {
    expect(statuses(renderSkillCatalog(mixed).length)).toEqual(["whole", "whole", "whole", "whole"]);
    expect(statuses(300)).toEqual(["whole", "shortened", "shortened", "shortened"]);
    expect(statuses(80)).toEqual(["name-only", "name-only", "name-only", "name-only"]);
    expect(statuses(40)).toEqual(["name-only", "name-only", "omitted", "omitted"]);
    expect(renderSkillCatalog(mixed, { budget: 0 })).toBe("");
  });

  test("is used up", () => {
    expect(renderSkillCatalog(mixed, { budget: 300 }).length).toBeGreaterThan(297);
  });

  test("never splits a character", () => {
    for (const budget of [70, 71]) {
      expect(renderSkillCatalog([{ name: "a", description: "😀".repeat(50) }], { budget })).toMatch(/ (😀)+…\n$/u);
    }
  });

  test("is never passed, and what is left still parses", () => {
    const formats = fc.constantFrom(...CATALOG_FORMATS);
    const property = fc.property(markupSkills, formats, fc.nat(900), (given, format, budget) => {
      const text = renderSkillCatalog(given, { format, budget });
      expect(text.length).toBeLessThanOrEqual(budget);
      if (text && format === "xml") parseXml(text);
      if (text && format === "json") JSON.parse(text);
    });
    fc.assert(property, SEEDED);
  });
});
