// `skillz lsp` in real editors, with the settings that docs/editor.md gives.
import { expect, test } from "bun:test";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { chromium } from "playwright-core";
import { packExtension } from "../../../scripts/release/vscode.ts";
import { BINARY, PROJECT, Scratch, skillText, waitFor } from "../harness.ts";

const EDITORS = join(process.env.HOSTS ?? "", "editors");
const env = { PATH: [dirname(BINARY), join(EDITORS, "bin"), process.env.PATH].join(":") };
const BREAD = "skills/bread/SKILL.md";
const [WRONG, RIGHT] = ["Read [it](references/Guide.md).", "Read [it](references/guide.md)."];

const settingsIn = (language) =>
  readFileSync(join(PROJECT, "docs/editor.md"), "utf8").split(`\`\`\`${language}\n`)[1].split("```")[0];

const kitchen = (more) =>
  new Scratch({
    [BREAD]: skillText("bread"),
    "skills/bread/references/guide.md": "# Steps\n",
    "skills/bread/SKILL.test.yaml": "tasks: []\n",
    ".claude-plugin/plugin.json": '{ "name": "kitchen" }\n',
    ".skillkitrc.json": "{}\n",
    ...more,
  });

test("Neovim shows findings in each kind of file, fixes, explains, completes and jumps", async () => {
  const crlf = (text) => text.replaceAll("\n", "\r\n");
  const scratch = kitchen({ "../home/.config/nvim/init.lua": settingsIn("lua"), [BREAD]: crlf(skillText("bread")) });
  const script = join(import.meta.dir, "editors.lua");
  const args = ["--headless", "-c", `lua vim.schedule(function() dofile(${JSON.stringify(script)}) end)`];
  expect((await scratch.start(args, { env }, join(EDITORS, "bin/nvim")).done).code).toBe(0);
  expect(JSON.parse(scratch.read("seen.json"))).toEqual({
    marked: ["references/Guide.md"],
    fixed: `😀 ${RIGHT}`,
    hover: expect.arrayContaining(["Honoured by every host."]),
    jumped_to: "skills/bread/references/guide.md",
    in_reference: expect.stringContaining("more.md"),
    in_tests: expect.stringContaining("trigering"),
    in_manifest: expect.stringContaining("comma"),
    in_config: expect.stringContaining("lnit"),
    servers: 1,
  });
  const saved = skillText("bread", `Weigh the flour.\n😀 ${RIGHT}\n`).replace("desc", "user-invocable: false\ndesc");
  expect(scratch.read(BREAD)).toBe(crlf(saved));
});

test("Helix shows findings, explains a key and applies a fix", async () => {
  const scratch = kitchen({
    "../home/.config/helix/languages.toml": settingsIn("toml"),
    [BREAD]: skillText("bread", `${WRONG}\n`),
    "skills/bread/SKILL.test.yaml": "trigering: {}\n",
  });
  let screen = "";
  await using helix = Bun.spawn([join(EDITORS, "bin/hx"), BREAD], {
    cwd: scratch.dir,
    env: { ...scratch.env, ...env, TERM: "xterm-256color" },
    terminal: { cols: 200, rows: 30, data: (_, bytes) => (screen += Buffer.from(bytes)) },
  });
  // Helix draws only the cells that change, so the whole screen is drawn anew for each look.
  const sees = (text) =>
    waitFor(
      () => `${text} in ${Bun.stripANSI(screen)}`,
      async () => {
        screen = "";
        helix.terminal.resize(200 + Math.floor(Math.random() * 20), 30);
        await Bun.sleep(300);
        return Bun.stripANSI(screen).includes(text);
      },
    );
  const type = (keys) => helix.terminal.write(keys);

  await sees("●");
  type("]d");
  await sees("ref-case");
  type(" a");
  await sees("Fix ref-case");
  type("\r");
  await sees(RIGHT);
  type(":w\r");
  await waitFor("the saved fix", () => scratch.read(BREAD).includes(RIGHT));
  type("ggj k");
  await sees("Honoured by every host.");
  type(":o skills/bread/SKILL.test.yaml\r");
  await sees("test-spec");
  type(":o .claude-plugin/plugin.json\rd");
  await sees("●");
  type("]d");
  await sees("plugin-json");
  type(":qa!\r");
  expect(await helix.exited).toBe(0);
});

