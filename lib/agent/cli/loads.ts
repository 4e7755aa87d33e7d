// Which skills a conversation has loaded. Agents differ in the names of their tools, and in little else.

import type { ToolStep } from "./conversation.ts";
import { captures, type Driver } from "./driver.ts";

const ENTRY_PATH = /([^\s/\\"']+)[/\\]SKILL\.md/g;
/** These allow for line numbers. */
const FENCE_LINE = /^[^\w\n]{0,12}(?:\d+[^\w\n]{1,8})?---\r?$/m;
const NAME_LINE = /^[^\w\n]{0,12}(?:\d+[^\w\n]{1,8})?name["']? *:(?: *[|>][-+]?)?\s+["']?([^\s"']+)/m;
const DESCRIPTION_LINE = /^[^\w\n]{0,12}(?:\d+[^\w\n]{1,8})?description["']? *:/m;
/** A prompt that starts like this is a command to the agent itself, such as /logout. */
const AGENT_COMMAND = /^\s*(\/[\w:-]+)(?=\s|$)/;

/** The skills that a call sets out to load: by a tool for skills, or by reading their SKILL.md. */
export function skillsAskedFor({ tool, input, command }: Pick<ToolStep, "tool" | "input" | "command">): string[] {
  if (command !== undefined && !/skill/i.test(tool)) return [];
  const fields = new Map(Object.entries(input ?? {}));
  if (/skill/i.test(tool)) {
    // Another version may call the argument something else.
    const name = [...["skill", "name", "skill_name", "command"].map((key) => fields.get(key)), ...fields.values()].find(
      Boolean,
    );
    return typeof name === "string" ? [name.trim().replace(/^\//, "")] : [];
  }
  return /read|view/i.test(tool) ? captures([...fields.values()].flat().join("\n"), ENTRY_PATH) : [];
}

/** A command can name the file in many ways, and list it without reading it, so its output decides. */
export function skillsLoadedBy(step: ToolStep): string[] {
  if (step.command === undefined || /skill/i.test(step.tool)) return step.isError ? [] : skillsAskedFor(step);
  const { command, result } = step;
  if (!/SKILL|skills[/\\]/.test(command) || !DESCRIPTION_LINE.test(result)) return [];
  const frontmatters = result.split(FENCE_LINE).filter((part) => DESCRIPTION_LINE.test(part));
  const named = frontmatters.flatMap((part) => NAME_LINE.exec(part)?.[1] ?? []);
  if (named.length === 0) return captures(command, ENTRY_PATH);
  // A skill's body may show another's frontmatter as an example.
  const asked = /[*?]/.test(command) ? [] : named.filter((name) => command.includes(name));
  return asked.length > 0 ? asked : named;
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
