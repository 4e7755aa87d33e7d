import { expect, test } from "bun:test";
import { once } from "node:events";
import { connect as connectSocket } from "node:net";
import { DatabaseSync } from "node:sqlite";
import { Scratch, skillText, waitFor } from "./harness.ts";
import { httpClients, mcpClients, REVISIONS, startHttpServer } from "./mcp-client.ts";

const [overHttp, overStdio] = [httpClients(), mcpClients()];
const STORE = ["--store", "team.db"];
const SOUP = { id: "soup", path: "SKILL.md" };

function team() {
  const scratch = new Scratch({ "soup/SKILL.md": skillText("soup", "Add slat.\n"), "soup/notes.md": "Stir." });
  expect(scratch.run(["store", "save", "soup", ...STORE]).code).toBe(0);
  return scratch;
}

const post = (url, body, headers = {}) =>
  fetch(url, {
    method: "POST",
    body,
    headers: { "content-type": "application/json", accept: "application/json, text/event-stream", ...headers },
  });
const PING = JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" });

test("the official client finds, loads, edits, renames and reverts, over each transport and revision", async () => {
  const scratch = team();
  await using server = await startHttpServer(scratch, STORE);
  expect(server.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/mcp$/);
  for (const revision of REVISIONS) {
    for (const [author, { call }] of [
      ["智能体 1", await overHttp(server.url, revision, { name: "智能体\n1" })],
      ["spec", await overStdio(scratch, revision, STORE)],
    ]) {
      const [{ id }] = (await call("search", { query: "rescale the soup" })).results;
      const loaded = await call("load", { id });
      expect(loaded).toMatchObject({ content: skillText("soup", "Add slat.\n"), files: ["notes.md"] });
      await call("edit", { ...SOUP, old_text: "slat", new_text: "salt", base_revision: loaded.revision });
      expect((await call("diff", { id })).patch).toContain("-Add slat.\n+Add salt.\n");
      await call("move", { id, new_id: "stew" });
      expect((await call("load", { id: "stew" })).content).toMatch(/name: stew\n.*Add salt/s);
      await call("move", { id: "stew", new_id: id });
      await call("revert", { id, to: loaded.revision });
      expect((await call("history", { id, limit: 4 })).changes.map((change) => change.author)).toEqual(
        Array(4).fill(author),
      );
    }
  }
  const { client, skills } = await overHttp(server.url, "2026-07-28");
  let heard = false;
  client.setNotificationHandler("notifications/resources/list_changed", () => {
    heard = true;
  });
  await client.listen({ resourcesListChanged: true });
  expect((await skills.list()).skills).toHaveLength(1);
  scratch.run(["store", "delete", "soup", ...STORE]);
  await waitFor("the notification", () => heard);
  expect(await server.stop()).toMatchObject({
    code: 0,
    stdout: "",
    stderr: `Serving MCP at ${server.url} until Ctrl-C.\n`,
  });
});

test("only a request with this server's name and a token gets in, and the second token only reads", async () => {
  const env = { SKILLZ_MCP_TOKEN: "to-write", SKILLZ_MCP_READ_TOKEN: "to-read\n" };
  await using server = await startHttpServer(team(), [...STORE, "--allow-host", "Skills.example"], env);
  const { url } = server;
  const authorization = "Bearer to-write";
  for (const [status, headers, body = PING] of [
    [200, { authorization }],
    [200, { authorization, host: "skills.example", origin: "https://skills.example" }],
    [401, {}],
    [401, { authorization: "Bearer to-writ" }],
    [403, { authorization, host: "other.example" }],
    [403, { authorization, origin: "https://other.example" }],
    [403, { authorization, origin: "null" }],
    [415, { authorization, "content-type": "text/plain" }],
    [400, { authorization }, "{"],
    [400, { authorization }, "null"],
    [400, { authorization }, Buffer.from(PING.replace("1", '"é"'), "latin1")],
    [400, { authorization }, '{"a":1}'],
    [413, { authorization }, "[".repeat(30_000)],
    [200, { authorization }, PING.replace("1", JSON.stringify('\\"[{,'.repeat(30_000)))],
    [413, { authorization }, " ".repeat(2 ** 23 + 1)],
  ]) {
    expect([headers, (await post(url, body, headers)).status]).toEqual([headers, status]);
  }
  const edit = { ...SOUP, old_text: "slat", new_text: "salt" };
  for (const revision of REVISIONS) {
    const reader = await overHttp(url, revision, { token: "to-read" });
    expect(reader.tools.every(({ annotations }) => annotations.readOnlyHint)).toBe(true);
    await expect(reader.call("edit", edit)).rejects.toThrow("not found");
    expect((await reader.call("load", { id: "soup" })).revision).toBe(1);
  }
  expect((await (await overHttp(url, "2025-11-25", { token: "to-write" })).call("edit", edit)).revision).toBe(2);
});

test("a locked store and a client that never finishes its request stall nobody else", async () => {
  const scratch = team();
  await using server = await startHttpServer(scratch, STORE);
  const { hostname, host, port } = new URL(server.url);
  const slow = connectSocket(Number(port), hostname).on("error", () => {});
  await once(slow, "connect");
  slow.write(`POST /mcp HTTP/1.1\r\nHost: ${host}\r\nContent-Type: application/json\r\nContent-Length: 99\r\n\r\n{`);

  const [writer, reader] = await Promise.all(REVISIONS.map((revision) => overHttp(server.url, revision)));
  const lock = new DatabaseSync(scratch.path("team.db"));
  lock.exec("BEGIN IMMEDIATE");
  const edited = writer.call("edit", { ...SOUP, old_text: "slat", new_text: "salt" });
  // If the waiting edit held these up, they would end only after it had failed.
  for (let round = 0; round < 10; round++) expect((await reader.call("load", { id: "soup" })).revision).toBe(1);
  lock.close();
  expect(await edited).toMatchObject({ revision: 2, changed: true });
  slow.destroy();
});

test("it does not start where it would be open to others, or cannot listen", () => {
  const scratch = new Scratch();
  using taken = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch: () => new Response() });
  for (const [args, said, env] of [
    [["--http", `0.0.0.0:${taken.port}`], "SKILLZ_MCP_TOKEN", { SKILLZ_MCP_TOKEN: " " }],
    [["--http", "0", "--allow-host", "skills.example"], "needs a token"],
    [["--http", "0"], "must differ", { SKILLZ_MCP_TOKEN: "a", SKILLZ_MCP_READ_TOKEN: "a" }],
    [["--http", "70000"], "HOST:PORT"],
  ]) {
    expect(scratch.run(["mcp", ...args], { env })).toMatchObject({ code: 2, stderr: expect.stringContaining(said) });
  }
  expect(scratch.run(["mcp", "--http", `${taken.port}`])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("EADDRINUSE"),
  });
});
