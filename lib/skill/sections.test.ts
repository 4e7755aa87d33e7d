import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { fileOf, filesOf } from "../core/files.ts";
import { parseManifest } from "./manifest.ts";
import { skillOf } from "./skill.ts";
import { stage } from "./stage.ts";

const HEAD = "---\nname: soup\ndescription: Soup.\nmetadata:\n  body-format: structured # joined\nlicense: MIT\n---\n";

function staging(entry, sections) {
  const parts = Object.entries<string | Uint8Array>(sections).map(
    ([name, text]) => [`sections/${name}`, fileOf(text)] as const,
  );
  return stage(skillOf(filesOf([["SKILL.md", fileOf(entry)], ...parts]), { folderName: "soup" }));
}
const shipped = (entry, sections) =>
  Buffer.from(staging(entry, sections).staged?.files.get("SKILL.md")?.read() ?? []).toString();
const bodyOf = (entry) => parseManifest(Buffer.from(entry)).body.trim();

describe("a structured skill ships its sections as its body", () => {
  test("the usual ones first, then by name, each under a heading", () => {
    const sections = {
      "10-last.md": "Last.",
      "2-house_rules.md": "Wash.\n## Hands",
      "Workflow.md": "\ufeff\r\nSteps\r\n=====\r\n\r\n~~~sh\r\n# a comment\r\n~~~\r\n###### Deepest\r\n",
      "purpose.md": "# Why\n\nTo eat.",
      "blank.md": " \n",
      "photo.png": Buffer.from([0x89, 0xff]),
    };
    expect(bodyOf(shipped(HEAD, sections))).toBe(
      "## Why\n\nTo eat.\n\n## Steps\n\n~~~sh\n# a comment\n~~~\n###### Deepest\n\n# House Rules\nWash.\n### Hands\n\n# Last\nLast.",
    );
  });

  test.each([
    HEAD,
    `\ufeff${HEAD.replaceAll("\n", "\r\n")}`,
    HEAD.trimEnd(),
    "---\nname: soup\nmetadata: { body-format: structured }\n---\n",
    "---\nname: soup\ndescription: Use when: cold\nmetadata:\n    'body-format': structured\n\n# last\n---\n",
  ])("and replaces them when they change: %j", (head) => {
    const first = shipped(head, { "a.md": "Old.", "b.md": "Gone." });
    const second = shipped(first, { "a.md": "New." });
    expect(bodyOf(second)).toMatch(/^# A\r?\nNew\.$/);
    for (const line of head.split("\n")) expect(second.replace(/ body-digest: [^,\s]+,/, "")).toContain(line);
    expect(/(?<!\r)\n/.test(second)).toBe(!head.includes("\r"));
  });

  test("a body that llm-chat-skill composed is not repeated", () => {
    const sections = { "purpose.md": "# Purpose\n\nEat.", "workflow.md": "Stir." };
    const entry = `${HEAD}\n# Purpose\n## Purpose\n\nEat.\n\n# Workflow\nStir.`;
    expect(shipped(entry, sections)).toBe(entry);
    expect(bodyOf(shipped(entry, { ...sections, "z.md": "Z." }))).toBe(
      "## Purpose\n\nEat.\n\n# Workflow\nStir.\n\n# Z\nZ.",
    );
  });

  test("past the limit of SKILL.md, it does not ship", () => {
    const half = "a".repeat(2 ** 20 + 1);
    expect(staging(HEAD, { "a.md": half, "b.md": half })).toMatchObject({
      staged: undefined,
      problems: [{ rule: "limit" }],
    });
  });
});

describe("what the author wrote stays", () => {
  test("above and below the sections", () => {
    const first = `${shipped(`${HEAD}# Intro\n\nMine.\n`, { "a.md": "Old." })}\nMine too.\n`;
    expect(bodyOf(shipped(first, { "a.md": "New." }))).toBe("# Intro\n\nMine.\n\n# A\nNew.\n\nMine too.");
  });

  test("inside them", () => {
    const sections = { "a.md": "Old.", "b.md": "Same." };
    const edited = shipped(HEAD, sections).replace("Old.", "By hand.");
    expect(shipped(edited, sections)).toBe(edited);
    expect(bodyOf(shipped(edited, { ...sections, "a.md": "New." }))).toBe("# A\nBy hand.\n\n# A\nNew.\n\n# B\nSame.");
  });

  test("and where the sections are missing, the skill is plain, or the body has them already", () => {
    const composed = shipped(HEAD, { "a.md": "Text." });
    expect(shipped(composed, {})).toBe(composed);
    for (const entry of ["\ufeff---\r\nname: soup\r\n---\r\n\r\nMine  ", `${HEAD}# A\nText.`]) {
      expect(shipped(entry, { "a.md": "Text." })).toBe(entry);
    }
  });

  test("through any edits of the body and the sections, and a second staging changes nothing", () => {
    const text = fc.array(fc.constantFrom("# T", "## U", "a", "", "```", "===", "- b", "    c"), { maxLength: 5 });
    const sections = fc.dictionary(
      fc.constantFrom("purpose.md", "a.md", "b/c.txt"),
      text.map((lines) => lines.join("\n")),
    );
    const property = fc.property(fc.array(fc.tuple(sections, fc.option(fc.nat())), { maxLength: 5 }), (steps) => {
      let entry = HEAD;
      const mine: string[] = [];
      for (const [files, place] of steps) {
        if (place !== null) {
          const { text, bodyStart, body } = parseManifest(Buffer.from(entry));
          const lines = body.split("\n");
          mine.push(`Line ${mine.length} is mine.`);
          lines.splice(place % (lines.length + 1), 0, mine.at(-1) ?? "");
          entry = text.slice(0, bodyStart) + lines.join("\n");
        }
        entry = shipped(entry, files);
        for (const line of mine) expect(entry.split(line)).toHaveLength(2);
        expect(shipped(entry, files)).toBe(entry);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });
});
