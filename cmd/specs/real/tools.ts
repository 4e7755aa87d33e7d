// The calls that a scripted model makes, in each agent's own words.
import type { Agent } from "./agents.ts";
import type { Turn } from "./model.ts";

export function shellCall(agent: Agent, command: string): Turn {
  if (agent === "codex") return { tool: "exec_command", input: { cmd: command } };
  const tool = agent === "claude-code" ? "Bash" : agent === "gemini" ? "run_shell_command" : "bash";
  return { tool, input: agent === "pi" ? { command } : { command, description: "Run it" } };
}

export function readCall(agent: Agent, path: string): Turn {
  if (agent === "codex") return shellCall(agent, `cat ${path}`);
  if (agent === "claude-code") return { tool: "Read", input: { file_path: path } };
  if (agent === "gemini") return { tool: "read_file", input: { file_path: path } };
  if (agent === "opencode") return { tool: "read", input: { filePath: path } };
  return { tool: agent === "copilot" ? "view" : "read", input: { path } };
}

export function loadCall(agent: Agent, name: string): Turn {
  if (agent === "claude-code") return { tool: "Skill", input: { skill: name } };
  if (agent === "gemini") return { tool: "activate_skill", input: { name } };
  if (agent === "copilot") return { tool: "skill", input: { skill: name } };
  if (agent === "opencode") return { tool: "skill", input: { name } };
  return readCall(agent, `.agents/skills/${name}/SKILL.md`);
}
