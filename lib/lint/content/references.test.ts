import { describe, expect, test } from "bun:test";
import { diagnose, findings, fixed } from "./fixtures/findings.ts";

const FILES = {
  "forms.md": "Forms.\n",
  "references/api.md": "API.\n",
  "references/API guide.md": "Guide.\n",
  "references/指南.md": "指南。\n",
  "references/cafe\u0301.md": "Coffee.\n",
  "references/old/v1.md": "Old.\n",
  "rules/salt.md": "Salt.\n",
  "scripts/weigh.py": "print(1)\n",
};
const each = (expected, bodies, files = FILES) =>
  test.each(bodies)(`${expected || "nothing"}: %j`, (body) => expect(findings(body, files)).toBe(expected));

describe("links", () => {
  each("", [
    "[a](references/api.md) [b](./references/api.md#top) [c](references/) [d](references/api.md?raw=1 'API')",
    "[a](references/API%20guide.md) [b](<references/API guide.md>) [c](references/caf\u00e9.md)",
    "[a](https://example.com/x.md) [b](#top) [c](mailto:a@example.com) [d](//example.com/x) [e](example.com/x)",
    "[a]({baseDir}/references/api.md) [b](references/../forms.md)",
    "Cite as [title](url), [a]({link}) or [b](path/to/file.md).",
    'Write "see [prices](/prices)" in the footer.',
    "```\n[sample](references/sample.md)\n```",
    "~~~\n[sample](references/sample.md)\n~~~",
    "````\n```\n[sample](references/sample.md)\n```\n````",
    "`[sample](../sample.md)` <!-- [a](/b.md) -->",
    "Link it as `[sample](references/sample.md)`.",
    "[Note]: important.",
  ]);
  each("ref-missing error", [
    "[sample](references/sample.md)",
    '[a](references/gone.md "title")',
    "[a][x] and [b][x]\n\n[x]: references/gone.md",
    "![a](assets/gone.png)",
    '<img src="assets/gone.png">',
    "[`references/gone.md`](references/gone.md)",
    "详见[说明](references/说明.md)。",
    "[a]({baseDir}/gone.md)",
  ]);
  each("ref-missing info", ["See [API](references/gone.md) (if any).", "详见 [API](references/gone.md)（如有）。"]);
  each("ref-relative error", ["[a](/etc/x.md)", "[a](C:\\me\\x.md)", "[a](file:///x.md)", "[a][x]\n\n[x]: /x.md"]);
  each("ref-relative warn", ["[a](~/notes/x.md)"]);
  each("ref-depth error", ["[a](../x.md)", "[a](./../x.md)", "[a](references/../../x.md)", '[a](../x.md "t")']);
  each("ref-depth warn", ["[a](references/old/v1.md)", "[a](./references/old/v1.md)"]);

  test("a missing file is pointed at, with the likely one", () => {
    expect(diagnose("料理 [a](reference/api.md#top)", FILES)).toMatchObject([
      { start: { line: 5, column: 8 }, end: { column: 24 }, hint: { en: "Did you mean references/api.md?" } },
    ]);
  });

  test("in another Markdown file, a link holds from its folder or the skill's, and is a warning", () => {
    const page = "[a](api.md) [b](../forms.md) [c](scripts/weigh.py) [d](/docs/x) [e](setup.html)\n[f](gone.md)\n";
    expect(diagnose("Hi.", { ...FILES, "references/page.md": page, "assets/page.md": page })).toMatchObject([
      { rule: "ref-missing", severity: "warn", file: "references/page.md", start: { line: 2 } },
    ]);
  });
});

describe("paths in code and prose", () => {
  each("ref-missing error", [
    "```sh\npython3 scripts/gone.py --all\n```",
    "Run `./scripts/gone.sh --all`.",
    "Read `{baseDir}/references/gone.md`.",
    '```sh\nRUN="$SKILL_DIR/scripts/gone.mjs"\n```',
    '```\nnode "$SKILL_DIR/gone.mjs"\n```',
    "```bash\nbash ~/.claude/skills/demo/scripts/gone.sh\n```",
    "See `scripts/gone.py`.\n\n```sh\nuv run scripts/gone.py\n```",
  ]);
  each("ref-missing warn", [
    "The limits are in `references/gone.md`. Read `references/gone.md` first.",
    "- `assets/gone.png`: the logo",
    "Read `rules/pepper.md`.",
    "If you would like more, read `references/gone.md`.",
    "Fill the template in `assets/gone.html`.",
    "模板位于 `assets/gone.docx`。",
    "See @references/gone.md",
    "Write the report using `references/gone.md`.",
    "Save the data as JSON matching `references/gone.md`.",
    "### references/gone.md",
    "See references/gone.md.",
    "详见references/gone.md中的说明。",
    "读取 `references/说明.md` 的第一节。",
  ]);
  each("", [
    "Run `python scripts/weigh.py`, then read `old/v1.md`, `api.md` and 参见references/指南.md中的说明。",
    "Edit `src/index.ts`, `package.json` and `docs/guide.md`.",
    "Keep helpers apart, e.g. `scripts/rotate.py`.",
    "Create `scripts/check.sh`.\n\n```sh\nbash scripts/check.sh\n```",
    "Run `python scripts/sync.py` if it exists.",
    "If `references/local.md` exists, read it.",
    "Run `bash scripts/release.sh` from the repository root.",
    "```sh\ncd app\n./scripts/build.sh\n```",
    "The `bread` skill has `references/yeast.md`.",
    "Read `references/<topic>.md`, `references/*.md` and `references/filename.md`.",
    "Settings are kept in `{baseDir}/config.json`.",
    "```\nskill/\n  scripts/gone.py\n```\n```js\nload('assets/gone.png')\n```",
    "Use Node.js, and/or https://example.com/scripts/gone.py.",
  ]);
});

describe("letter case", () => {
  test.each([
    ["[a](./References/API.md#Top)", "[a](./references/api.md#Top)", "error"],
    ["[a](references/api%20GUIDE.md)", "[a](references/API%20guide.md)", "error"],
    ["[a](references\\api.md)", "[a](references/api.md)", "error"],
    ["Run `python Scripts/Weigh.py`.", "Run `python scripts/weigh.py`.", "error"],
    ["To fill one in, follow FORMS.md.", "To fill one in, follow forms.md.", "warn"],
    ["表单详见FORMS.md中的说明。", "表单详见forms.md中的说明。", "warn"],
    ["See API.md.", "See api.md.", "warn"],
  ])("%s is mended", (body, mended, severity) => {
    expect(findings(body, FILES)).toBe(`ref-case ${severity}`);
    expect(fixed(body, FILES)).toBe(mended);
    expect(findings(mended, FILES)).toBe("");
  });
  each("", ["Write the result to API.md, then check API.md.", "See NOTES.md and skill.md."]);
});

describe("what ships", () => {
  const bundled = { "src/main.ts": "", "package.json": "{}", "evals/cases.md": "", "scripts/a.test.js": "" };
  each("", ["Run `node scripts/main.mjs hello`. [It](scripts/main.mjs) reads your `package.json`."], bundled);
  each("ref-not-shipped error", ["[a](src/main.ts)", "[a](evals/cases.md)"], bundled);
  each("ref-not-shipped warn", ["Run `tsx src/main.ts`.", "Read `evals/cases.md`."], bundled);
  each("ref-missing error", ["[It](scripts/main.mjs)"], {});
});
