import { afterAll, beforeAll, describe, expect, test } from "bun:test";
import { pathToFileURL } from "node:url";
import { gradeAll, isAgent, isGrader, shell } from "../../lib/eval/run/fixtures/agent.ts";
import { startMock } from "../../lib/model/fixtures/mock.ts";
import { Scratch, skillText } from "./harness.ts";

const CHROMIUM = Bun.which("chromium") ?? Bun.which("chromium-browser");

/** Markup that would add an element of the class `planted`, wherever it were let through. */
const markup = (source) => `${source}"'></pre></style><i class="planted">&amp;`;

const scratch = new Scratch({
  "mine/SKILL.md": skillText("mine"),
  "mine/SKILL.test.yaml": JSON.stringify({
    triggering: { should_activate: ["always", markup("prompt")], should_not_activate: ["never"] },
    tasks: [{ name: markup("task"), prompt: markup("request"), checks: [{ rubric: markup("rubric") }] }],
  }),
  "rival/SKILL.md": skillText("rival"),
  "odd/SKILL.md": skillText(markup("name")),
});

function model(request) {
  const { prompt, history, tools } = request;
  if (isGrader(request)) return gradeAll(request, () => false, markup("evidence"));
  if (isAgent(request)) {
    if (history.length > 0) return { text: markup("reply") };
    const write = { name: "write_file", input: { path: markup("file"), content: markup("content") } };
    return { calls: [write, ...shell(`cat <<'END'\n${markup("output")}\nEND`).calls] };
  }
  if (history.length > 0 || prompt === "never") return { text: "No." };
  const input = { [Object.keys(tools[0].parameters.properties)[0]]: prompt === "always" ? "mine" : "rival" };
  return { calls: [{ name: tools[0].name, input }] };
}

describe.skipIf(!CHROMIUM)("in Chromium", () => {
  let browser;
  beforeAll(async () => {
    using mock = await startMock(model);
    for (const args of [["trigger"], ["run", "--no-sandbox", "--locale", "zh-CN"], ["check", "--cheap"]]) {
      expect((await scratch.start([...args, "--html", `${args[0]}.html`], { env: mock.env }).done).code).toBe(1);
    }
    const { chromium } = await import("playwright-core");
    browser = await chromium.launch({
      executablePath: CHROMIUM,
      env: scratch.env,
      args: ["--disable-gpu", "--disable-quic"],
    });
  }, 120_000);
  afterAll(() => browser?.close());

  async function open(command) {
    // With the page's own policy off, so that the escaping is what is tested.
    const page = await browser.newPage({ bypassCSP: true });
    const requests = [];
    page.on("request", (request) => requests.push(request.url()));
    await page.goto(pathToFileURL(scratch.path(`${command}.html`)).href);
    await page.$$eval("details", (all) => all.map((details) => details.setAttribute("open", "")));
    return { page, requests, text: await page.innerText("body") };
  }

  test.each([
    ["trigger", ["name", "prompt"]],
    ["check", ["name", "prompt"]],
    ["run", ["name", "task", "request", "rubric", "evidence", "reply", "file", "content", "output"]],
  ])("the page of %s loads nothing, and a skill's or a model's text stays text", async (command, sources) => {
    const { page, requests, text } = await open(command);
    for (const source of sources) expect(text).toContain(markup(source));
    expect(await page.locator(".planted, script").count()).toBe(0);
    expect(requests).toHaveLength(1);
    await page.setContent(`<pre>${markup("control")}</pre>`);
    expect(await page.locator(".planted").count()).toBe(1);
  });

  test("the bars are as long as the rates, and the rival is named", async () => {
    const { page } = await open("check");
    const shares = await page.$$eval(".fill", (bars) =>
      bars.map((bar) => bar.offsetWidth / bar.parentElement.offsetWidth),
    );
    expect(shares).toEqual([1, 0, 0]);
    expect(await page.innerText("#rivals")).toMatch(/itself 50%\s+rival 50%/);
    expect(await page.locator("#hosts tbody tr").first().locator("td").count()).toBe(10);
  });

  test("it opens in the reader's language, and switches to the other", async () => {
    const { page } = await open("run");
    expect(await page.innerText("#summary h2")).toBe("概览");
    await page.click("text=English");
    expect(await page.innerText("#summary h2")).toBe("Summary");
  });
});
