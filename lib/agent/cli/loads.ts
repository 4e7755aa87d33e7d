// Which skills a conversation has loaded. Agents differ in the names of their tools, and in little else.

import type { ToolStep } from "./conversation.ts";
import { captures, type Driver } from "./driver.ts";

const ENTRY_PATH = /([^\s/\\"']+)[/\\]SKILL\.md/g;
const NAME_LINE = /^\W*(?:\d+\W+)?name:\s*["']?([^\s"']+)/gm;
/** A prompt that starts like this is a command to the agent itself, such as /logout. */
const AGENT_COMMAND = /^\s*(\/[\w:-]+)(?=\s|$)/;

/** The skills that a call sets out to load: by a tool for skills, or by reading their SKILL.md. */
export function skillsAskedFor({ tool, input, command }: Pick<ToolStep, "tool" | "input" | "command">): string[] {
  if (command !== undefined && !/skill/i.test(tool)) return [];
  const fields = new Map(Object.entries(input ?? {}));
  if (/skill/i.test(tool)) {
    const name = ["skill", "name", "skill_name", "command"].map((key) => fields.get(key)).find(Boolean);
    return typeof name === "string" ? [name.trim().replace(/^\//, "")] : [];
  }
  return /read|view/i.test(tool) ? captures([...fields.values()].flat().join("\n"), ENTRY_PATH) : [];
}

/** A command can name the file in many ways, and list it without reading it, so its output decides. */
export function skillsLoadedBy(step: ToolStep): string[] {
  if (step.command === undefined || /skill/i.test(step.tool)) return step.isError ? [] : skillsAskedFor(step);
  if (!/SKILL|skills[/\\]/.test(step.command) || !/^\W*(?:\d+\W+)?description:/m.test(step.result)) return [];
  const named = captures(step.result, NAME_LINE);
  return named.length > 0 ? named : captures(step.command, ENTRY_PATH);
}

/** Of `names`, those that the prompt itself has the agent load. */
export function skillsInvokedBy(prompt: string, { invocation }: Driver, names: readonly string[]): string[] {
  return invocation ? captures(prompt, invocation.pattern).filter((name) => names.includes(name)) : [];
}

/** Quotes a leading command that is no skill's, so that no test can log the user out or change a setting. */
export function asPlainPrompt(prompt: string, driver: Driver, names: readonly string[]): string {
  const command = AGENT_COMMAND.exec(prompt)?.[1] ?? "";
  return skillsInvokedBy(command, driver, names).length > 0 ? prompt : prompt.replace(AGENT_COMMAND, "`$1`");
}
