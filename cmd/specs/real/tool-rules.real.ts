// Claude Code is given a skill with one rule of allowed-tools, and its model then asks for one command.
import { expect, test } from "bun:test";
import { Scratch, skillText } from "../harness.ts";
import { askAgent } from "./agents.ts";

test.each([
  "Bash(git init:*)",
  "Bash(git *)",
  "Read, Bash(git:*)",
  "Bash(git:init:*)",
  "Bash(git:* made)",
  'Bash("git init made")',
  "Bash(git init:*, git add:*)",
  "Bash[git:*]",
  "bash(git:*)",
  "Read;Bash(git:*)",
  "Bash(git:*)Read",
  "Bash(git:*",
])("lint warns of %s only if it does not allow the command", async (rule) => {
  const scratch = new Scratch({
    ".claude/skills/demo/SKILL.md": skillText("demo", "Start a repository.\n", `allowed-tools: ${rule}\n`),
  });
  const turns = [{ tool: "Bash", input: { command: "git init made" } }, { text: "Done." }];
  await askAgent("claude-code", scratch, { prompt: "/demo", turns, args: ["--permission-mode", "default"] });
  const { diagnostics } = scratch.run(["lint", ".claude/skills/demo", "--json"]).json.skills[0];
  const warns = diagnostics.some((found) => found.rule === "frontmatter-tools" && found.severity === "warn");
  expect(warns).toBe(!scratch.exists("made"));
});
