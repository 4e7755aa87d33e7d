// The real agents load and edit a skill through `skillz mcp`, and the edit gets back to Git.
import { expect, test } from "bun:test";
import { BINARY, Scratch, skillText } from "../harness.ts";
import { startHttpServer } from "../mcp-client.ts";
import { askAgent } from "./agents.ts";

const TOKEN = "for-the-team";
/** With this, a load is nearly as long as a result may be. The agent must still show its model all of it. */
const FILLER = "Stir the pot, and taste it before you go on.\n".repeat(850);

/** How each agent is told of a server, and what its model calls a tool of that. */
const AGENTS = {
  "claude-code": {
    call: (tool: string, input: object) => ({ tool: `mcp__skillz__${tool}`, input }),
    args(server: { command: string; args: string[] } | { url: string }) {
      const headers = { Authorization: `Bearer ${TOKEN}` };
      const skillz = "url" in server ? { type: "http", ...server, headers } : server;
      return ["mcp__skillz", "--mcp-config", JSON.stringify({ mcpServers: { skillz } })];
    },
  },
  codex: {
    call: (tool: string, input: object) => ({ tool, namespace: "mcp__skillz", input }),
    args(server: object) {
      const settings = {
        ...server,
        ...("url" in server && { bearer_token_env_var: "SKILLZ_MCP_TOKEN" }),
        required: true,
        default_tools_approval_mode: "approve",
      };
      return Object.entries(settings).flatMap(([key, value]) => [
        "-c",
        `mcp_servers.skillz.${key}=${JSON.stringify(value)}`,
      ]);
    },
  },
} as const;

for (const agent of ["claude-code", "codex"] as const) {
  test.each(["stdio", "HTTP"])(
    `${agent} loads and edits a skill over %s, and a sync makes that one line in Git`,
    async (transport) => {
      const scratch = new Scratch({
        "skills/soup/SKILL.md": skillText("soup", `Add slat.\n${FILLER}Serve it hot.\n`),
        "skills/soup/references/stock.md": "Boil the bones.\n",
        "skills/soup/tests/soup.test.js": "",
      });
      const store = ["--store", `${scratch.home}/team.db`];
      const git = (...args: string[]) =>
        scratch.exec("git", ["-c", "user.name=t", "-c", "user.email=t@example.invalid", ...args]).stdout;
      expect(scratch.run(["store", "sync", "skills", ...store]).code).toBe(0);
      for (const args of [["init"], ["add", "."], ["commit", "-m", "Soup"]]) git(...args);

      const env = { SKILLZ_MCP_TOKEN: TOKEN };
      await using http = transport === "HTTP" ? await startHttpServer(scratch, store, env) : undefined;
      const { call, args } = AGENTS[agent];
      const { code, output, requests } = await askAgent(agent, scratch, {
        env,
        args: args(http ? { url: http.url } : { command: BINARY, args: ["mcp", ...store] }),
        turns: [
          call("skill_load", { id: "soup" }),
          call("skill_edit", { id: "soup", path: "SKILL.md", old_text: "slat", new_text: "salt" }),
        ],
      });
      expect(code, output).toBe(0);
      const [, afterLoad = ""] = requests;
      for (const shown of ["Add slat.", "Serve it hot.", "references/stock.md"])
        expect(afterLoad, output).toContain(shown);
      expect(afterLoad.match(/Stir the pot/g)).toHaveLength(850);
      expect(afterLoad).not.toContain("Boil the bones.");

      const [change] = scratch.run(["store", "history", "soup", "--json", ...store]).json.changes;
      expect(change.author, output).toContain(agent);
      expect(scratch.run(["store", "sync", "skills", ...store]).code).toBe(0);
      expect(git("status", "--porcelain")).toBe(" M skills/soup/SKILL.md\n");
      expect(git("diff").match(/^[-+]\w.*/gm)).toEqual(["-Add slat.", "+Add salt."]);
    },
  );
}
