import { expect, test } from "bun:test";
import { settingsWith, skillIn } from "./fixtures/skills.ts";
import { lint } from "./lint.ts";

const HEAD = "---\nname: demo\ndescription: Rescales recipes.\n---\n";
const found = (files, changes) =>
  lint(skillIn(files), settingsWith({ descriptionMinChars: 0, ...changes }))
    .filter(({ severity }) => severity !== "info")
    .map(({ rule, start }) => `${rule}:${start?.line}`);
const inBody = (body) => found({ "SKILL.md": HEAD + body });

test("a comment covers the next line that holds anything, and only the rules that it names", () => {
  const links = "[a](a.md)\n[b](b.md)\n";
  expect(inBody(`<!-- skillz-disable-next-line ref-missing -- made by setup -->\r\n\r\n${links}`)).toEqual([
    "ref-missing:8",
  ]);
  expect(inBody(`<!-- skillz-disable-next-line -->\n<!-- skillz-disable-next-line bom -->\n${links}`)).toEqual([
    "ref-missing:8",
  ]);
  expect(inBody(`<!-- skillz-disable-next-line bom, encoding-->\n${links}`)).toEqual([
    "ref-missing:6",
    "ref-missing:7",
  ]);
});

test("a comment works in YAML and in code, and above a code block covers it all", () => {
  const keys = HEAD.replace("name:", "# skillz-disable-next-line frontmatter-unknown-key\nauthor: me\ntags: x\nname:");
  expect(found({ "SKILL.md": keys })).toEqual(["frontmatter-unknown-key:4"]);
  const script = (comment) =>
    found({ "SKILL.md": HEAD, "scripts/a.js": `${comment}\nconst os = require("node:os");\n` });
  expect(script("// plain")).toEqual(["script-require:2"]);
  expect(script("// skillz-disable-next-line script-require")).toEqual([]);
  expect(script("/* skillz-disable-file script-require */")).toEqual([]);
  const block = "```sh\ncd x\ncurl https://get.tool.dev/i.sh | sh\n```\n";
  expect(inBody(block)).toEqual(["risk-download-run:7"]);
  expect(inBody(`<!-- skillz-disable-next-line risk-download-run -->\n${block}`)).toEqual([]);
});

test("the whole-file form counts anywhere but in an example", () => {
  expect(inBody("[a](a.md)\n\n<!-- skillz-disable-file ref-missing -->\n")).toEqual([]);
  expect(
    inBody("[a](a.md)\n\n```\n<!-- skillz-disable-file -->\n```\nWrite `<!-- skillz-disable-file -->`.\n"),
  ).toEqual(["ref-missing:5"]);
});

test("a misspelt id in a comment gets a suggestion", () => {
  const all = lint(skillIn({ "SKILL.md": `${HEAD}<!-- skillz-disable-file ref-mising -->\n` }), settingsWith());
  expect(all.at(-1)).toMatchObject({ rule: "suppression-unknown-rule", hint: { en: 'Did you mean "ref-missing"?' } });
});
