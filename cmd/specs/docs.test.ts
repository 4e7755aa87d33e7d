// Runs what the pages show. A code block's info string says how:
//   sh            run, in one shell for the page; a line that ends in "# exits 1" must
//   js            run on Node, beside the packed package
//   … file=PATH   written there, from where the shell stands
//   … line-of=PATH  takes the place of the line there that starts with the same word
//   text output   each line is among what the page has printed so far
//   … no-run      needs what a test cannot have; its skillz commands and flags must still exist
import { describe, expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import MarkdownIt from "markdown-it";
import { quoteShell } from "../../lib/core/escape.ts";
import { startMock } from "../../lib/model/fixtures/mock.ts";
import { COMMAND_MANUAL, commandManual } from "../../scripts/command-manual.ts";
import { BINARY, nodeOfVersion, PROJECT, Scratch } from "./harness.ts";
import { consumer } from "./packed.ts";

const PAGES = ["*.md", "docs/**/*.md", "examples/*.md"]
  .flatMap((pattern) => [...new Bun.Glob(pattern).scanSync(PROJECT)])
  .sort();
const tokensOf = (path) => new MarkdownIt().parse(readFileSync(path, "utf8"), {});
const NEW_NODE = nodeOfVersion(22) ?? nodeOfVersion(24);

function blocksOf(page) {
  return tokensOf(join(PROJECT, page))
    .filter(({ type }) => type === "fence")
    .map(({ info, content }) => {
      const [language, ...marks] = info.split(" ");
      return {
        language,
        content,
        file: /file=(\S+)/.exec(info)?.[1],
        lineOf: /line-of=(\S+)/.exec(info)?.[1],
        isOutput: marks.includes("output"),
        runs: !marks.includes("no-run"),
      };
    });
}

function scriptOf({ language, content, file, lineOf, runs }) {
  const write = (path) => `mkdir -p ${dirname(path)} && printf %s ${quoteShell(content)} > ${path}`;
  if (file) return [write(file)];
  if (lineOf) return [`sed -i ${quoteShell(`/^${content.split(" ")[0]}/c ${content.trim()}`)} ${lineOf}`];
  if (language === "js" && runs)
    return [
      write("example.mjs"),
      `${content.includes("agent-skillz/store") ? quoteShell(NEW_NODE) : "node"} example.mjs`,
    ];
  if (language !== "sh" || !runs) return [];
  // `set -e` overlooks a failure before `&&`.
  const strict = (line) =>
    line.replace(/^(.*?) +# exits (\d+)$/, "$1 && false || test $? = $2").replace(/^([^#|]*) && ([^#|]*)$/, "$1; $2");
  return content.split("\n").map(strict);
}

const TUTORIAL = join("docs", "tutorial.md");
const GIT_USER = { GIT_AUTHOR_NAME: "test", GIT_COMMITTER_NAME: "test", EMAIL: "test@example.com" };

/** Loads the tutorial's skill where the prompt has one of these phrases, and the catalog has it too. */
function chooseByWords({ prompt, system, tools: [{ name, parameters }], history }) {
  const fits = ["release notes", "changelog"].some((words) => prompt.includes(words) && system.includes(words));
  const input = { [Object.keys(parameters.properties)[0]]: "release-notes" };
  return fits && history.length === 0 ? { calls: [{ name, input }] } : { text: "No skill fits." };
}

const steady = (text) =>
  text
    .replace(/Node \d+/g, "Node")
    .replace(/[ \t]+/g, " ")
    .trim();

describe.each(PAGES)("%s", (page) => {
  const blocks = blocksOf(page);
  const needsNewNode = blocks.some(
    ({ language, content }) => language === "js" && content.includes("agent-skillz/store"),
  );

  if (blocks.some(({ language, runs }) => runs && ["sh", "js"].includes(language))) {
    test.skipIf(needsNewNode && !NEW_NODE)("runs as shown", async () => {
      const s = blocks.some(({ language }) => language === "js") ? consumer() : new Scratch();
      const script = ["set -e", "exec 2>&1", ...blocks.flatMap(scriptOf)].join("\n");
      using model = page === TUTORIAL ? await startMock(chooseByWords) : undefined;
      const env = { PATH: `${dirname(BINARY)}:${s.env.PATH}`, ...GIT_USER, ...model?.env };
      const { code, stdout } = await s.start(["-c", script], { env, input: "" }, "bash").done;
      expect({ code, stdout }).toMatchObject({ code: 0 });
      const shown = blocks.filter(({ isOutput }) => isOutput).flatMap(({ content }) => content.split("\n"));
      for (const line of shown.filter((text) => text !== "…")) expect(steady(stdout)).toContain(steady(line));
    });
  }

  test("links to files and headings that exist", () => {
    const links = tokensOf(join(PROJECT, page))
      .flatMap(({ children }) => children ?? [])
      .flatMap((token) => token.attrGet("href") ?? []);
    const isBroken = (link) => {
      const [file, anchor] = decodeURI(link).split("#");
      const path = file ? join(PROJECT, dirname(page), file) : join(PROJECT, page);
      if (!anchor || !existsSync(path)) return !existsSync(path);
      const headings = tokensOf(path).filter((_, index, all) => all[index - 1]?.type === "heading_open");
      return !headings.some(
        ({ content }) =>
          content
            .toLowerCase()
            .replace(/[^\p{L}\d _-]/gu, "")
            .replaceAll(" ", "-") === anchor,
      );
    };
    expect(links.filter((link) => !/^\w+:/.test(link) && isBroken(link))).toEqual([]);
  });
});

test("every skillz command and flag that a page or an example in the help names exists", () => {
  const s = new Scratch();
  const overview = s.run(["--help"]).stdout;
  const names = [...overview.matchAll(/^ {2}([a-z]+(?: [a-z]+)?)(?: [<[]\S+)* {2}/gm)].map(([, name]) => name);
  const helps = new Map(names.map((name) => [name, s.run([...name.split(" "), "--help"]).stdout]));
  const texts = [...PAGES.map((page) => readFileSync(join(PROJECT, page), "utf8")), ...helps.values()];
  const lines = texts.flatMap((text) => [
    ...text.matchAll(/(?:`|^ {2})skillz ([a-z][^`\n#|"]*)|(?<=```sh.*\n(?:[^`].*\n)*)skillz ([a-z][^\n#|"]*)/gm),
  ]);
  const wrong = lines
    .map(([, inline, block]) => (inline ?? block).trim())
    .filter((line) => {
      const name = names.find((known) => `${line} `.startsWith(`${known} `));
      if (!name) return !/^store(?: …)?$/.test(line);
      return (line.match(/(?<= )--[a-z-]+/g) ?? []).some((flag) => !new RegExp(`${flag}\\s`).test(helps.get(name)));
    });
  expect(lines.length).toBeGreaterThan(100);
  expect(wrong).toEqual([]);
});

test("docs/commands.md is as `npm run docs` writes it", async () => {
  expect(readFileSync(COMMAND_MANUAL, "utf8")).toBe(await commandManual());
});