test("in code-server the extension shows findings, fixes and completes, and a workspace's path waits for trust", async () => {
  const scratch = kitchen({
    "../fonts.conf": "<fontconfig><dir>/usr/share/fonts</dir></fontconfig>",
    "../skillz.vsix": await packExtension(),
    "../data/User/settings.json": JSON.stringify({
      "files.autoSave": "off",
      "editor.autoClosingBrackets": "never",
      "security.workspace.trust.startupPrompt": "never",
      "workbench.startupEditor": "none",
    }),
    "../data/Machine/settings.json": JSON.stringify({ "skillz.path": "tools/skillz" }),
    "tools/skillz": { executable: '#!/bin/sh\ntouch "$0.ran"\nexec skillz "$@"\n' },
  });
  // Neither the user's relative path nor the workspace's own setting may count yet.
  scratch.write({ ".vscode/settings.json": JSON.stringify({ "skillz.path": scratch.path("tools/skillz") }) });
  // Its launcher would not pass on the signal that ends it.
  const [program, entry] = ["bin/node", "share/code-server/out/node/entry.js"].map((path) => join(EDITORS, path));
  const options = { env: { ...env, EXTENSIONS_GALLERY: "{}" } };
  const folders = [
    entry,
    "--user-data-dir",
    scratch.path("../data"),
    "--extensions-dir",
    scratch.path("../extensions"),
  ];
  const installed = scratch.exec(program, [...folders, "--install-extension", "../skillz.vsix"], options);
  expect(installed.output).toContain("successfully installed");

  const quiet = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
  const server = scratch.start([...folders, ...quiet], options, program);
  // Debian's launcher reads /etc, which the jail lacks.
  const executablePath = ["/usr/lib/chromium/chromium"].find(existsSync) ?? Bun.which("chromium");
  const browser = await chromium.launch({
    executablePath,
    env: { ...scratch.env, FONTCONFIG_FILE: scratch.path("../fonts.conf") },
  });
  try {
    const [address] = await waitFor(server.output, () => /http:\/\/127\.0\.0\.1:\d+/.exec(server.output()));
    const page = await browser.newPage({ viewport: { width: 1600, height: 900 } });
    page.setDefaultTimeout(60_000);
    const open = (name) => page.getByRole("treeitem", { name }).first().click();
    const sees = (selector, hasText) => page.locator(selector, { hasText }).first().waitFor();
    // A menu closes by itself when something else has just started, such as an extension.
    const press = (key, selector, hasText) =>
      waitFor(hasText, async () => {
        await page.keyboard.press(key);
        return page
          .locator(selector, { hasText })
          .first()
          .waitFor({ timeout: 5000 })
          .then(
            () => true,
            () => false,
          );
      });
    await page.goto(`${address}/?folder=${scratch.dir}`);
    await sees(".statusbar", "Restricted Mode");
    for (const name of ["skills", "SKILL.md"]) await open(name);
    await page.locator(".view-line", { hasText: "Weigh" }).click();
    await page.keyboard.press("End");
    await page.keyboard.insertText(` ${WRONG}`);
    await page.keyboard.press("Control+Shift+M");
    await sees(".markers-panel", "ref-case");

    await page.locator(".markers-panel .monaco-list-row", { hasText: "ref-case" }).dblclick();
    await press("Control+.", ".action-widget", "Fix ref-case");
    await page.keyboard.press("Enter");
    await sees(".view-line", "references/guide.md");
    await page.keyboard.press("Control+S");
    await waitFor("the saved fix", () => scratch.read(BREAD).includes(RIGHT));
    for (const key of ["Control+Home", "End", "Enter", "u", "s"]) await page.keyboard.press(key);
    await press("Control+Space", ".suggest-widget", "user-invocable");
    await page.keyboard.press("Escape");

    // The configuration names no schema, so this comes from the extension's.
    await open(".skillkitrc.json");
    await page.locator(".view-line", { hasText: "{}" }).click();
    for (const key of ["Control+Home", "ArrowRight"]) await page.keyboard.press(key);
    await press("Control+Space", ".suggest-widget", "locale");
    await page.keyboard.press("Escape");

    expect(scratch.exists("tools/skillz.ran")).toBe(false);
    await page.locator(".statusbar-item", { hasText: "Restricted Mode" }).click();
    await page
      .getByRole("button", { name: /^Trust/ })
      .first()
      .click();
    await waitFor("the workspace's own skillz", () => scratch.exists("tools/skillz.ran"));

    scratch.write({ ".vscode/settings.json": JSON.stringify({ "skillz.path": "no-such-skillz" }) });
    await sees(".notifications-toasts", 'Could not start "no-such-skillz lsp"');
  } catch (error) {
    console.error(await browser.contexts()[0]?.pages()[0]?.locator("body").innerText());
    throw error;
  } finally {
    await browser.close();
    await server.stop("SIGTERM");
  }
}, 600_000);
