import { describe, expect, test } from "bun:test";
import { settingsWith, skillIn } from "../fixtures/skills.ts";
import { lint } from "../lint.ts";
import { withBody } from "./example.ts";
import { diagnose, findings } from "./fixtures/findings.ts";

describe("fences", () => {
  test("an unclosed one hides no later finding", () => {
    const found = diagnose("```sh\necho weigh\n\n## Next\n\nRead [the table](references/table.md).");
    expect(found.map(({ rule, start }) => `${rule} ${start.line}`)).toEqual(["fence-unclosed 5", "ref-missing 10"]);
  });

  test("one that runs into the next block is reported where it opens", () => {
    const found = diagnose("```sh\nweigh\n\nRead [it](gone.md):\n\n```sh\nbake\n```\n");
    expect(found.map(({ rule, start }) => `${rule} ${start.line}`)).toEqual(["fence-unclosed 5", "ref-missing 8"]);
  });

  test("a block that an inner fence ends early is named as the cause", () => {
    expect(diagnose("```markdown\n# Card\n```sh\nweigh\n```\n```\n\nBake.")[0].hint.en).toContain("line 5");
  });

  test.each([
    ["````markdown\n```sh\nweigh\n```\n````", ""],
    ["~~~\n```\n~~~", ""],
    ["Open a block with ``` and close it.", ""],
    ["- Weigh:\n  ```sh\n  weigh\n  ```\n- Bake.", ""],
    ["~~~sh\nweigh\n\nBake.", "fence-unclosed warn"],
    ["Bake.\n\n```", "fence-unclosed info"],
  ])("%j", (body, expected) => expect(findings(body)).toBe(expected));

  test("in a reference, only one that takes in instructions is a warning", () => {
    expect(findings("Bake.", { "references/a.md": "```sh\nweigh\n" })).toBe("fence-unclosed info");
    expect(findings("Bake.", { "references/a.md": "```sh\nweigh\n\n## Next\n" })).toBe("fence-unclosed warn");
  });
});

describe("anchors", () => {
  test.each([
    ["#the-oven_mode-flag", "## The `oven_mode` **flag**"],
    ["#salt--pepper", "## Salt &amp; _pepper_"],
    ["#see-bread", "## See [bread](https://example.com/x)"],
    ["#steps-1", "## Steps\n\n## Steps"],
    ["#%E7%83%98%E7%84%99", "## 烘焙"],
    ["#Baking", "Baking\n------"],
    ["#oven", '<a id="oven"></a>'],
    ["#oven", "## Baking {#oven}"],
    ["#top", ""],
  ])("%s names %j", (anchor, heading) => expect(findings(`See [it](${anchor}).\n\n${heading}`)).toBe(""));

  test("a missing one is found in the same file, in another, and behind a definition", () => {
    const body = "See [a](references/dates.md#frost), [b](#harvest) and [c].\n\n[c]: references/dates.md#snow";
    const found = diagnose(body, { "references/dates.md": "# Dates\n\n- [Rain](#rain)\n" });
    expect(found.map(({ message }) => message.en)).toEqual([
      "references/dates.md has no section #frost.",
      "SKILL.md has no section #harvest.",
      "references/dates.md has no section #snow.",
      "references/dates.md has no section #rain.",
    ]);
  });

  test.each([
    ["See [it](#baking).\n\n## 2. Baking", "ref-anchor info"],
    ["See [it](gone.md#baking).", "ref-missing error"],
    ["Write `[it](#baking)`.", ""],
  ])("%j", (body, expected) => expect(findings(body)).toBe(expected));
});

describe("merge markers", () => {
  const CONFLICT = `${"<".repeat(7)} HEAD\ngrams\n${"=".repeat(7)}\ncups\n${">".repeat(7)} cups\n`;

  test("are found in a script and in a code block", () => {
    expect(findings("Bake.", { "notes.txt": CONFLICT })).toBe("merge-conflict error");
    expect(findings(`\`\`\`\n${CONFLICT}\`\`\``)).toBe("merge-conflict error");
  });

  test("are an example where the text teaches them", () => {
    expect(findings(`A conflict looks like this:\n\n\`\`\`\n${CONFLICT}\`\`\``)).toBe("");
  });
});

describe("damaged files", () => {
  const messages = (files) =>
    lint(skillIn({ ...withBody("Read [it](references/a.md)."), ...files }), settingsWith())
      .filter(({ rule }) => /^(?:file|ref)-/.test(rule))
      .map(({ message }) => message.en);
  const POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${"0".repeat(64)}\nsize 48211\n`;

  test.each([
    ["LFS pointer", { "references/a.md": "A.\n", "assets/card.png": POINTER }],
    ["symbolic link", { "references/a.md": "../../shared/a.md" }],
    ["is empty", { "references/a.md": "" }],
    ["NUL bytes", { "references/a.md": new Uint8Array(300) }],
    ["UTF-16", { "references/a.md": Buffer.from("\ufeffGrams.\n", "utf16le") }],
    ["UTF-16", { "references/a.md": Buffer.from("Grams.\n", "utf16le") }],
    ["git-annex", { "references/a.md": "/annex/objects/SHA256E-s12--ab.md\n" }],
    ["git-crypt", { "references/a.md": "\0GITCRYPT\0abc" }],
    ["not UTF-8", { "references/a.md": Buffer.from("café au lait\n", "latin1") }],
    ["garbled", { "references/a.md": "It doesnâ€™t rise.\n" }],
    ["sync service", { "references/a.md": "A.\n", "references/a (conflicted copy 2).md": "B.\n" }],
    ["web page", { ...withBody("Use `assets/a.pdf`."), "assets/a.pdf": "<!DOCTYPE html><p>Not found" }],
    [
      "like line ends",
      { ...withBody("Use `assets/a.png`."), "assets/a.png": Buffer.from("\x89PNG\n\x1a\n", "latin1") },
    ],
    ["iCloud", { "references/.a.md.icloud": "bplist00" }],
  ])("%s", (cause, files) => expect(messages(files)).toEqual([expect.stringContaining(cause)]));

  test("a short setting and an empty file that nothing names are sound", () => {
    const files = {
      "references/a.md": "A.\n",
      "scripts/__init__.py": "",
      VERSION: "1.2",
      "entry.txt": "references/a.md",
    };
    expect(messages(files)).toEqual([]);
  });
});

describe("paths in lists and in references", () => {
  const SOIL = { "references/soil.md": "Loam.\n" };

  test.each([
    ["**Remedy:** Create a `references/` folder and move things there:\n- Frost dates → `references/frost.md`", ""],
    ["Background:\n- Frost dates → `references/frost.md`", "ref-missing warn"],
    ["- `references/frost.md` - Frost dates (future)", ""],
    ["## Resources\n\n- **assets/plan.csv**: a plan", "ref-missing warn"],
  ])("%j", (body, expected) => expect(findings(body, SOIL)).toBe(expected));

  test.each([
    ["See `references/frost.md`.", "ref-missing warn"],
    ["See `references/soil.md`.", ""],
    ["Run `scripts/deploy.sh`.", ""],
    ["Save it as `references/frost.md`.", ""],
  ])("in a reference: %j", (text, expected) => {
    expect(findings("Sow.", { ...SOIL, "references/more.md": text })).toBe(expected);
  });
});
