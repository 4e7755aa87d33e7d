import { afterAll, describe, expect, test } from "bun:test";
import { Scratch } from "../../../../cmd/specs/harness.ts";
import { fileOf } from "../../../core/files.ts";
import { HAS_BWRAP } from "../fixtures/programs.ts";
import { openSandbox, withoutSandbox } from "../sandbox.ts";
import { WorkFolder } from "../work-folder.ts";
import { findReply } from "./replies.ts";

const reply = (url, text, more = {}) => {
  return { url: new URL(url), requestHeaders: {}, status: 200, headers: {}, body: fileOf(text), ...more };
};

test.each([
  ["GET", "https://a.example/items/7/tags?page=2&x=1", {}, "page two"],
  ["GET", "https://A.example:443/items/7/tags", {}, "any item"],
  ["GET", "https://a.example/%40scope%2Fname", {}, "scoped"],
  ["POST", "https://a.example/orders", { authorization: "Bearer t" }, "made"],
  [
    "POST",
    "https://a.example/orders",
    {},
    "The task has no reply for POST https://a.example/orders: its authorization header is missing or wrong.",
  ],
  ["GET", "https://a.example/orders", {}, "The task has no reply for GET https://a.example/orders."],
  ["GET", "http://a.example/items/7", {}, "The task has no reply for GET http://a.example/items/7."],
])("%s %s %j gets its own reply", (method, url, headers, text) => {
  const replies = [
    reply("https://a.example/items/*?page=2", "page two"),
    reply("https://a.example/items/*", "any item"),
    reply("https://a.example/@scope/name", "scoped"),
    reply("https://a.example/orders", "made", { method: "POST", requestHeaders: { authorization: "Bearer t" } }),
  ];
  const found = findReply(replies, { method, url: new URL(url), headers });
  expect(typeof found === "string" ? found : Buffer.from(found.body.read()).toString()).toBe(text);
});

const scratch = new Scratch({});
const around = { env: scratch.env, cwd: scratch.dir, projects: [] };
const bypassed = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response("not canned") });
afterAll(() => bypassed.stop());
const URLS = ["https://api.shop.example/a", "http://shop.example:8080/a", `${bypassed.url}a`];
const contents = { inputs: new Map(), http: URLS.map((url, index) => reply(url, `r${index}`)) };
const CLIENTS = {
  curl: `curl -sS -d body ${URLS.join(" ")}`,
  wget: `wget -qO- ${URLS.join(" ")}`,
  python: `python3 -c 'import sys, urllib.request as r\nfor u in sys.argv[1:]: print(r.urlopen(u).read().decode(), end="")' ${URLS.join(" ")}`,
  fetch: `node --no-warnings -e '(async () => { for (const u of process.argv.slice(1)) process.stdout.write(await (await fetch(u)).text()) })()' ${URLS.join(" ")}`,
};
const run = (sandbox, command) =>
  WorkFolder.with(sandbox, contents, async (folder) => (await folder.run(command, { timeoutMs: 60_000 })).output);

describe.skipIf(!HAS_BWRAP || ["curl", "wget", "python3"].some((name) => !Bun.which(name)))("canned replies", () => {
  test.each([openSandbox, withoutSandbox])("reach every client under their real addresses (%p)", async (open) => {
    expect(await run(await open(around), Object.values(CLIENTS).join("; echo; "))).toBe(
      "r0r1r2\nr0r1r2\nr0r1r2\nr0r1r2",
    );
  });

  test("a request with no reply is refused, and goes nowhere else", async () => {
    const output = await run(await openSandbox(around), "curl -sS https://api.shop.example/b https://other.example/");
    expect(output).toMatch(/^The task has no reply for GET https:\/\/api.shop.example\/b\.curl: .*501/);
  });
});

test("a task's own NODE_OPTIONS stay beside the one that leads Node to the replies", async () => {
  const own = { ...contents, env: { NODE_OPTIONS: "--no-warnings" } };
  const { NODE_OPTIONS } = await WorkFolder.with(await withoutSandbox(around), own, async ({ taskEnv }) => taskEnv);
  expect(NODE_OPTIONS).toMatch(/^--require .* --no-warnings$/);
});
