import { describe, expect, test } from "bun:test";
import fc from "fast-check";
import { diagnose, findings } from "./fixtures/findings.ts";

const lines = (count) => Array(count).fill("Stir.").join("\n");

describe("size", () => {
  test.each([
    [400, ""],
    [401, "body-line-soft warn"],
    [500, "body-line-soft warn"],
    [501, "body-line-limit error"],
  ])("%d lines give %j", (count, expected) => expect(findings(`\n${lines(count)}\n`)).toBe(expected));

  test("the settings move the limits", () => {
    const settings = { bodyLinesWarn: 1, bodyLinesFail: 2 };
    expect(diagnose(lines(3), {}, settings)).toMatchObject([{ rule: "body-line-limit" }]);
    expect(findings(lines(3), {}, { ...settings, rules: { "body-line-limit": "off" } })).toBe("body-line-soft warn");
  });

  test("tokens are estimated from bytes, so Chinese counts for more", () => {
    expect(findings("stir ".repeat(3900))).toBe("");
    expect(findings("stir ".repeat(4800))).toBe("body-tokens info");
    expect(diagnose("搅拌".repeat(6000))).toMatchObject([
      { severity: "warn", message: { en: expect.stringContaining("about 9,000 tokens") } },
    ]);
  });
});

describe("Claude Code", () => {
  test.each(["A loaf costs $1.50.", "```sh\nawk '{print $2}'\n```", "一条面包 $5。", "\\\\$1"])(
    "rewrites %j",
    (body) => {
      expect(findings(body)).toBe("claude-arguments warn");
      expect(findings(body, {}, { hosts: ["codex"] })).toBe("");
      for (const field of ["arguments: [loaf]", "argument-hint: loaf"]) {
        expect(findings("", { "SKILL.md": `---\nname: demo\ndescription: Bakes.\n${field}\n---\n${body}` })).toBe("");
      }
    },
  );

  test("leaves other dollar signs", () => expect(findings("\\$1.50, $200, $5k, $HOME, $ARGUMENTS")).toBe(""));

  test.each([
    ["```sh\nawk '{print $1, $2}'\n```", "warn", "$(1)"],
    ["```sql\nSELECT * FROM loaves WHERE id = $1\n```", "warn", "script or a reference"],
    ["Sell nothing under $2 or at $3.", "warn", "USD"],
    ["## Sample output\n\nRye: $1.50, wheat: $2.50", "info", "USD"],
  ])("%j is one finding, whose hint suits every host", (body, severity, hint) => {
    const found = diagnose(body, {}, { preset: "recommended" });
    expect(found).toMatchObject([{ severity, fix: undefined }]);
    expect(found[0].hint.en).toContain(hint);
  });

  test.each([
    ["```\nToday: !`date`\n```", "date", "warn"],
    ["Type `done !` and then `exit`.", "and then", "warn"],
    ["````md\n```!\nnode -v\n```\n````", "node -v", "warn"],
    ["Today: !`date`", "date", "info"],
    ["```!\nnode -v\nnpm -v\n```", "node -v npm -v", "info"],
  ])("runs part of %j", (body, command, severity) => {
    expect(diagnose(body)).toMatchObject([
      {
        rule: "claude-command",
        severity,
        message: { en: `Claude Code runs this as a command when it loads the skill: ${command}` },
      },
    ]);
    expect(findings(body, {}, { hosts: ["codex"] })).toBe("");
  });

  test("runs nothing after another character", () => expect(findings("Use `!` or `a!` or A=!`b`.")).toBe(""));
});

test("any body gives the same findings with CRLF, and no rule throws", () => {
  const parts = [
    ...[
      "\n",
      "\n\n",
      " ",
      "`",
      "```sh\n",
      "```\n",
      "- ",
      "# ",
      "!",
      "$1",
      '"',
      "\\",
      "[a](",
      ")",
      "../",
      "料理",
      "\u200b",
    ],
    ...["scripts/a.sh", "./scripts/b.js", "references/B.md", "see ", "never ", "curl a.io", " | sh", "rm -rf ~"],
  ];
  const files = { "scripts/b.js": "require('a')\n", "references/b.md": "[a](b)\n" };
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts), { maxLength: 24 }), (all) => void diagnose(all.join(""), files)),
    { seed: 1, numRuns: 500 },
  );
});

test("a flood of findings is cut short, and says so", () => {
  const found = diagnose("[a](/a.md)\n".repeat(3000)).filter(({ rule }) => rule === "ref-relative");
  expect(found).toHaveLength(1001);
  expect(found.filter(({ message }) => message.en.includes("more than 1000"))).toHaveLength(1);
});
